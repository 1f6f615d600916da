"""Makes stored files' texts of other columns. It runs as an import, so it goes on after a crash."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from halver.documents import copies, removal, search, sources
from halver.errors import ConflictError, UserError
from halver.formats.columns.choice import ColumnChoice
from halver.formats.columns.guessing import is_title
from halver.formats.columns.text import shown_text
from halver.formats.names import quoted
from halver.importing import storing, uploads
from halver.importing.first_pass import fingerprint
from halver.importing.plan import FilePlan, ImportPlan, TextChange
from halver.projects import blinding, projects, questions
from halver.store import documents, filters, search_index
from halver.store.base import now, random_name
from halver.store.database import Database
from halver.store.documents import Document
from halver.store.imports import Import, ImportState
from halver.store.people import User
from halver.store.projects import Project
from halver.store.sources import SourceFile
from halver.workspace import Workspace

_NO_COLUMNS = ColumnChoice(text=[], id=None)


def begin(
    workspace: Workspace,
    project_id: int,
    user: User | None,
    columns: Sequence[str],
    numbers: Sequence[int] = (),
) -> Import:
    """Queue the change for these files, or without any for all that are not removed."""
    with projects.unchanging(workspace, project_id) as project:
        with workspace.database.read() as session:
            chosen = [sources.numbered(session, project, n) for n in dict.fromkeys(numbers)]
            chosen = chosen or sources.remaining_files(session, project)
            every = questions.of_project(session, project, with_deleted=True)
            hinting = {each.hint_column for each in every}
            change = TextChange(
                columns={
                    f.position: _checked(session, project, f, columns, hinting) for f in chosen
                }
            )
        blinding.check_visible(project, (c for each in change.columns.values() for c in each))
        upload = uploads.new([file.name for file in chosen], user)
        with workspace.database.write() as session:
            removal.lock_without_audit(session, project)
            running = select(Import.id).filter_by(project_id=project_id, state=ImportState.RUNNING)
            if session.scalar(running):
                raise ConflictError("The documents are being changed. Try again when that is done.")
            uploads.start(session, upload, project, ImportPlan(files=[], text_change=change))
    return upload


def unfinished(workspace: Workspace, project: Project) -> list[Import]:
    with workspace.database.read() as session:
        running = [
            u for u in uploads.of_project(session, project) if u.state is ImportState.RUNNING
        ]
    return [upload for upload in running if upload.plan.get("text_change")]


def carry_out(
    database: Database,
    project: Project,
    change: TextChange,
    report: Callable[[Session, float], None],
    finish: Callable[[Session, list[str]], None],
) -> None:
    """Every text is rewritten from its cells, so doing it again does no harm."""
    with database.read() as session:
        files = [f for f in sources.files(session, project) if f.position in change.columns]
    plans = {file.position: _with_text(file, change.columns[file.position]) for file in files}
    size, done, blanks = sum(file.size for file in files), 0, 0
    for file in files:
        for positions in documents.batches(file.rows):
            with database.read() as session:
                found = documents.uploaded(session, project, positions)
            columns, rows = plans[file.position].columns.text, []
            for position, _, cells in found:
                text = shown_text(cells, columns, file.keeps_markup)
                hashed, blanks = fingerprint(cells, text, columns), blanks + (not text)
                key = {"project_id": project.id, "position": position}
                rows.append(key | {"text": text, "fingerprint": hashed})
            for batch in storing.in_batches(rows, database):
                terms, start = [search.index_terms(r["text"]) for r in batch], batch[0]["position"]
                done += len(batch)
                with database.write_bulk() as session:
                    session.execute(update(Document), batch)
                    search_index.remove(session, project.id, start, start + len(batch))
                    search_index.add(session, project.id, start, terms)
                    report(session, done / size)

    with database.read() as session:
        regrouping = copies.regroup(session, project, copies.work_out(session, project))
    lines = [
        f"The text of “{plan.name}” now comes from “{'” and “'.join(plan.columns.text)}”."
        for plan in plans.values()
    ]
    lines.append("Every answer is kept. Check those that were given on the old texts.")
    if blanks:
        lines.append(f"Rows without text: {blanks:,}. Nobody is asked about them.")
    if regrouping.lost_labels:
        lines.append(f"Rows that no longer share a duplicate's label: {regrouping.lost_labels:,}.")
    with database.write() as session:
        regrouping.apply(session, project)
        for position, plan in plans.items():
            session.get_one(SourceFile, (project.id, position)).plan = plan.model_dump()
        stored = session.get_one(Project, project.id)
        stored.corpus_version, stored.texts_changed_at = random_name(), now()
        finish(session, lines)


def _with_text(file: SourceFile, columns: list[str]) -> FilePlan:
    plan = FilePlan.model_validate(file.plan or {"name": file.name, "columns": _NO_COLUMNS})
    return plan.model_copy(update={"columns": replace(plan.columns, text=columns)})


def _checked(
    session: Session,
    project: Project,
    file: SourceFile,
    wanted: Sequence[str],
    hinting: set[str | None],
) -> list[str]:
    """The columns as the file spells them, a title first."""
    own = sources.columns_of(session, project, file)
    spellings = {name.casefold(): name for name in own}
    known = [filters.known_column(name, project.columns) for name in wanted]
    columns = [name if name in own else spellings.get(name.casefold(), name) for name in known]
    columns = sorted(dict.fromkeys(columns), key=lambda name: not is_title(name))
    if not columns:
        raise UserError("Choose at least one column as the text.")
    if hidden := {*known, *columns} & {*hinting, _with_text(file, []).columns.label}:
        raise UserError(
            f"{quoted(str(hidden.pop()))} holds labels or hints, which annotators must not see."
        )
    rows = (
        r for b in documents.batches(file.rows) for r in documents.uploaded(session, project, b)
    )
    if not any(shown_text(cells, columns) for _, _, cells in rows):
        raise UserError(
            f"No row of {quoted(file.name)} has any text in {' or '.join(map(quoted, columns))}."
        )
    return columns
