"""The commands of book.py, run inside its environment."""

import sys
from importlib import import_module

from book import parser
from tools.commands.programs import leave_nothing_running
from tools.problems import BookError

if __name__ == "__main__":
    options = vars(parser().parse_args())
    command = options.pop("command")
    leave_nothing_running()
    try:  # only this command's module, so that none waits for another's imports
        getattr(import_module(f"tools.commands.{command}"), command)(**options)
    except BookError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
