"""Hands the jobs that are due to DBOS, whose queues spread them over the processes.

Nothing else starts a job. So none is lost between a commit and its start, and a command or a
deleted cache needs no line to a server or a worker.
"""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from dbos import DBOS, SetEnqueueOptions, WorkflowStatus
from dbos import error as dbos_errors
from sqlalchemy import select

from halver import failures
from halver.jobs import executors, tasks, workflows
from halver.jobs.pending import EMBEDDING, URGENT, Job, PendingJobs
from halver.jobs.workflows import ThisProcess
from halver.processes import WARM_SECONDS, pool
from halver.store import file_locks
from halver.store.base import now, random_name
from halver.store.imports import Import, ImportState
from halver.workspace import Workspace

_ROUND_SECONDS = 0.25
_AFTER_END_SECONDS = 0.05  # for DBOS to note the end, and so free the job's place in its queue
_CHECK_SECONDS = 3
_AFTER_FAILURE_SECONDS = 2


class Worker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = ThisProcess.workspace = workspace
        self._id = random_name()
        self._alive = file_locks.worker_lock(workspace.settings, self._id)
        self._pending = PendingJobs(workspace)
        # DBOS keeps one number for all processes, so only on one machine can it follow the cores.
        cores = (os.cpu_count() or 1) if workspace.database.is_sqlite else 1
        self._at_once = min(max(2, cores // 2), 4)
        self._idle_workflows: set[str] = set()
        self._next_check = 0.0
        self._warmed_up_at = now() - timedelta(seconds=WARM_SECONDS)

    def start(self) -> None:
        """Work in the background for as long as this process lives."""
        executors.check_permissions(self._workspace)
        self._alive.acquire()
        threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        _until_it_works(lambda: executors.launch(self._workspace, self._id))
        _until_it_works(self._set_up)
        while True:
            ThisProcess.job_ended.clear()
            _until_it_works(self._round)
            if ThisProcess.job_ended.wait(_ROUND_SECONDS):
                time.sleep(_AFTER_END_SECONDS)

    def _set_up(self) -> None:
        for queue in (URGENT, EMBEDDING):  # each round wakes them, so they need hardly poll
            DBOS.register_queue(queue, worker_concurrency=self._at_once, polling_interval_sec=60)
        for delayed in DBOS.list_workflows(status="DELAYED"):  # a restart may have mended the cause
            DBOS.set_workflow_delay(delayed.workflow_id, delay_seconds=0)
        DBOS.apply_schedules(
            [{"schedule_name": "tidy", "workflow_fn": workflows.tidy, "schedule": "*/10 * * * *"}]
        )
        DBOS.trigger_schedule("tidy")

    def _round(self) -> None:
        if is_check := time.monotonic() >= self._next_check:
            self._next_check = time.monotonic() + _CHECK_SECONDS
            self._pending.check_again()
        self._warm_up_for_uploads()
        # Enough to keep every process busy, and few enough for projects to take turns.
        workers = len(file_locks.live_workers(self._workspace.settings))
        jobs = self._pending.find(2 * self._at_once * max(1, workers))
        if not (jobs or is_check):
            return
        active = DBOS.list_workflows(
            status=["PENDING", "ENQUEUED", "DELAYED"], load_input=False, load_output=False
        )
        executors.recover_orphaned(self._workspace, active)
        if is_check:
            self._cancel_stranded(active)
        queued = {each.deduplication_id for each in active}
        for job in jobs:
            if job.key not in queued:
                _enqueue(job)
        for queue in (URGENT, EMBEDDING):
            DBOS.wake_queue(queue)

    def _cancel_stranded(self, active: list[WorkflowStatus]) -> None:
        """A workflow whose end DBOS could not note, as on a full disk, would block its job."""
        own = {w.workflow_id for w in active if (w.status, w.executor_id) == ("PENDING", self._id)}
        # One may just be starting or ending, so it has to be idle at two checks in a row.
        before, self._idle_workflows = self._idle_workflows, own - ThisProcess.running
        if stranded := before & self._idle_workflows:
            DBOS.cancel_workflows(sorted(stranded))

    def _warm_up_for_uploads(self) -> None:
        """A child loads the featurizer while someone looks at a preview, or the import runs."""
        since = now() - timedelta(seconds=WARM_SECONDS)
        if self._warmed_up_at > since:
            return
        unfinished = Import.state.in_([ImportState.PREVIEW, ImportState.RUNNING])
        uploaded = select(Import.id).where(Import.user_id.is_not(None), Import.created_at > since)
        with self._workspace.database.read() as session:
            if session.scalar(uploaded.where(unfinished)):
                self._warmed_up_at = now()
                pool.warm_up(tasks.load_featurizer)


def _enqueue(job: Job) -> None:
    options = SetEnqueueOptions(deduplication_id=job.key, delay_seconds=job.delay_seconds)
    with suppress(dbos_errors.DBOSQueueDeduplicatedError), options:
        DBOS.enqueue_workflow(job.queue, job.workflow, *job.arguments)


def _until_it_works(action: Callable[[], None]) -> None:
    while True:
        try:
            return action()
        except Exception as error:  # the database may be back in a moment, or the disk freed
            failures.describe(error, "Background work")
            time.sleep(_AFTER_FAILURE_SECONDS)
