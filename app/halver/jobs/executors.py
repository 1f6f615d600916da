"""The processes that run workflows. Each holds a file lock for as long as it lives.

The system frees a lock the moment its process dies, so no timeout has to be guessed.
"""

from dbos import DBOS, DBOSPortableJSONSerializer, WorkflowStatus
from filelock import FileLock
from sqlalchemy import URL, text

from halver.errors import UserError
from halver.settings import private_sqlite_file
from halver.store import file_locks
from halver.workspace import Workspace

_VERSION = "1"  # fixed, since DBOS would leave a workflow of another version stranded
_PRUNED_AT_ONCE = 500
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_MAY_USE_SCHEMA = text(
    "SELECT quote_ident(current_user), to_regnamespace('dbos') IS NOT NULL"
    " OR has_database_privilege(current_database(), 'CREATE')"
)


def check_permissions(workspace: Workspace) -> None:
    """DBOS keeps its tables in a schema of their own, which it makes at the first start."""
    if workspace.database.is_sqlite:
        return
    with workspace.database.read() as session:
        role, is_allowed = session.execute(_MAY_USE_SCHEMA).one()
    if not is_allowed:
        raise UserError(
            f"The Postgres role {role} may not create the schema dbos, which background jobs "
            f"need. Have an administrator run: CREATE SCHEMA dbos AUTHORIZATION {role}"
        )


def launch(workspace: Workspace, executor_id: str) -> None:
    """May be called again if it fails."""
    settings, url = workspace.settings, workspace.database.engine.url
    if workspace.database.is_sqlite:  # a file of its own, so that no job holds up an answer
        url = URL.create(
            "sqlite", database=str(private_sqlite_file(settings.folder() / "jobs.sqlite"))
        )
    DBOS(
        config={
            "name": "halver",
            "system_database_url": url.render_as_string(hide_password=False),
            "sys_db_pool_size": 4,
            "application_version": _VERSION,
            "executor_id": executor_id,
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
        }
    )
    try:
        # DBOS migrates its tables here, and waits only 30 seconds for another process to do so.
        with FileLock(settings.folder("locks") / "jobs-migration"):
            DBOS.launch()
    except Exception:
        DBOS.destroy()
        raise


def recover_orphaned(workspace: Workspace, active: list[WorkflowStatus]) -> None:
    """Take over the workflows of workers that have died."""
    owners = {str(each.executor_id) for each in active if each.status == "PENDING"}
    if dead := owners - file_locks.live_workers(workspace.settings):
        DBOS.recover_workflows(sorted(dead))


def prune(workspace: Workspace) -> None:
    """Nothing reads a finished workflow."""
    file_locks.remove_free(workspace.settings)
    while finished := DBOS.list_workflows(
        status=_FINISHED, limit=_PRUNED_AT_ONCE, load_input=False, load_output=False
    ):
        DBOS.delete_workflows([each.workflow_id for each in finished])
        if len(finished) < _PRUNED_AT_ONCE:
            break
