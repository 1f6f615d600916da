"""Whose turn it is to write to an SQLite file: people's writes go before bulk work.

SQLite makes a waiting writer sleep and poll, so one that writes without pause would keep the
database to itself. Here people's writes announce themselves, and bulk work leaves them a gap.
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
_POLL_SECONDS = 0.0005
_PATIENCE_SECONDS = 5  # with a process that is suspended; then SQLite's own timeout takes over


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
        with self._file() as file:
            os.utime(self._path)  # tells bulk work that people are here
            give_up_at = monotonic() + _PATIENCE_SECONDS
            while not _share(file) and monotonic() < give_up_at:
                sleep(_POLL_SECONDS)
            with self._threads:
                yield

    @contextmanager
    def bulk(self) -> Iterator[None]:
        """Waits until no urgent writer is at work, and pauses if one has been."""
        with self._alone():
            if not self._notice_urgent():
                yield
                return
        self._contested_until = monotonic() + _CONTESTED_SECONDS
        sleep(_PAUSE_SECONDS)
        with self._alone():
            self._notice_urgent()
            yield

    def _notice_urgent(self) -> bool:
        """Whether there has been an urgent write since the last look."""
        before, self._last_urgent = self._last_urgent, self._path.stat().st_mtime_ns
        return before not in (None, self._last_urgent)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with self._file() as file:
            if sys.platform != "win32":
                fcntl.flock(file, fcntl.LOCK_EX)
            with self._threads:
                yield

    @contextmanager
    def _file(self) -> Iterator[int]:
        file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            yield file
        finally:
            os.close(file)


def _share(file: int) -> bool:
    try:
        if sys.platform != "win32":
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
