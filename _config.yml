# A fork changes these, and then runs: python book.py sync
title: Mathematical Foundations of AI & ML
author: the ai4mat contributors
copyright: "2026"
logo: _static/logo.svg  # also the icon in the browser's tab
repository:
  url: https://github.com/ECLIPSE-Lab/Ai4MatLectures
  branch: main

only_build_toc_files: false
exclude_patterns:
  - "**.ipynb"
  - ".*"
  - "*.md"
  - "*.egg-info"
  - build
  - dist
  - docs
  - tests
  - venv

# Every build runs the lectures, in parallel, through tools/run. The built-in
# executor is off because its cache ignores ai4mat/ and the installed versions.
execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath, tasklist]

bibtex_bibfiles: [lectures/references.bib]

launch_buttons:
  colab_url: https://colab.research.google.com

html:
  use_repository_button: true
  extra_footer: >-
    <p>Text and figures:
    <a href="https://creativecommons.org/licenses/by/4.0/">CC BY 4.0</a>. Code: MIT licence.
    The data has its makers' terms.</p>

sphinx:
  recursive_update: true  # without it, html_theme_options removes the Colab button
  local_extensions:
    tools.site: .
  extra_extensions:
    - sphinx-mathjax-offline
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
  config:
    nb_custom_formats:
      .md: tools.site.read_page
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    myst_heading_anchors: 3
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
    html_context:
      default_mode: auto  # unset, the theme logs an error on every page
    html_theme_options:
      navbar_persistent: []
