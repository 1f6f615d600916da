"""Tells whether a process is at work, by a lock that the system frees when it dies."""

from filelock import BaseFileLock, Timeout


def is_taken(lock: BaseFileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True
