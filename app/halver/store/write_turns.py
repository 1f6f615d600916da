"""Whose turn it is to write to an SQLite file: people's writes go before bulk work.

SQLite makes a waiting writer sleep and poll, so one that writes without pause would keep the
database to itself. The system wakes whoever waits for these locks at once.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic, sleep

if sys.platform != "win32":
    import fcntl

_PAUSE_SECONDS = 0.03  # an answer is followed by the pick of the next document
_CONTESTED_SECONDS = 20


class WriteTurns:
    def __init__(self, database_file: Path) -> None:
        self._path = Path(f"{database_file}-turn")
        self._threads = threading.Lock()
        self._last_urgent: int | None = None
        self._contested_until = 0.0

    @property
    def is_contested(self) -> bool:
        """Whether an urgent write has lately come between two of this process's bulk writes."""
        return monotonic() < self._contested_until

    @contextmanager
    def urgent(self) -> Iterator[None]:
        """Waits for at most one bulk transaction, in whichever process."""
        with self._file_lock(shared=True), self._threads:
            os.utime(self._path)  # tells bulk work that people are here
            yield

    @contextmanager
    def bulk(self) -> Iterator[None]:
        """Waits until no urgent writer is at work or in the queue."""
        with self._file_lock(shared=False), self._threads:
            if not self._notice_urgent():
                yield
                return
        self._contested_until = monotonic() + _CONTESTED_SECONDS
        sleep(_PAUSE_SECONDS)
        with self._file_lock(shared=False), self._threads:
            self._notice_urgent()
            yield

    def _notice_urgent(self) -> bool:
        """Whether there has been an urgent write since the last look."""
        before, self._last_urgent = self._last_urgent, self._path.stat().st_mtime_ns
        return before not in (None, self._last_urgent)

    @contextmanager
    def _file_lock(self, shared: bool) -> Iterator[None]:
        file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            if sys.platform != "win32":
                fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
            yield
        finally:
            os.close(file)
