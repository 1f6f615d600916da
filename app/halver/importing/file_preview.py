"""How a file reads. This needs no database, so that a process for it starts quickly."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pydantic import BaseModel, Field

from halver import dates
from halver.errors import UserError
from halver.formats.columns.choice import ColumnChoice, choose_columns
from halver.formats.columns.text import readable
from halver.formats.options import ReadOptions
from halver.formats.readers import open_table
from halver.formats.references.fields import fields_of, reference_columns
from halver.formats.table import Guess, Row, Table, cell_text, storable
from halver.importing.plan import FilePlan, KnownIds

_ROWS = 5
_COUNTED_ROWS = 20_000
_SAMPLE_CELLS = 20
_CELL_CHARACTERS = 500


class Preview(BaseModel):
    name: str
    options: ReadOptions
    guesses: list[Guess]
    notes: list[str]
    columns: list[str]
    chosen: ColumnChoice
    rows: list[dict[str, str]]
    row_count: int | None = Field(description=f"Null where there are over {_COUNTED_ROWS:,}.")
    open_dates: dict[str, str] = Field(
        description="The columns whose dates could be day-first or month-first, with an example."
    )
    warning: str = Field(default="", description="Says so if the file would add nothing new.")
    problem: str = Field(default="", description="Why the file cannot be read as it is.")
    offered_label: str | None = None
    """The column of another screening tool's decisions."""
    label_counts: dict[str, dict[str, int]] = {}
    """The values of the columns that were asked about."""

    def plan(
        self, text: Sequence[str], id: str | None, label: str | None, known_ids: KnownIds | None
    ) -> FilePlan:
        """Check the user's choice of columns. Without `id`, Halver numbers the rows."""
        if self.problem:
            raise UserError(self.problem)
        rows = [Row(0, {**cells}) for cells in self.rows]
        table = Table(self.columns, [], lambda: iter(rows))
        choice = choose_columns(table, text, id, label, known_ids is not KnownIds.OVERWRITE)
        columns = choice if id else replace(choice, id=None)
        return FilePlan(name=self.name, options=self.options, columns=columns, known_ids=known_ids)


def of_unreadable(name: str, options: ReadOptions, problem: str) -> Preview:
    return Preview(
        name=name,
        options=options,
        problem=problem,
        guesses=[],
        notes=[],
        columns=[],
        chosen=ColumnChoice([], None),
        rows=[],
        row_count=0,
        open_dates={},
    )


def of_file(path: Path, name: str, options: ReadOptions) -> Preview:
    table = open_table(path, name, options)
    first = list(islice(table.rows(), _ROWS))
    row_count, open_dates = _survey(table)
    return Preview(
        row_count=row_count,
        open_dates=open_dates,
        name=name,
        options=options,
        guesses=table.guesses,
        notes=table.notes,
        columns=table.columns,
        offered_label=table.label,
        chosen=choose_columns(table, needs_text=False),
        rows=[_shown_cells(row, table.columns) for row in first],
    )


def _shown_cells(row: Row, columns: Sequence[str]) -> dict[str, str]:
    cells = {column: readable(row.cells.get(column)) for column in columns}
    authors = reference_columns(columns).get("authors", "")
    if isinstance(row.cells.get(authors), list):
        cells[authors] = "; ".join(fields_of(row.cells).authors)
    return {column: storable(text[:_CELL_CHARACTERS]) for column, text in cells.items()}


def _survey(table: Table) -> tuple[int | None, dict[str, str]]:
    """Counts the first rows, and reads on only while a column's dates leave their order open."""
    found: dict[str, dict[dates.Readings, str]] = {column: {} for column in table.columns}
    lead = dict.fromkeys(table.columns, 0)  # of a column's dates over its other cells
    count = 0
    for count, row in enumerate(table.rows(), 1):
        for column, seen in list(found.items()):
            if text := cell_text(row.cells.get(column)).strip():
                seen.setdefault(readings := dates.readings(text), text)
                lead[column] += -1 if readings == dates.NO_DATE else 1
                if lead[column] < -_SAMPLE_CELLS:
                    del found[column]
        if count % _COUNTED_ROWS == 1 and count > 1:
            found = {c: seen for c, seen in found.items() if _is_open(seen)}
            if not found:
                break
    asked = (column for column, seen in found.items() if lead[column] > 0 and _is_open(seen))
    examples = {column: dates.example(found[column].values()) for column in asked}
    return count if count <= _COUNTED_ROWS else None, examples


def _is_open(seen: dict[dates.Readings, str]) -> bool:
    return not dates.settled_order(seen) and bool(dates.example(seen.values()))
