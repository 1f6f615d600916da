"""The durable workflows. DBOS takes one up again where its process died."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from dbos import DBOS, DBOSConfiguredInstance
from sqlalchemy import select, update

from halver.jobs import steps
from halver.jobs.children import Children, StepError
from halver.labelling import failures
from halver.labelling.importing import run, uploads
from halver.labelling.workspace import Workspace
from halver.store.projects import Project

log = logging.getLogger(__name__)

VERSION = "1"
"""Fixed, since DBOS would leave a workflow of another version stranded."""


@DBOS.dbos_class()
class Workflows(DBOSConfiguredInstance):
    def __init__(self, workspace: Workspace, children: Children) -> None:
        self._workspace = workspace
        self._children = children
        self.step_ended = threading.Event()
        self.running: set[str | None] = set()
        """The ids of the workflows that are at work in this process."""
        super().__init__("halver")

    @DBOS.workflow()
    def import_file(self, import_id: str) -> None:
        with self._at_work():
            self._import_step(import_id)

    @DBOS.workflow()
    def make_features(self, project_id: int, stage: str, start: int) -> None:
        with self._at_work():
            self._features_step(project_id, stage, start)

    @contextmanager
    def _at_work(self) -> Iterator[None]:
        self.running.add(workflow_id := DBOS.workflow_id)
        try:
            yield
        except Exception as error:  # what is left undone is still due, and is started again
            failures.describe(error, "A background job")
        finally:
            self.running.discard(workflow_id)
            self.step_ended.set()

    @DBOS.step()
    def _import_step(self, import_id: str) -> None:
        try:
            self._children.run(steps.import_file, import_id)
        except StepError as error:
            if not error.is_passing:
                self._give_up(import_id, error.cause)
        else:
            log.info("Ended the import %s.", import_id)

    def _give_up(self, import_id: str, cause: str) -> None:
        """Trying again could fill the disk again, and then nobody could save an answer."""
        log.error("The import %s is given up. %s", import_id, cause)
        uploads.discard(self._workspace, import_id)  # first, to make room for the message
        run.fail(self._workspace, import_id, f"The import failed, and nothing was added. {cause}")
        with suppress(StepError):  # the project's next import removes them too
            self._children.run(steps.discard_rows, import_id)

    @DBOS.step()
    def _features_step(self, project_id: int, stage: str, start: int) -> None:
        problem, piece = None, f"the piece {stage}-{start} of project {project_id}"
        try:
            if self._children.run(steps.make_features, project_id, stage, start):
                log.info("Made %s.", piece)
        except StepError as error:
            log.error("Could not make %s. %s", piece, error.cause)
            if error.is_passing:
                return
            problem = error.cause
        with self._workspace.database.read() as session:
            known = session.scalar(select(Project.problem).filter_by(id=project_id))
        if problem != known:  # on SQLite, even a write that changes nothing holds up answers
            with self._workspace.database.write() as session:
                session.execute(update(Project).filter_by(id=project_id).values(problem=problem))
