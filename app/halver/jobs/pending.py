"""Finds the jobs that are due: running imports, and missing pieces of features."""

import random
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from sqlalchemy import select

from halver.importing import uploads
from halver.jobs import workflows
from halver.selection.feature_files import WORD_STAGES
from halver.store.columns import values
from halver.store.file_locks import command_lock, is_taken
from halver.store.imports import Import, ImportState
from halver.store.projects import Project
from halver.workspace import Workspace

# Embeddings have a queue of their own, so that a new upload never waits behind them.
URGENT, EMBEDDING = "urgent", "embedding"

_PROJECTS_AT_ONCE = 25  # this shares the interpreter with a server's requests
_LEFT_TO_A_COMMAND = 4  # pieces that it makes in about the time a child takes to start
_AFTER_FAILURE_SECONDS = 30
_AFTER_NO_MODEL_SECONDS = 600

_RUNNING = select(Import.id).filter_by(state=ImportState.RUNNING)
_IN_USE = (Project.deleted_at.is_(None), Project.document_count > 0)
_VERSIONS = select(Project.corpus_version).where(*_IN_USE)


class Job(NamedTuple):
    queue: str
    key: str
    workflow: Callable[..., None]
    arguments: tuple[str | int, ...]
    delay_seconds: float | None = None


class PendingJobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._checked: dict[str, None] = {}
        """The corpus versions that had no piece to be made at once, oldest check first."""

    def find(self, pieces_per_project: int) -> list[Job]:
        with self._workspace.database.read() as session:
            imports = session.scalars(_RUNNING).all()
            unchecked = [v for v in session.scalars(_VERSIONS) if v not in self._checked]
            some = random.sample(unchecked, min(len(unchecked), _PROJECTS_AT_ONCE))
            chosen = Project.corpus_version.in_(some)
            projects = session.scalars(select(Project).where(chosen)).all() if some else []
        unattended = [each for each in imports if not uploads.is_attended(self._workspace, each)]
        jobs = [Job(URGENT, each, workflows.import_file, (each,)) for each in unattended]
        jobs += [
            Job(URGENT, f"{each.cells_version} columns", workflows.prepare_columns, (each.id,))
            for each in projects
            if not values.is_prepared(self._workspace.settings, each)
        ]
        return jobs + [job for each in projects for job in self._pieces(each, pieces_per_project)]

    def check_again(self) -> None:
        """Have the next `find` look at a few more projects, whose files may have been deleted."""
        for version in list(islice(self._checked, _PROJECTS_AT_ONCE)):
            del self._checked[version]

    def _pieces(self, project: Project, most: int) -> list[Job]:
        files = self._workspace.features.files(project)
        due = files.due()
        queue = URGENT if due and due[0].stage in WORD_STAGES else EMBEDDING
        delay = _AFTER_FAILURE_SECONDS if project.problem else None
        if queue == EMBEDDING and files.refusal_file.exists():
            delay = _AFTER_NO_MODEL_SECONDS
        if delay or not due:
            self._checked[project.corpus_version] = None
            due = due[:1]
        elif queue == URGENT and is_taken(command_lock(self._workspace.settings, project.name)):
            due = due[:-_LEFT_TO_A_COMMAND]
        return [
            Job(
                queue,
                f"{project.corpus_version} {stage} {start}",
                workflows.make_piece,
                (project.id, stage.value, start),
                delay,
            )
            for stage, start in due[:most]
        ]
