"""A file that is ready to be imported."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from halver.errors import UserError
from halver.formats.columns.choice import choose_columns
from halver.formats.columns.text import shown_text
from halver.formats.names import quoted
from halver.formats.options import ReadOptions
from halver.formats.readers import open_table
from halver.formats.table import Cell, Row, Table
from halver.importing import uploads
from halver.importing.plan import FilePlan, KnownIds


class KnownRow(NamedTuple):
    """A row that updates one of the project's documents."""

    position: int
    cells: dict[str, Cell]
    """Only those that change."""
    text_columns: list[str]
    keeps_markup: bool


@dataclass(frozen=True)
class OpenedFile:
    path: Path
    plan: FilePlan
    table: Table
    known: dict[int, KnownRow] = field(default_factory=dict)
    """By the row's number in the table, from 0."""
    renamed: dict[str, str] | None = None
    """The columns to store, with their names in the project. None stores all as they are."""
    adds_rows: bool = True
    """False where the project has the file already, so that only its labels are taken."""

    @property
    def stored_columns(self) -> list[str]:
        return self.table.columns if self.renamed is None else list(self.renamed.values())

    def stored_cells(self, row: Row) -> dict[str, Cell]:
        if self.renamed is None:
            return row.cells
        return {name: row.cells[column] for column, name in self.renamed.items()}

    def text_of(self, row: Row) -> str:
        return shown_text(row.cells, self.plan.columns.text, self.plan.options.keeps_markup)

    def new_rows(self) -> Iterator[Row]:
        numbered = enumerate(self.table.rows() if self.adds_rows else ())
        return (row for index, row in numbered if index not in self.known)

    @cached_property
    def content_hash(self) -> str:
        """Each sheet of a workbook, and each way to split a text, counts as a file of its own."""
        split = self.plan.options.split
        is_usual = split in (None, "file" if self.table.format == "zip" else "line")
        if self.table.content_hash and is_usual:
            return self.table.content_hash
        with self.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
        for guess in self.table.guesses:
            if guess.option == "sheet" or (guess.option == "split" and not is_usual):
                digest.update(guess.value.encode(errors="replace"))
        return digest.hexdigest()


def open_file(
    path: Path,
    options: ReadOptions,
    text: Sequence[str] = (),
    id: str | None = None,
    label: str | None = None,
    known_ids: KnownIds | None = None,
    name: str = "",
) -> OpenedFile:
    """The text and id columns are guessed where none is named."""
    table, name = open_table(path, name or path.name, options), uploads.readable(name or path.name)
    columns = choose_columns(table, text, id, label, needs_text=known_ids is not KnownIds.OVERWRITE)
    plan = FilePlan(name=name, columns=columns, options=options, known_ids=known_ids)
    return OpenedFile(path, plan, table)


@contextmanager
def naming(file_name: str, file_count: int) -> Iterator[None]:
    """Say which of several files a fault is in."""
    try:
        yield
    except UserError as error:
        if file_count == 1:
            raise
        raise UserError(f"In {quoted(file_name)}: {error}") from error
