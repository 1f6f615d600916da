"""How a file reads. This needs no database, so that a process for it starts quickly."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from pydantic import BaseModel

from halver.formats.columns import ColumnChoice, choose_columns
from halver.formats.options import ReadOptions
from halver.formats.readers import open_table
from halver.formats.table import Guess, Row, Table, cell_text, storable
from halver.importing.plan import FilePlan, KnownIds

_ROWS = 5
_CELL_CHARACTERS = 500


class Preview(BaseModel):
    name: str
    options: ReadOptions
    guesses: list[Guess]
    notes: list[str]
    columns: list[str]
    chosen: ColumnChoice
    rows: list[dict[str, str]]
    label_counts: dict[str, dict[str, int]] = {}
    """The values of the columns that were asked about."""

    def plan(
        self, text: Sequence[str], id: str | None, label: str | None, known_ids: KnownIds | None
    ) -> FilePlan:
        """Check the user's choice of columns. Without `id`, Halver numbers the rows."""
        rows = [Row(0, {**cells}) for cells in self.rows]
        table = Table(self.columns, [], lambda: iter(rows))
        choice = choose_columns(table, text, id, label, known_ids is not KnownIds.OVERWRITE)
        columns = choice if id else replace(choice, id=None)
        return FilePlan(name=self.name, options=self.options, columns=columns, known_ids=known_ids)


def of_file(path: Path, name: str, options: ReadOptions) -> Preview:
    table = open_table(path, name, options)
    return Preview(
        name=name,
        options=options,
        guesses=table.guesses,
        notes=table.notes,
        columns=table.columns,
        chosen=choose_columns(table),
        rows=[
            {c: storable(cell_text(row.cells.get(c))[:_CELL_CHARACTERS]) for c in table.columns}
            for row in islice(table.rows(), _ROWS)
        ],
    )
