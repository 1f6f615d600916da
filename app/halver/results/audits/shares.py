"""Each class's share of the rows, by the values of a column."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from halver.errors import UserError
from halver.formats.table import Cell, ExportTable, cell_text
from halver.learning.arrays import Rows
from halver.learning.estimates.audit import groups
from halver.results.audits import population
from halver.results.audits.findings import Estimate
from halver.results.export.files import Export, table_file
from halver.store import documents, filters
from halver.store.classes import YES
from halver.store.columns.column import ColumnValues, cell_in, plain
from halver.store.columns.dates import days_of
from halver.store.columns.values import values_of
from halver.store.projects import Project, Question
from halver.workspace import Workspace

MOST_GROUPS = 120
_ROWS_PEEKED_AT = 500
_FEW_VALUES = 20

Period = Literal["month", "year"]


class GroupShares(BaseModel):
    group: str | None = Field(
        description=f"Empty for empty cells. Null for all values past the {MOST_GROUPS} commonest."
    )
    rows: int
    classes: dict[str, Estimate]


@dataclass(frozen=True)
class Shares:
    column: str
    per: Period | None
    groups: list[GroupShares]
    """Periods in their order, and other values by size. Empty cells and the rest come last."""
    left_out: int


def by_column(
    workspace: Workspace, question: Question, number: int, column: str, per: Period | None = None
) -> Shares:
    column, classes = filters.known_column(column, question.project.columns), question.classes
    audited = population.of_audit(workspace, question, number)
    with workspace.database.read() as session:
        values = values_of(session, question.project, column)
    if per and not values.holds_dates:
        raise UserError(f"The column “{column}” holds no dates, so it has no {per}s.")
    if not len(audited.positions):
        return Shares(column, per, [], audited.left_out)
    names, members = _grouped(values, audited.positions, per)
    estimated = groups.shares(members, audited.verdicts, audited.seen, len(classes))
    found = [
        GroupShares(
            group=name,
            rows=rows,
            classes={
                classes.exported(value): Estimate.of(share)
                for value, share in zip(classes.names, line, strict=True)
                if value == YES or not classes.are_two
            },
        )
        for name, rows, line in zip(names, np.bincount(members).tolist(), estimated, strict=True)
    ]
    return Shares(column, per, found, audited.left_out)


def export(question: Question, shares: Shares, file_format: str) -> Export:
    """A line for each group and class."""
    rows: list[list[Cell]] = [
        [
            "(all other values)" if group.group is None else group.group,
            group.rows,
            question.class_names[0] if question.classes.are_two else name,
            *(each and round(each, 4) for each in (share.value, share.low, share.high)),
        ]
        for group in shares.groups
        for name, share in group.classes.items()
    ]
    table = ExportTable(["group", "rows", "class", "share", "low", "high"], rows, ["group"])
    name = f"{question.project.name}-{question.key}-by-{shares.per or shares.column}"
    return table_file(name, file_format, table)


def main_class(question: Question, shares: Shares | None) -> str:
    """The value of the yes, or of the largest of many classes."""
    classes, found = question.classes, shares.groups if shares else []

    def size(value: str) -> float:
        return sum(each.rows * (each.classes[classes.exported(value)].value or 0) for each in found)

    return YES if classes.are_two else max(classes.names, key=size)


def likely_column(workspace: Workspace, project: Project) -> str | None:
    """The first that looks like dates or like a few groups, by rows from all over the project."""
    step = 1 + project.document_count // _ROWS_PEEKED_AT
    with workspace.database.read() as session:
        rows = documents.uploaded(session, project, range(0, project.document_count, step))
    for column in project.columns:
        texts = list({plain(cell_in(cells, column)) for _, _, cells in rows} - {""})
        are_dates = 2 * np.isnat(days_of(texts)).sum() < len(texts)
        if are_dates or 1 < len(texts) <= min(_FEW_VALUES, len(rows) // 2):
            return column
    return None


def usual_period(workspace: Workspace, project: Project, column: str) -> Period | None:
    """None unless the column holds dates."""
    with workspace.database.read() as session:
        values = values_of(session, project, filters.known_column(column, project.columns))
    if not values.holds_dates:
        return None
    return "month" if len(np.unique(values.days.astype("M8[M]"))) <= MOST_GROUPS // 3 else "year"


def _grouped(
    values: ColumnValues, positions: Rows, per: Period | None
) -> tuple[list[str | None], Rows]:
    """The groups' names, and each row's group. Spellings that filters take as equal are one."""
    keys = values.texts
    if per:
        periods = np.datetime_as_string(values.days, "M" if per == "month" else "Y")
        keys = np.where(np.isnat(values.days), "", periods).tolist()
    first: dict[str, int] = {}
    of_cell = np.array([first.setdefault(key, cell) for cell, key in enumerate(keys)])
    of_row = of_cell[values.codes[positions]]
    sizes = np.bincount(of_row)
    largest = np.argsort(-sizes, kind="stable")[: min(MOST_GROUPS, np.count_nonzero(sizes))]
    kept = sorted(largest.tolist(), key=lambda cell: (not keys[cell], keys[cell] if per else ""))
    places = np.full(len(keys), len(kept))
    places[kept] = np.arange(len(kept))
    names = [keys[cell] if per else cell_text(values.cells[cell]).strip() for cell in kept]
    rest = [None] if np.count_nonzero(sizes) > len(kept) else []
    return [*names, *rest], places[of_row]
