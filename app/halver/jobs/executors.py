"""This process's place among those that run DBOS workflows."""

import time
from collections.abc import Collection
from pathlib import Path

from dbos import DBOS, DBOSPortableJSONSerializer, WorkflowStatus
from filelock import FileLock
from sqlalchemy import URL

from halver.jobs.locks import is_held, remove_free
from halver.jobs.workflows import VERSION
from halver.labelling.workspace import Workspace
from halver.settings import private_sqlite_file
from halver.store.base import random_name

_CONNECTIONS = 4
_STRANDED_SECONDS = 5
_PRUNED_AT_ONCE = 500
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


class Executor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._id = random_name()
        self._alive = FileLock(self._lock_path(self._id), thread_local=False)
        self._between_states: dict[str, float] = {}

    def launch(self) -> None:
        """May be called again if it fails."""
        self._alive.acquire()
        DBOS(
            config={
                "name": "halver",
                "system_database_url": self._system_url().render_as_string(hide_password=False),
                "sys_db_pool_size": _CONNECTIONS,
                "application_version": VERSION,
                "executor_id": self._id,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
            }
        )
        try:
            # DBOS migrates its tables here, and waits only 30 seconds for another process to do so.
            with FileLock(self._workspace.settings.folder("locks") / "jobs-migration"):
                DBOS.launch()
        except Exception:
            DBOS.destroy()
            raise

    def count(self) -> int:
        """How many there are, with those that died since the last pruning."""
        return max(1, len(list(self._workspace.settings.folder("locks").glob("executor-*"))))

    def recover_from_the_dead(self, active: list[WorkflowStatus]) -> None:
        owners = {each.executor_id for each in active if each.status == "PENDING"} - {self._id}
        if dead := [owner for owner in owners if owner and not is_held(self._lock_path(owner))]:
            DBOS.recover_workflows(dead)

    def cancel_stranded(self, active: list[WorkflowStatus], running: Collection[object]) -> bool:
        """Whether DBOS is still noting the start or the end of one of this process's workflows.

        If it cannot, as on a full disk, the workflow would block its job while this process lives.
        """
        now = time.monotonic()
        self._between_states = {
            each.workflow_id: self._between_states.get(each.workflow_id, now)
            for each in active
            if (each.status, each.executor_id) == ("PENDING", self._id)
            and each.workflow_id not in running
        }
        waiting = self._between_states.items()
        if stranded := [id for id, since in waiting if now - since > _STRANDED_SECONDS]:
            DBOS.cancel_workflows(stranded)
        return bool(waiting)

    def prune(self) -> None:
        """Nothing reads a finished workflow."""
        remove_free(self._workspace.settings)
        while finished := DBOS.list_workflows(
            status=_FINISHED, limit=_PRUNED_AT_ONCE, load_input=False, load_output=False
        ):
            DBOS.delete_workflows([each.workflow_id for each in finished])
            if len(finished) < _PRUNED_AT_ONCE:
                break

    def _lock_path(self, executor_id: str) -> Path:
        """The system frees it the moment its process dies, so no timeout has to be guessed."""
        return self._workspace.settings.folder("locks") / f"executor-{executor_id}"

    def _system_url(self) -> URL:
        database = self._workspace.database
        if not database.is_sqlite:
            return database.engine.url
        # A file of its own, so that polling for jobs never holds up an answer.
        path = private_sqlite_file(self._workspace.settings.folder() / "jobs.sqlite")
        return URL.create("sqlite", database=str(path))
