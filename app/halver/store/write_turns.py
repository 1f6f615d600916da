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

if sys.platform != "win32":
    import fcntl


class WriteTurns:
    def __init__(self, database_file: Path) -> None:
        self._path = f"{database_file}-turn"
        self._threads = threading.Lock()

    @contextmanager
    def urgent(self) -> Iterator[None]:
        """Waits for at most one bulk transaction, in whichever process."""
        with self._file_lock(shared=True), self._threads:
            yield

    @contextmanager
    def bulk(self) -> Iterator[None]:
        """Waits until no urgent writer is at work or in the queue."""
        with self._file_lock(shared=False), self._threads:
            yield

    @contextmanager
    def _file_lock(self, shared: bool) -> Iterator[None]:
        file = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        try:
            if sys.platform != "win32":
                fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
            yield
        finally:
            os.close(file)
