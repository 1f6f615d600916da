"""Runs an import. Safe to repeat at any point, as after a crash."""

from collections.abc import Callable, Sequence
from itertools import count

from sqlalchemy import update
from sqlalchemy.orm import Session

from halver.documents import removal
from halver.documents.review import new_search
from halver.errors import UserError
from halver.formats.readers import open_table
from halver.importing import existing_labels, repeated_references, storing, uploads
from halver.importing.first_pass import FirstPass, first_pass
from halver.importing.opened import OpenedFile, naming
from halver.importing.plan import ImportPlan, LabelPlan
from halver.importing.updating import changed_cells, known_files, own_exports, text_change
from halver.projects import blinding, projects
from halver.store import documents
from halver.store.database import Database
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
                    _carry_out(workspace, upload, project, files, progress)
                except UserError as error:
                    storing.discard_unpublished(database, project)
                    fail(workspace, import_id, str(error))
    with database.read() as session:
        upload = session.get_one(Import, import_id)
    if files or upload.state is ImportState.DONE:  # a failed upload can be tried again
        uploads.discard(workspace, import_id)
    return upload


def fail(workspace: Workspace, import_id: str, cause: str) -> None:
    unfinished = update(Import).filter_by(id=import_id, state=ImportState.RUNNING)
    with workspace.database.write() as session:
        session.execute(unfinished.values(state=ImportState.FAILED, messages=[cause]))


def _open(workspace: Workspace, upload: Import, plan: ImportPlan) -> list[OpenedFile]:
    files: list[OpenedFile] = []
    numbers = (number for number in count() if number not in plan.left_out)
    for number, file in zip(numbers, plan.files, strict=False):
        if not (path := uploads.file_of(workspace, upload.id, number)).exists():
            raise UserError(
                "The import was interrupted, and nothing was added. Please start it again."
            )
        with naming(file.name, len(plan.files)):
            table = open_table(path, file.name, file.options)
        if not files:
            table.notes.extend(uploads.left_out(workspace, upload.id))
        files.append(OpenedFile(path, file, table))
    return files


def _carry_out(
    workspace: Workspace,
    upload: Import,
    project: Project,
    files: Sequence[OpenedFile] | None,
    progress: Progress | None,
) -> None:
    this_import = update(Import).filter_by(id=upload.id)

    def report(session: Session, share: float) -> None:
        session.execute(this_import.values(progress=share))
        if progress:
            progress(share)

    def finish(session: Session, messages: list[str]) -> None:
        session.execute(this_import.values(state=ImportState.DONE, progress=1, messages=messages))

    plan = ImportPlan.model_validate(upload.plan)
    if plan.text_change:
        text_change.carry_out(workspace.database, project, plan.text_change, report, finish)
    else:
        files = files or _open(workspace, upload, plan)
        _add(workspace.database, upload, plan, project, files, report, finish)


def _add(
    database: Database,
    upload: Import,
    plan: ImportPlan,
    project: Project,
    given: Sequence[OpenedFile],
    report: Callable[[Session, float], None],
    finish: Callable[[Session, list[str]], None],
) -> None:
    files, returning, skipped = known_files.sort(database.read, project, given)
    if not files:
        with database.write() as session:
            removal.bring_back(session, project, returning)
            finish(session, skipped)
        return

    blinding.check_visible(project, (c for file in files for c in file.plan.columns.text))
    found = first_pass(database.read, project, files)
    with database.read() as session:
        existing_labels.check(session, project, plan.labels, found)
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
        summary += changed_cells.store(session, published, files)
        summary += existing_labels.store(session, published, plan.labels, found, lead)
        summary += own_exports.unread_labels(session, published, files)
        summary += _still_removed(session, published, files)
        if key := plan.updates_review:
            summary += new_search.begin_with_import(session, published, key, project.document_count)
        removal.bring_back(session, published, returning)
        finish(session, [*summary, *skipped])


def _still_removed(session: Session, project: Project, files: Sequence[OpenedFile]) -> list[str]:
    updated = {row.position for file in files for row in file.known.values()}
    removed = len(updated & documents.removals(session, project).keys()) if updated else 0
    return [f"Updated rows that stay removed: {removed:,}. Data brings them back."] * bool(removed)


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

    for number, kind, outcome in [
        (copies, "Duplicates of an earlier row", "They share its label, and keep their rows."),
        (offers, "References that seem to repeat another", "Merge them on the Data page."),
        (found.blanks, "Rows without text", "They are kept, but nobody is asked about them."),
        (found.lost_ids, "Missing, repeated or unusable ids", "Those rows got an id from Halver."),
    ]:
        if number:
            lines.append(f"{kind}: {number:,}. {outcome}")
    return lines
