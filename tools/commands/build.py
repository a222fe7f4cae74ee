"""Build the site in this process, so that no build outlives the command."""

import os

from jupyter_book.cli.main import main

from tools.commands.programs import ONLY_PAGES, STRICT_BUILD


def build(pages: list[str]) -> None:
    os.environ[ONLY_PAGES] = "\n".join(pages)
    main(STRICT_BUILD)
