"""Catch a build in the middle of a page, and see that all its processes end."""

import sys
import time

import psutil
from sample import CELL, LECTURE


def slow_lecture(book):
    started = book.root / "started"
    wait = f"open({str(started)!r}, 'w').close()\n__import__('time').sleep(300)"
    return LECTURE + "\n## More\n" + CELL(wait)


def start_until_slow_cell(book, arguments):
    build = psutil.Popen([sys.executable, *arguments], cwd=book.root)
    while not (book.root / "started").exists():
        assert build.poll() is None
        time.sleep(0.1)
    return build


def assert_all_end(processes):
    deadline = time.monotonic() + 20
    while any(map(is_alive, processes)):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
