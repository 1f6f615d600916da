"""The durable workflows. DBOS queues them, retries their steps, and recovers them after a crash."""

import logging
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from typing import ClassVar

from dbos import DBOS
from sqlalchemy import select, update

from halver import failures
from halver.cleanup import housekeeping
from halver.importing import run, uploads
from halver.jobs import executors, tasks
from halver.processes import pool
from halver.store.projects import Project
from halver.workspace import Workspace, call_with_workspace

log = logging.getLogger(__name__)

_retried_step = DBOS.step(retries_allowed=True, max_attempts=sys.maxsize, max_interval_seconds=30)


class ThisProcess:
    """What its workflows share. A process has one DBOS, and so one of these."""

    workspace: ClassVar[Workspace]
    running: ClassVar[set[str | None]] = set()
    """The ids of the workflows that are at work."""
    job_ended = threading.Event()


class OutageError(Exception):
    """Stands in for the database's own error, which DBOS would log with the texts in it."""


@contextmanager
def _tracked() -> Iterator[None]:
    ThisProcess.running.add(workflow_id := DBOS.workflow_id)
    try:
        yield
    finally:
        ThisProcess.running.discard(workflow_id)
        ThisProcess.job_ended.set()


@DBOS.workflow()
def import_file(import_id: str) -> None:
    with _tracked():
        _import_step(import_id)


@DBOS.workflow()
def make_piece(project_id: int, stage: str, start: int) -> None:
    with _tracked():
        _piece_step(project_id, stage, start)


@DBOS.workflow()
def prepare_columns(project_id: int) -> None:
    with _tracked():
        _columns_step(project_id)


@DBOS.workflow()
def tidy(_scheduled_for: datetime, _context: object) -> None:
    with _tracked():
        _tidy_step()


@_retried_step
def _import_step(import_id: str) -> None:
    """It also gives up, since on a full disk DBOS could not go on to another step."""
    workspace = ThisProcess.workspace
    if cause := _in_child(f"import {import_id}", tasks.import_file, import_id):
        # Trying again could fill the disk again, and then nobody could save an answer.
        uploads.discard(workspace, import_id)  # first, to make room for the message
        run.fail(workspace, import_id, f"The import failed, and nothing was added. {cause}")
        _in_child("discard the rows of a failed import", tasks.discard_rows, import_id)
    log.info("Ended the import %s.", import_id)


@_retried_step
def _piece_step(project_id: int, stage: str, start: int) -> None:
    piece = f"the piece {stage}-{start} of project {project_id}"
    problem = _in_child(f"make {piece}", tasks.make_piece, project_id, stage, start)
    if not problem:
        log.info("Made %s.", piece)
    database = ThisProcess.workspace.database
    with database.read() as session:
        known = session.scalar(select(Project.problem).filter_by(id=project_id))
    if problem != known:  # on SQLite, even a write that changes nothing holds up answers
        with database.write() as session:
            session.execute(update(Project).filter_by(id=project_id).values(problem=problem))


@_retried_step
def _columns_step(project_id: int) -> None:
    _in_child(f"prepare the columns of project {project_id}", tasks.prepare_columns, project_id)


@DBOS.step()
def _tidy_step() -> None:
    for chore in (executors.prune, housekeeping.tidy):
        try:
            chore(ThisProcess.workspace)
        except Exception as error:
            failures.describe(error, "Housekeeping")


def _in_child(purpose: str, task: Callable[..., None], *arguments: object) -> str | None:
    """Why the task failed, if it did. An outage of the database is raised, for a retry."""
    try:
        pool.run(partial(call_with_workspace, ThisProcess.workspace.settings, task, *arguments))
    except Exception as error:
        cause = failures.describe(error, f"The job to {purpose}")
        if failures.is_outage(error):
            raise OutageError(cause) from None
        return cause
    return None
