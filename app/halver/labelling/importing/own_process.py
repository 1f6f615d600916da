"""Reads a large file in a process of its own, since a server's threads share one interpreter."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar, cast

from halver.errors import UserError

T = TypeVar("T")

LARGE_BYTES = 1 << 20
"""A smaller file is read in less time than a process takes to start."""


def read(path: Path, reader: Callable[[Path], T]) -> T:
    """Gives or raises what `reader(path)` does."""
    if not path.exists() or path.stat().st_size < LARGE_BYTES:
        return reader(path)
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe(duplex=False)
    child = context.Process(target=_read_and_send, args=(path, reader, far_end), daemon=True)
    with pipe:
        with far_end:
            child.start()
        try:
            outcome = pipe.recv()
        except EOFError:
            raise UserError("Reading the file was stopped, perhaps for lack of memory.") from None
        finally:
            child.kill()
            child.join()
    if isinstance(outcome, Exception):
        raise outcome
    return cast(T, outcome)


def _read_and_send(path: Path, reader: Callable[[Path], object], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        outcome = reader(path)
    except Exception as error:
        outcome = error
    with suppress(BrokenPipeError):  # the server has gone
        pipe.send(outcome)
