"""Runs an import. Safe to repeat at any point, as after a crash."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlalchemy import update
from sqlalchemy.orm import Session

from halver.documents import sources
from halver.errors import UserError
from halver.formats.readers import open_table
from halver.importing import (
    existing_labels,
    known_rows,
    own_exports,
    repeated_references,
    storing,
    updates,
    uploads,
)
from halver.importing.first_pass import FirstPass, first_pass
from halver.importing.opened import OpenedFile, naming
from halver.importing.plan import ImportPlan, LabelPlan
from halver.projects import projects
from halver.store.imports import Import, ImportState
from halver.store.people import User
from halver.store.projects import Project
from halver.workspace import Workspace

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
    plan = ImportPlan(files=[file.plan for file in files], labels=labels)
    with uploads.lock_of(workspace, upload.id):  # or a server would take it for an abandoned job
        with workspace.database.write() as session:
            if projects.find(session, project_name):
                project = projects.named(session, project_name)
            else:
                project = projects.create(session, project_name, None)
            plan = existing_labels.with_question(session, project, plan)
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
    plans, files = ImportPlan.model_validate(upload.plan).files, []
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
    label_plan = ImportPlan.model_validate(upload.plan).labels
    files, skipped = _changing_files(database.read, project, given)
    if not files:
        with database.write() as session:
            session.execute(done.values(messages=skipped))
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
    new_offers = sum(offer.position not in copies for offer in offers)
    with database.write() as session:
        published = storing.publish(session, project.id, files, found)
        session.add_all(offers)
        lead = session.get(User, upload.user_id) if upload.user_id else None
        summary = _summary(files, found, len(copies), new_offers)
        summary += updates.store(session, published, files)
        summary += existing_labels.store(session, published, label_plan, found, lead)
        summary += own_exports.unread_labels(session, published, files)
        session.execute(done.values(messages=[*summary, *skipped]))


def _changing_files(
    read: Callable[[], Session], project: Project, given: Sequence[OpenedFile]
) -> tuple[list[OpenedFile], list[str]]:
    """The files that may add or change something, and a sentence on each of the others."""
    with read() as session:
        had = {file.content_hash for file in sources.files(session, project)}
    files: dict[str, OpenedFile] = {}
    skipped = []
    for file in given:
        key, is_new = file.content_hash, file.content_hash not in had
        if is_new or file.plan.columns.label:
            with naming(file.plan.name, len(given)):
                file = known_rows.match(read, project, replace(file, adds_rows=is_new))
        if key not in files and (is_new or file.known):
            files[key] = file
        else:
            skipped.append(
                f"The project has “{file.plan.name}” already. Nothing was added from it."
            )
    return list(files.values()), skipped


def _summary(files: Sequence[OpenedFile], found: FirstPass, copies: int, offers: int) -> list[str]:
    lines = []
    for file, size in zip(files, found.sizes, strict=True):
        source = f" from “{file.plan.name}”" if len(files) > 1 else ""
        columns = " and ".join(f"“{column}”" for column in file.plan.columns.text)
        plural = "" if size == 1 else "s"
        if size:
            lines.append(f"Added {size:,} document{plural}{source}, with the text from {columns}.")
        if file.known:
            lines.append(
                f"Rows{source} that the project has already: {len(file.known):,}. "
                "They update their documents, and were not added again."
            )
        lines += file.table.notes

    for count, kind, outcome in [
        (copies, "Copies of an earlier row", "They share its label, and keep their rows."),
        (offers, "References that seem to repeat another", "Merge them on the Data page."),
        (found.blanks, "Rows without text", "They are kept, but nobody is asked about them."),
        (found.lost_ids, "Missing, repeated or unusable ids", "Those rows got an id from Halver."),
    ]:
        if count:
            lines.append(f"{kind}: {count:,}. {outcome}")
    return lines
