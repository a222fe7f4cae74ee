"""Talk to one worker, and end it when it takes too much time or memory."""

import json
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import IO, Any, cast

import psutil

from tools.grade.sandbox import MOST_PROCESSES, Launch
from tools.problems import BookError
from tools.run.kernel import interrupted

_SECONDS_TO_START = 600
_LONGEST_REPLY = 20_000


class Stopped(Exception):
    """The worker has ended. The message says what its last request did."""


class Session:
    def __init__(self, launch: Launch, seconds: float, gigabytes: float) -> None:
        self.launch, self.seconds, self.gigabytes = launch, seconds, gigabytes
        self.reader = ThreadPoolExecutor(1)
        self.process = subprocess.Popen(
            launch.command,
            env=launch.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # or Ctrl+C would look like the student's crash
        )
        self.requests = cast(IO[bytes], self.process.stdin)
        self.replies = cast(IO[bytes], self.process.stdout)
        said = b""
        try:
            while (line := self._exchange(b"", _SECONDS_TO_START)).strip() != b"ready":
                said += line
        except Stopped:
            words = said.decode(errors="replace")
            raise BookError(f"The sandbox did not start.\n{words}") from None

    def ask(self, **request: str) -> dict[str, Any]:
        line = json.dumps(request | {"seconds": self.seconds}) + "\n"
        with suppress(ValueError, RecursionError):
            reply = json.loads(self._exchange(line.encode(), self.seconds))
            if isinstance(reply, dict):
                return reply
        self.close()
        raise Stopped("crashed Python")

    def _exchange(self, request: bytes, seconds: float) -> bytes:
        def talk() -> bytes:
            with suppress(OSError):
                self.requests.write(request)
                self.requests.flush()
            return self.replies.readline(_LONGEST_REPLY)

        reply, deadline = self.reader.submit(talk), time.monotonic() + seconds
        try:
            while True:
                is_done = wait([reply], timeout=0.1).done
                if interrupted.is_set():
                    raise BookError("Interrupted.")
                if self._is_too_large():
                    raise Stopped("ran out of memory")
                if is_done and reply.result():
                    return reply.result()
                if is_done:
                    raise Stopped("crashed Python")
                if time.monotonic() > deadline:
                    raise Stopped("ran out of time")
        except BaseException:
            self.close()
            raise

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            first = psutil.Process(self.process.pid)
            return [first, *first.children(recursive=True)]
        return []

    def _is_too_large(self) -> bool:
        family, used = self._family(), 0
        for member in family:
            with suppress(psutil.Error):
                used += member.memory_info().rss
        return used > 1e9 * self.gigabytes or len(family) > MOST_PROCESSES

    def close(self) -> None:
        if self.process.returncode is not None:
            return
        for member in self._family():
            with suppress(psutil.Error):
                member.kill()
        if self.launch.to_stop:
            subprocess.run(self.launch.to_stop, capture_output=True)
        self.process.wait()
        self.reader.shutdown()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()
