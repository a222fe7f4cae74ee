"""A process that makes the slow imports once, and forks a new kernel for each page.

It runs no page itself, so nothing passes from one page to the next.
"""

import gc
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection

from ipykernel.kernelapp import IPKernelApp

# Not pandas, nor scikit-learn with it: its tables depend on the shell at its import.
_SLOW = ("matplotlib.pyplot", "scipy.stats", "torch")


def _import_slow_modules() -> set[str]:
    """Returns all that they brought along."""
    before = set(sys.modules)
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
    *_, torch = map(import_module, _SLOW)
    torch.optim.SGD([torch.zeros(1)])  # the first optimizer imports as much again
    return set(sys.modules) - before


def _become_kernel(arguments: list[str], folder: str, preloaded: set[str]) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir(folder)
    # Or a page that forgot its seed would draw the same numbers as the last one.
    sys.modules["numpy"].random.seed()
    sys.modules["torch"].seed()
    gc.freeze()
    gc.enable()
    app = IPKernelApp.instance(parent_handle=os.getppid())
    app.initialize(arguments)
    vars(app.shell)["preloaded"] = preloaded
    app.start()


def main() -> None:
    gc.disable()
    preloaded = _import_slow_modules()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # ended kernels need no waiting for
    requests = Connection(int(sys.argv[1]))
    with suppress(EOFError):  # the build has ended
        while request := requests.recv():
            if os.fork() == 0:
                os.setsid()
                requests.send(os.getpid())
                requests.close()
                _become_kernel(request["arguments"], request["folder"], preloaded)
                return


if __name__ == "__main__":
    main()
