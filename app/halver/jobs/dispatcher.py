"""Hands what is due to DBOS, whose queues spread it over the processes."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from dbos import DBOS, SetEnqueueOptions
from dbos import error as dbos_errors

from halver.jobs import locks
from halver.jobs.executors import Executor
from halver.jobs.lookout import Lookout
from halver.jobs.workflows import Workflows
from halver.labelling.workspace import Workspace
from halver.selection.feature_files import WORD_STAGES

# Embeddings have a queue of their own, so that a new upload never waits behind them.
_URGENT, _EMBEDDING = "urgent", "embedding"
_POLL_SECONDS = 60  # a dispatch wakes the queues, so they need not poll
_LONGEST_RETRY_SECONDS = 30
_LEFT_TO_A_COMMAND = 4  # pieces that a command makes in about the time a child takes to start


class _Job(NamedTuple):
    queue: str
    key: str
    workflow: Callable[..., None]
    arguments: tuple[str | int, ...]


class _Try(NamedTuple):
    at: float = float("-inf")
    pause: float = 1


class Outlook(NamedTuple):
    has_workflows: bool
    """Whether any is queued or running, in any process."""
    is_changing: bool
    """Whether a place in this process is about to come free, or to be taken."""


class Dispatcher:
    def __init__(
        self, workspace: Workspace, lookout: Lookout, executor: Executor, workflows: Workflows
    ) -> None:
        self._workspace, self._lookout = workspace, lookout
        self._executor, self._workflows = executor, workflows
        self._tries: dict[str, _Try] = {}
        # DBOS keeps one number for all processes, so only on one machine can it follow the cores.
        cores = (os.cpu_count() or 1) if workspace.database.is_sqlite else 1
        self._at_once = min(max(2, cores // 2), 4)

    def open_queues(self) -> None:
        for queue in (_URGENT, _EMBEDDING):
            DBOS.register_queue(
                queue, worker_concurrency=self._at_once, polling_interval_sec=_POLL_SECONDS
            )

    def dispatch(self) -> Outlook:
        active = DBOS.list_workflows(
            status=["PENDING", "ENQUEUED"], load_input=False, load_output=False
        )
        self._executor.recover_from_the_dead(active)
        is_changing = self._executor.cancel_stranded(active, self._workflows.running)
        under_way, jobs = {each.deduplication_id for each in active}, list(self._due())
        self._tries = {job.key: self._tries[job.key] for job in jobs if job.key in self._tries}
        queues = {each.queue_name for each in active}
        queues |= {job.queue for job in jobs if job.key not in under_way and self._enqueue(job)}
        for queue in filter(None, queues):
            DBOS.wake_queue(queue)
        return Outlook(bool(queues), is_changing)

    def _due(self) -> Iterator[_Job]:
        for import_id in self._lookout.imports():
            yield _Job(_URGENT, import_id, self._workflows.import_file, (import_id,))
        # Enough to keep every process busy, and few enough for projects to take turns.
        ahead = 2 * self._at_once * self._executor.count()
        for project, due in self._lookout.pieces():
            is_urgent = due[0].stage in WORD_STAGES
            if is_urgent and locks.is_being_built(self._workspace.settings, project.name):
                due = due[_LEFT_TO_A_COMMAND:][::-1]  # from the other end than the command
            for stage, start in due[:ahead]:
                yield _Job(
                    _URGENT if is_urgent else _EMBEDDING,
                    f"{project.corpus_version} {stage} {start}",
                    self._workflows.make_features,
                    (project.id, stage.value, start),
                )

    def _enqueue(self, job: _Job) -> bool:
        """Unless it has just failed. Each failure doubles the pause."""
        last = self._tries.get(job.key, _Try())
        if time.monotonic() < last.at + last.pause:
            return False
        is_taken = dbos_errors.DBOSQueueDeduplicatedError
        with suppress(is_taken), SetEnqueueOptions(deduplication_id=job.key):
            DBOS.enqueue_workflow(job.queue, job.workflow, *job.arguments)
        self._tries[job.key] = _Try(time.monotonic(), min(2 * last.pause, _LONGEST_RETRY_SECONDS))
        return True
