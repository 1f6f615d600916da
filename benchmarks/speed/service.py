"""A server's processes: starting and stopping them, and what they use. Needs Linux."""

import os
import re
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import httpx
import psutil

from benchmarks.speed.polling import until

HOST = "127.0.0.1"
MEGABYTE = 1e6


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def http_client(port: int) -> httpx.Client:
    """It raises on any error but a 409, which is Halver's "not yet"."""

    def refuse_errors(response: httpx.Response) -> None:
        is_not_yet = response.status_code == 409 and "retry-after" in response.headers
        if response.is_error and not is_not_yet:
            cause = response.read()[:300]
            raise RuntimeError(f"{response.url.path} gave {response.status_code}: {cause!r}")

    return httpx.Client(
        base_url=f"http://{HOST}:{port}",
        timeout=900,
        trust_env=False,
        event_hooks={"response": [refuse_errors]},
    )


class Service:
    def __init__(self, command: Sequence[str], settings: Mapping[str, str], folder: Path) -> None:
        # A setting in the caller's shell could point the server at real data.
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("HALVER_", "ASREVIEW_"))
        }
        self.log = folder / "server.log"
        self._peak_mb = 0.0
        self._is_stopped = False
        with self.log.open("wb") as output:
            self._process = subprocess.Popen(
                command,
                env={**inherited, **settings},
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def wait_for(self, client: httpx.Client, path: str) -> None:
        def answers() -> bool:
            if self._process.poll() is not None:
                raise RuntimeError(f"The server ended:\n{self.log.read_text()[-2000:]}")
            with suppress(httpx.TransportError):
                return client.get(path).is_success
            return False

        until(answers, 300, pause=0.02)  # often, since starts are timed

    def stop(self) -> None:
        if self._is_stopped:
            return
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(15)
        with suppress(ProcessLookupError):  # whatever it left behind in its own group
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._is_stopped = True

    def cpu_seconds(self) -> float:
        """Of all its processes, with those that have ended."""
        return sum(self._each(lambda process: sum(process.cpu_times()[:4])))

    def own_cpu_seconds(self) -> float:
        """Of the process that answers requests."""
        return float(sum(psutil.Process(self._process.pid).cpu_times()[:2]))

    def wait_until_quiet(self, seconds: float = 0.5) -> None:
        """Lets the work of starting up end, for at most half a minute."""
        for _ in range(round(30 / seconds)):
            before = self.cpu_seconds()
            time.sleep(seconds)
            if self.cpu_seconds() - before < seconds / 10:
                return

    def own_mb(self) -> float:
        """The resident size of the process that answers requests. Its helpers come and go."""
        return float(psutil.Process(self._process.pid).memory_info().rss / MEGABYTE)

    def private_mb(self) -> list[float]:
        """The anonymous memory of each process, first that of the one that answers requests."""
        return self._each(partial(_status_mb, "RssAnon"))

    def mapped_mb(self, folder: Path) -> tuple[float, float]:
        """The folder's files in that process's memory: all pages, and its share of them."""
        maps = psutil.Process(self._process.pid).memory_maps()
        maps = [each for each in maps if Path(each.path).is_relative_to(folder.resolve())]
        return sum(m.rss for m in maps) / MEGABYTE, sum(m.pss for m in maps) / MEGABYTE

    def total_mb(self) -> float:
        """The resident sizes of all its processes, so what they share counts more than once."""
        total = sum(self._each(lambda process: process.memory_info().rss)) / MEGABYTE
        self._peak_mb = max(self._peak_mb, total)
        return total

    def peak_mb(self) -> float:
        """The largest `total_mb` seen, or one process's high-water mark if that is larger."""
        return max(self.total_mb(), self._peak_mb, *self._each(partial(_status_mb, "VmHWM")))

    def _each(self, figure: Callable[[psutil.Process], float]) -> list[float]:
        root, figures = psutil.Process(self._process.pid), []
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
                figures.append(figure(process))
        return figures


def _status_mb(field: str, process: psutil.Process) -> float:
    found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return 1024 * int(found[1]) / MEGABYTE if found else 0
