"""Asking the lead about dates that could be day-first or month-first."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from halver import dates
from halver.dates import DateOrder
from halver.documents import sources
from halver.errors import UserError
from halver.projects import projects
from halver.store import documents, filters
from halver.store.columns.column import cell_in
from halver.store.columns.values import values_of
from halver.store.projects import Project
from halver.store.sources import SourceFile
from halver.workspace import Workspace

_SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class DateQuestion:
    file: int
    """Its number."""
    file_name: str
    column: str
    example: str
    order: str | None
    """The lead's answer."""


def listed(session: Session, project: Project) -> list[DateQuestion]:
    """Those that are answered too. A sample of each file finds the columns worth reading whole."""
    files, wanted = sources.remaining_files(session, project), set()
    for file in files:
        spread = file.rows[:: 1 + file.size * len(files) // max(_SAMPLE_ROWS, 50 * len(files))]
        for batch in documents.batches(spread):
            for _, _, cells in documents.uploaded(session, project, batch):
                wanted |= {c for c in project.columns if _needs_order(cell_in(cells, c))}
    return [each for c in project.columns if c in wanted for each in _of(session, project, c)]


def answer(
    workspace: Workspace,
    project_id: int,
    column: str,
    order: DateOrder,
    numbers: Collection[int] = (),
) -> list[DateQuestion]:
    """For these files, or without any for each whose dates leave the order open."""
    with projects.unchanging(workspace, project_id) as project:
        column = filters.known_column(column, project.columns)
        with workspace.database.read() as session:
            asked = [q for q in _of(session, project, column) if q.file in (numbers or [q.file])]
            starts = [sources.numbered(session, project, q.file).position for q in asked]
        if not asked:
            raise UserError(f"“{column}” has no dates there that could be read in two ways.")
        with workspace.database.write() as session:
            for start in starts:
                file = session.get_one(SourceFile, (project_id, start))
                file.date_orders = file.date_orders | {column.casefold(): order.value}
            stored = session.get_one(Project, project_id)
            stored.cells_revision += 1
            stored.copies_revision += 1
    return [replace(each, order=order.value) for each in asked]


def _of(session: Session, project: Project, column: str) -> list[DateQuestion]:
    examples = values_of(session, project, column).open_dates
    remaining = {file.position for file in sources.remaining_files(session, project)}
    return [
        DateQuestion(
            number, f.name, column, examples[f.position], f.date_orders.get(column.casefold())
        )
        for number, f in enumerate(sources.files(session, project), 1)
        if f.position in examples.keys() & remaining
    ]


def _needs_order(cell: object) -> bool:
    return isinstance(cell, str) and len(set(dates.readings(cell))) > 1
