"""The outside programs that the commands run."""

import os
import signal
import sys
import time
from contextlib import suppress
from subprocess import call
from threading import Thread

import psutil

from tools.files import ROOT
from tools.problems import BookError

STRICT_BUILD = ["build", ".", "--all", "-W", "--keep-going"]
# Variables by which a command speaks to the Sphinx extension and to the tests
ONLY_PAGES = "BOOK_ONLY_PAGES"  # one name on each line
CHANGED_ONLY = "BOOK_CHANGED_ONLY"


def python(*arguments: str, pages: list[str] | None = None) -> int:
    chosen = {} if pages is None else {ONLY_PAGES: "\n".join(pages)}
    return call([sys.executable, *arguments], cwd=ROOT, env=os.environ | chosen)


def build_quietly() -> None:
    # jupyter-book has no __main__, and its script's path differs between systems.
    program = "from jupyter_book.cli.main import main; main()"
    if python("-c", program, *STRICT_BUILD, "-q"):
        raise BookError("The site did not build.")


def leave_nothing_running() -> None:
    """If this process is terminated or book.py ends, end all that it has started."""

    def stop(*_: object) -> None:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
        os._exit(128 + signal.SIGTERM)

    def watch(number: int) -> None:
        with suppress(psutil.NoSuchProcess):
            launcher = psutil.Process(number)
            while launcher.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        stop()

    signal.signal(signal.SIGTERM, stop)
    if number := os.environ.pop("BOOK_LAUNCHER", ""):
        Thread(target=watch, args=[int(number)], daemon=True).start()
