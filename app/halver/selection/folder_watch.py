"""Remembers what was worked out from a folder's names, until a file comes or goes."""

import os
from collections.abc import Callable, Set
from pathlib import Path
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

# A folder's time of change moves in ticks, so a second change within one tick leaves no trace.
_TICK_SECONDS = 0.02
_COARSE_TICK_SECONDS = 2  # of file systems that keep whole seconds


class _Look(NamedTuple, Generic[T]):
    stamp: tuple[int, int]
    tick_ends: float
    is_after_tick: bool
    found: T


class FolderWatch(Generic[T]):
    def __init__(self, folder: Path, work_out: Callable[[Set[str]], T]) -> None:
        self._folder = folder
        self._work_out = work_out
        self._last: _Look[T] | None = None

    def now(self) -> T:
        """Costs one `stat` while the folder stays as it is."""
        try:
            status = self._folder.stat()
            stamp, last, started = (status.st_ino, status.st_mtime_ns), self._last, monotonic()
            if last is None or last.stamp != stamp:
                is_coarse = status.st_mtime_ns % 10**9 == 0
                tick_ends = started + (_COARSE_TICK_SECONDS if is_coarse else _TICK_SECONDS)
            elif last.is_after_tick:
                return last.found
            else:
                tick_ends = last.tick_ends
            found = self._work_out(set(os.listdir(self._folder)))  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return self._work_out(set())
        self._last = _Look(stamp, tick_ends, started > tick_ends, found)
        return found
