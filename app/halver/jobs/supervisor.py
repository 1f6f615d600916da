"""Looks for work that is due, and has it dispatched.

Nothing else starts a workflow. So no job is lost between a commit and its start, and a command
or a deleted cache needs no line to a server or a worker.
"""

import os
import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from halver.jobs import steps
from halver.jobs.children import Children
from halver.jobs.dispatcher import Dispatcher, Outlook
from halver.jobs.executors import Executor
from halver.jobs.lookout import Lookout
from halver.jobs.workflows import Workflows
from halver.labelling import failures, housekeeping
from halver.labelling.workspace import Workspace
from halver.store.base import now

_ROUND_SECONDS = 0.25
_QUICK_ROUND_SECONDS = 0.05
_DISPATCH_SECONDS = 1  # for what other processes finish or drop
_AFTER_FAILURE_SECONDS = 2
_TIDY_SECONDS = 600
_IDLE_CHILD_SECONDS = 10
_PREVIEW_TAKES = timedelta(minutes=2)


class Supervisor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._children = Children(workspace.settings)
        self._executor = Executor(workspace)
        self._workflows = Workflows(workspace, self._children)
        self._lookout = Lookout(workspace)
        self._dispatcher = Dispatcher(workspace, self._lookout, self._executor, self._workflows)
        self._outlook = Outlook(has_workflows=True, is_changing=False)  # a crash may leave some
        self._prepared_for: datetime | None = None
        self._next_dispatch = self._keep_children_until = 0.0

    def start(self) -> None:
        """Work in the background for as long as this process lives."""
        threading.Thread(target=self._supervise, daemon=True).start()

    def _supervise(self) -> None:
        _until_it_works(self._executor.launch)
        _until_it_works(self._dispatcher.open_queues)
        threading.Thread(target=self._keep_tidy, daemon=True).start()
        while True:
            _until_it_works(self._round)

    def _round(self) -> None:
        has_ended = self._workflows.step_ended.is_set()
        self._workflows.step_ended.clear()
        is_new = self._lookout.look()
        expects_import = self._prepare_for_preview()
        is_busy = self._lookout.has_work() or self._outlook.has_workflows
        is_time = is_busy and time.monotonic() >= self._next_dispatch
        if has_ended or is_new or is_time or self._outlook.is_changing:
            if is_new and self._lookout.imports():
                self._prepare_children()
            self._outlook = self._dispatcher.dispatch()
            self._next_dispatch = time.monotonic() + _DISPATCH_SECONDS
        if expects_import or self._lookout.running_imports:  # its features come next
            self._keep_children_until = time.monotonic() + _IDLE_CHILD_SECONDS
        elif time.monotonic() >= self._keep_children_until:
            self._children.stop_idle(_IDLE_CHILD_SECONDS)
        is_soon = expects_import or self._outlook.is_changing
        self._workflows.step_ended.wait(_QUICK_ROUND_SECONDS if is_soon else _ROUND_SECONDS)

    def _prepare_for_preview(self) -> bool:
        """Children start up while someone looks at a preview. Gives whether someone does."""
        latest = self._lookout.latest_preview
        if latest is None or now() - latest > _PREVIEW_TAKES:
            return False
        if latest != self._prepared_for:
            self._prepared_for = latest
            self._prepare_children()
        return True

    def _prepare_children(self) -> None:
        """One for the import, and one that meanwhile gets ready for the features."""
        self._children.prepare(min(2, os.cpu_count() or 1), steps.WARM_UPS)

    def _keep_tidy(self) -> None:
        while True:
            for chore in (self._executor.prune, lambda: housekeeping.tidy(self._workspace)):
                try:
                    chore()
                except Exception as error:
                    failures.describe(error, "Housekeeping")
            time.sleep(_TIDY_SECONDS)


def _until_it_works(action: Callable[[], None]) -> None:
    while True:
        try:
            return action()
        except Exception as error:  # the database may be back in a moment, or the disk freed
            failures.describe(error, "Background work")
            time.sleep(_AFTER_FAILURE_SECONDS)
