"""The commands of book.py, run inside its environment."""

import sys

from book import parser
from tools.commands.programs import STRICT_BUILD, python
from tools.problems import BookError


def main() -> int:
    """Each command imports its own tools, so that none waits for another's."""
    options = parser().parse_args()
    if options.command == "build":
        return python(*STRICT_BUILD, pages=options.pages)
    if options.command == "sync":
        from tools.commands.sync import sync

        sync(options.pages, options.accept)
    elif options.command == "test":
        from tools.commands.test import test, try_seeds

        if options.seeds:
            try_seeds(options.pages)
        else:
            test(options.pages, options.thorough)
    elif options.command == "pdf":
        from tools.commands.pdf import pdf

        pdf()
    elif options.command == "serve":
        from tools.commands.serve import serve

        serve(options.port)
    else:
        from tools.commands.bench import bench

        bench(options.rounds, options.only)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BookError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
