"""Runs inside the sandbox: a submission's statements, and then Otter's test files.

It gets one request on each line, and answers on one. Nothing else of the book's tools
is in there, and the grader trusts nothing that it says beyond a mark.
"""

import __future__

import json
import os
import re
import shutil
import signal
import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from otter.test_files import ExceptionTestFile

LONGEST_MESSAGE = 300


def _shell() -> InteractiveShell:
    """Magics work, but a shell command, such as an install, is passed over."""
    shell = InteractiveShell.instance()
    vars(shell).update(system=lambda *_: None, enable_gui=lambda *_: None)
    return shell


def _test(text: str, variables: dict[str, Any]) -> dict[str, object]:
    """Not through a file, since the notebook may have filled the disk."""
    tests = ExceptionTestFile.from_string(text)
    tests.run(variables)
    (result,) = tests.test_case_results
    error = re.search(r"(?m)^(\w+): ", result.message)
    return {"passed": result.passed, "error": error[1] if error else ""}


def _reply(request: dict[str, Any], variables: dict[str, Any]) -> dict[str, object]:
    try:
        if "test" in request:
            return _test(request["test"], variables)
        # A notebook's import from __future__ would not reach its next statement.
        flags = __future__.annotations.compiler_flag
        exec(compile(request["code"], "notebook", "exec", flags), variables)
        return {}
    except BaseException as error:  # exit() too
        missing = error.name if isinstance(error, NameError) else None
        message = str(error)[:LONGEST_MESSAGE]
        return {"error": type(error).__name__, "message": message, "missing": missing}


def main() -> None:
    requests, replies = open(os.dup(0)), open(os.dup(1), "w")  # noqa: SIM115
    shutil.copytree(sys.argv[1], ".", dirs_exist_ok=True)
    variables = _shell().user_ns
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    print("ready", file=replies, flush=True)
    for request in map(json.loads, requests):
        if sys.platform != "win32":  # a container outlives a grader that was killed
            signal.alarm(int(request["seconds"]) + 60)
        print(json.dumps(_reply(request, variables)), file=replies, flush=True)


if __name__ == "__main__":
    main()
