name: Weekly

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  thorough:
    strategy:
      fail-fast: false
      matrix:
        versions: [pinned, newest]
    runs-on: ubuntu-latest
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Jupyter Book 2 is another program, and book.py reads mdsdata's pin.
      - name: Drop the pins
        if: matrix.versions == 'newest'
        run: sed -i -E '/^mdsdata/!s/==[0-9][^;]*//; s/^jupyter-book$/&<2/' requirements.txt
      - uses: ./.github/actions/setup
        with:
          python: "3.13"
          cache: ${{ matrix.versions }}
      - run: python book.py test --thorough
        env:
          REQUIRE_BROWSER: "1"
      - run: python book.py build

  colab:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      COLAB_IMAGE: us-docker.pkg.dev/colab-images/public/cpu-runtime:latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
        with:
          python: "3.13"
      - run: python book.py build
      - name: Make room for the image
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc
      - run: docker pull "$COLAB_IMAGE"
      - name: Run all notebooks in Colab's own runtime
        run: .venv/bin/python -m pytest -m install -k colabs_image
