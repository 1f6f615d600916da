"""`halver serve --no-jobs`, forked from a process that has imported its libraries already."""

import multiprocessing
import os
import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from typing import cast

from benchmarks.speed.service import HOST, free_port
from halver.cli.serve import serve
from halver.settings import Settings

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["benchmarks.kills.preloaded", "benchmarks.kills.trial"])


@contextmanager
def doomed_server(settings: Settings) -> Iterator[int]:
    """Gives its port. The block's end sends SIGKILL to it and its children."""
    port = free_port()
    process = _FORKS.Process(target=_serve, args=(settings, port))
    process.start()
    try:
        while not _answers(port):
            if not process.is_alive():
                raise RuntimeError("The server did not start.")
            time.sleep(0.02)
        yield port
    finally:
        with suppress(ProcessLookupError):
            os.killpg(cast(int, process.pid), signal.SIGKILL)
        process.kill()  # one that is still starting has no group of its own
        process.join()
        process.close()


def _serve(settings: Settings, port: int) -> None:
    os.setsid()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # its greeting
    for name, value in settings.model_dump().items():
        os.environ[f"HALVER_{name.upper()}"] = str(value or "")
    serve(HOST, port, no_browser=True, no_jobs=True)


def _answers(port: int) -> bool:
    with suppress(ConnectionError), closing(HTTPConnection(HOST, port, timeout=120)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False
