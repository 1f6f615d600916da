"""Carries an import out. Safe to repeat at any point, as after a crash."""

from collections.abc import Callable, Sequence

from sqlalchemy import update
from sqlalchemy.orm import Session

from halver.errors import UserError
from halver.exchange.readers import open_table
from halver.labelling import projects, sources
from halver.labelling.importing import existing_labels, repeated_references, storing, uploads
from halver.labelling.importing.first_pass import first_pass
from halver.labelling.importing.opened import OpenedFile, naming
from halver.labelling.importing.plan import LabelPlan, Plan
from halver.labelling.importing.summary import summarise
from halver.labelling.workspace import Workspace
from halver.store.imports import Import, ImportState
from halver.store.projects import Project

Progress = Callable[[float], None]


def import_files(
    workspace: Workspace,
    files: Sequence[OpenedFile],
    project_name: str,
    labels: LabelPlan,
    progress: Progress | None = None,
) -> Import:
    """Import in this process, into a project that is made if it is new."""
    upload = uploads.new([file.plan.name for file in files])
    plan = Plan(files=[file.plan for file in files], labels=labels)
    with uploads.lock_of(workspace, upload.id):  # or a server would take it for an abandoned job
        with workspace.database.write() as session:
            if projects.find(session, project_name):
                project = projects.named(session, project_name)
            else:
                project = projects.create(session, project_name, None)
            uploads.start(session, upload, project, plan)
        return run(workspace, upload.id, files, progress)


def run(
    workspace: Workspace,
    import_id: str,
    files: Sequence[OpenedFile] | None = None,
    progress: Progress | None = None,
) -> Import:
    """Gives the import as it ended: done, or failed for a cause that the user can mend."""
    database = workspace.database
    with uploads.lock_of(workspace, import_id):
        with database.read() as session:
            upload = session.get_one(Import, import_id)
        if upload.state is ImportState.RUNNING and upload.project_id is not None:
            with projects.corpus_lock(workspace, upload.project_id):
                with database.read() as session:
                    project = session.get_one(Project, upload.project_id)
                try:
                    storing.discard_unpublished(database, project)
                    _add(workspace, upload, project, files or _open(workspace, upload), progress)
                except UserError as error:
                    storing.discard_unpublished(database, project)
                    fail(workspace, import_id, str(error))
    uploads.discard(workspace, import_id)
    with database.read() as session:
        return session.get_one(Import, import_id)


def fail(workspace: Workspace, import_id: str, cause: str) -> None:
    unfinished = update(Import).filter_by(id=import_id, state=ImportState.RUNNING)
    with workspace.database.write() as session:
        session.execute(unfinished.values(state=ImportState.FAILED, messages=[cause]))


def _open(workspace: Workspace, upload: Import) -> list[OpenedFile]:
    plans, files = Plan.model_validate(upload.plan).files, []
    for number, plan in enumerate(plans):
        if not (path := uploads.file_of(workspace, upload.id, number)).exists():
            raise UserError(
                "The import was interrupted, and nothing was added. Please start it again."
            )
        with naming(plan.name, len(plans)):
            files.append(OpenedFile(path, plan, open_table(path, plan.name, plan.options)))
    return files


def _add(
    workspace: Workspace,
    upload: Import,
    project: Project,
    given: Sequence[OpenedFile],
    progress: Progress | None,
) -> None:
    database, this_import = workspace.database, update(Import).filter_by(id=upload.id)
    done = this_import.values(state=ImportState.DONE, progress=1)
    label_plan = Plan.model_validate(upload.plan).labels
    with database.read() as session:
        files, passed_over = _new_files(session, project, given)
    if not files:
        with database.write() as session:
            session.execute(done.values(messages=passed_over))
        return

    def report(session: Session, share: float) -> None:
        session.execute(this_import.values(progress=share))
        if progress:
            progress(share)

    found = first_pass(database.read, project, files)
    with database.read() as session:
        existing_labels.check(session, project, label_plan, found)
    storing.store_rows(database, project, files, found, report)
    copies = storing.mark_copies(database, project)
    with database.read() as session:
        offers = repeated_references.find(session, project, files, copies)
    news = sum(offer.position not in copies for offer in offers)
    with database.write() as session:
        published = storing.publish(session, project.id, files, found)
        labels = existing_labels.store(session, published, label_plan, found)
        session.add_all(offers)
        summary = summarise(files, found, len(copies), news)
        session.execute(done.values(messages=[*summary, *labels, *passed_over]))


def _new_files(
    session: Session, project: Project, given: Sequence[OpenedFile]
) -> tuple[list[OpenedFile], list[str]]:
    """The files that the project lacks, and a sentence on each of the others."""
    known = {file.content_hash for file in sources.files(session, project)}
    new, passed_over = [], []
    for file in given:
        if file.content_hash in known:
            passed_over.append(
                f"The project has “{file.plan.name}” already. Nothing was added from it."
            )
        else:
            new.append(file)
            known.add(file.content_hash)
    return new, passed_over
