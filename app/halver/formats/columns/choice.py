"""Which columns hold a document's text, id and label."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from halver.errors import UserError
from halver.formats.columns.guessing import guess_id, guess_text
from halver.formats.names import listing, quoted
from halver.formats.table import Table, cell_text
from halver.formats.vocabulary import (
    EXPORT_ID,
    IDS,
    is_known,
    key,
)
from halver.markup import without_markup

_SAMPLE_ROWS = 200
_SAMPLE_CHARS = 2_000
# A word before a space, or one character of a script that has no spaces.
_WORD = re.compile(r"[^\W\d] |[\u0e00-\u0eff\u3040-\u9fff]")
_WORDS_OF_PROSE = 3


@dataclass(frozen=True)
class ColumnChoice:
    text: list[str]
    id: str | None
    label: str | None = None


def choose_columns(
    table: Table,
    text: Sequence[str] = (),
    id: str | None = None,
    label: str | None = None,
    needs_text: bool = True,
) -> ColumnChoice:
    """Resolve the names given, and guess the text and id columns where none is."""
    text_columns = list(dict.fromkeys(_resolve(name, table) for name in text))
    id_column = _resolve(id, table) if id else None
    label_column = _resolve(label, table) if label else None
    if label_column and label_column in text_columns:
        raise UserError(f"The column {quoted(label_column)} cannot be both the text and the label.")

    sample = _sample(table, without={*text_columns, id_column, label_column})
    id_column = id_column or guess_id(sample)
    # Or a text's copy in HTML would be the longer one.
    candidates = {
        column: list(map(without_markup, sample[column]))
        for column in _uploaded(table)
        if column in sample and column != id_column
    }
    text_columns = (
        text_columns or [c for c in table.text if c in candidates] or guess_text(candidates)
    )
    if needs_text and not text_columns:
        raise UserError(
            f"No column seems to hold the text: name it from among {listing(table.columns)}."
        )
    return ColumnChoice(text_columns, id_column, label_column)


def holds_prose(table: Table) -> bool:
    """Whether a column is named as texts are, or has several words to a cell."""
    sample = _sample(table, without=set())
    return any(
        (is_known(column) and key(column) not in IDS)
        or any(len(_WORD.findall(value)) >= _WORDS_OF_PROSE for value in values)
        for column, values in sample.items()
    )


def _resolve(name: str, table: Table) -> str:
    for spelling in (name, name.strip()):
        if spelling in table.columns:
            return spelling
    alike = [column for column in table.columns if column.casefold() == name.strip().casefold()]
    if len(alike) > 1:
        raise UserError(f"{quoted(name)} could be any of the columns {listing(alike)}.")
    if not alike:
        raise UserError(
            f"The file has no column {quoted(name)}: its columns are {listing(table.columns)}."
        )
    return alike[0]


def _sample(table: Table, without: set[str | None]) -> dict[str, list[str]]:
    sample: dict[str, list[str]] = {c: [] for c in table.columns if c not in without}
    for row in islice(table.rows(), _SAMPLE_ROWS):
        for column, values in sample.items():
            values.append(cell_text(row.cells[column])[:_SAMPLE_CHARS].strip())
    return sample


def _uploaded(table: Table) -> list[str]:
    """In an export, what follows the id is Halver's answers and scores."""
    if EXPORT_ID in table.columns[1:]:
        return table.columns[: table.columns.index(EXPORT_ID)]
    return table.columns
