"""Frees the space and the memory that nothing needs any more."""

import time
from collections.abc import Callable
from contextlib import suppress

from filelock import FileLock, Timeout
from sqlalchemy import select

from halver import failures
from halver.cleanup import deleting
from halver.importing import uploads
from halver.processes import pool
from halver.store.projects import Project
from halver.workspace import Workspace

_GRACE_SECONDS = 300  # another process may still be reading an earlier version
_IDLE_PROJECT_SECONDS = 900
_RELEASE_EVERY_SECONDS = 5


def tidy(workspace: Workspace) -> None:
    """Unless another process is at it."""
    lock = FileLock(workspace.settings.folder("locks") / "housekeeping")
    with suppress(Timeout), lock.acquire(blocking=False):
        uploads.discard_abandoned(workspace)
        deleting.erase_remains(workspace)
        with workspace.database.read() as session:
            projects = session.scalars(select(Project)).all()
        workspace.features.discard_all_but(projects, time.time() - _GRACE_SECONDS)


def keep_memory_free(workspace: Workspace, spare: Callable[[], None] | None = None) -> None:
    """Never returns. With `spare`, a child process that has called it is kept ready."""
    while True:
        time.sleep(_RELEASE_EVERY_SECONDS)  # first, so that a start has the cores to itself
        try:
            pool.stop_idle(spare)
            workspace.selection.release_idle(_IDLE_PROJECT_SECONDS)
        except Exception as error:
            failures.describe(error, "Releasing memory")
