"""Let Jupyter take its kernels from the process of template.py. For Linux only."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from multiprocessing import Pipe
from subprocess import DEVNULL, Popen
from threading import Lock

import psutil
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from tools.problems import BookError


class Template:
    def __init__(self, environment: dict[str, str]) -> None:
        self.lock = Lock()
        self.requests, other_end = Pipe()
        with other_end:
            self.process = Popen(
                [sys.executable, "-m", "tools.run.template", str(other_end.fileno())],
                # matplotlib would prefer a matplotlibrc in any other working folder.
                cwd=environment["MATPLOTLIBRC"],
                env=environment,
                stdin=DEVNULL,
                pass_fds=[other_end.fileno()],
                start_new_session=True,  # Ctrl+C is for the build to handle
            )

    def fork(self, arguments: list[str], folder: str) -> psutil.Process:
        with self.lock:
            try:
                self.requests.send({"arguments": arguments, "folder": folder})
                return psutil.Process(self.requests.recv())
            except (EOFError, ConnectionError):
                raise BookError("The process that starts the kernels died.") from None

    def close(self) -> None:
        self.requests.close()
        self.process.kill()
        self.process.wait()


class ForkingProvisioner(LocalProvisioner):
    template: Template
    kernel: psutil.Process | None = None

    @property
    def has_process(self) -> bool:
        return self.kernel is not None

    async def launch_kernel(
        self, cmd: list[str], **kwargs: object
    ) -> KernelConnectionInfo:
        arguments = cmd[cmd.index("-f") :]  # those after `python -m ipykernel_launcher`
        self.kernel = self.template.fork(arguments, str(kwargs["cwd"]))
        return self.connection_info

    async def poll(self) -> int | None:
        with suppress(psutil.NoSuchProcess):
            if self.kernel and self.kernel.status() != psutil.STATUS_ZOMBIE:
                return None
        return 0

    async def wait(self) -> int | None:
        while await self.poll() is None:
            await asyncio.sleep(0.01)
        self.kernel = None
        return 0

    async def send_signal(self, signum: int) -> None:
        with suppress(ProcessLookupError):
            if self.kernel:
                os.killpg(self.kernel.pid, signum)

    async def kill(self, restart: bool = False) -> None:
        await self.send_signal(signal.SIGKILL)

    terminate = kill
