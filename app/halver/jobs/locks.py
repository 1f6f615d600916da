"""File locks by which processes tell each other that they are at work."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from halver.settings import Settings
from halver.store.file_locks import is_taken

_SHORT_LIVED = ("executor-*", "building-*", "import-*")


def is_held(path: Path) -> bool:
    return path.exists() and is_taken(FileLock(path))


def remove_free(settings: Settings) -> None:
    """Those that are made for each process or project. A missing lock is as good as a free one."""
    for pattern in _SHORT_LIVED:
        for path in settings.folder("locks").glob(pattern):
            # While it is held: whoever opened it meanwhile notices, and makes a new one.
            with suppress(OSError), FileLock(path).acquire(blocking=False):
                path.unlink()


@contextmanager
def building_features(settings: Settings, project_name: str) -> Iterator[None]:
    """For a command that makes a project's word features itself, so that no child races it."""
    with FileLock(_building(settings, project_name)):
        yield


def is_being_built(settings: Settings, project_name: str) -> bool:
    return is_held(_building(settings, project_name))


def _building(settings: Settings, project_name: str) -> Path:
    name = hashlib.sha256(project_name.strip().encode(errors="replace")).hexdigest()[:16]
    return settings.folder("locks") / f"building-{name}"
