"""Run Python's command line in a process that has the slow imports behind it."""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PRELOADED = """
jupyter_book.cli.main jupyter_book.sphinx myst_nb.sphinx_ext nbclient bs4 psutil
sphinx.application sphinx.builders.html sphinx.ext.autodoc sphinx.ext.napoleon
sphinx_book_theme sphinx_design sphinx_external_toc.events sphinx_revealjs
sphinxcontrib.bibtex sphinx_jupyterbook_latex IPython.lib.lexers pytest matplotlib
"""
CONTEXT = multiprocessing.get_context(
    "spawn" if sys.platform != "linux" else "forkserver"
)
CONTEXT.set_forkserver_preload(PRELOADED.split())


def _main(arguments, folder, variables, log, repository):
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(folder)
    sys.path = [
        folder,
        *(
            p
            for p in sys.path
            if not Path(p).is_relative_to(repository) or "site-packages" in p
        ),
    ]
    sys.dont_write_bytecode = True
    with open(log, "w") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
            stream.reconfigure(encoding="utf-8", line_buffering=True)
    how, *sys.argv = arguments
    if how == "-m":
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        exec(sys.argv[0], {})


def python(arguments, folder, variables):
    """The exit code and all that it printed."""
    with TemporaryDirectory() as scratch:
        log, repository = Path(scratch, "log"), Path(__file__).parents[2]
        process = CONTEXT.Process(
            target=_main, args=(arguments, str(folder), variables, log, repository)
        )
        process.start()
        process.join()
        return process.exitcode, log.read_text("utf-8")
