"""Tells whether a process is at work, by a lock that the system frees when it dies."""

import hashlib
from contextlib import suppress

from filelock import BaseFileLock, FileLock, Timeout

from halver.settings import Settings

_WORKER = "executor-"


def is_taken(lock: BaseFileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True


def worker_lock(settings: Settings, worker_id: str) -> BaseFileLock:
    """Held for life by each process that runs background jobs."""
    return FileLock(settings.folder("locks") / f"{_WORKER}{worker_id}", thread_local=False)


def live_workers(settings: Settings) -> set[str]:
    paths = settings.folder("locks").glob(f"{_WORKER}*")
    return {path.name.removeprefix(_WORKER) for path in paths if is_taken(FileLock(path))}


def command_lock(settings: Settings, project_name: str) -> BaseFileLock:
    """Held by a command that makes a project's word features itself, so that no job races it."""
    name = hashlib.sha256(project_name.strip().encode(errors="replace")).hexdigest()[:16]
    return FileLock(settings.folder("locks") / f"building-{name}")


def remove_free(settings: Settings) -> None:
    """Delete the locks of processes and projects that nobody holds. They are made on demand."""
    for pattern in (f"{_WORKER}*", "building-*", "import-*"):
        for path in settings.folder("locks").glob(pattern):
            # While it is held: whoever opened it meanwhile notices, and makes a new one.
            with suppress(OSError), FileLock(path).acquire(blocking=False):
                path.unlink()
