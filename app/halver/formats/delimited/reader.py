"""Read CSV, with any usual separator."""

from dataclasses import replace
from functools import partial

from halver.formats.delimited.layout import find_layout
from halver.formats.delimited.records import NO_SEPARATOR, read_records
from halver.formats.grid.layout import Grid
from halver.formats.grid.table import table_of
from halver.formats.options import SEPARATORS
from halver.formats.source import Source
from halver.formats.table import Guess, Table

_BARE_QUOTES = "Not all quotes in the file enclose a cell, so each was kept as part of its text."
_WORDS = {
    "comma": "Comma",
    "semicolon": "Semicolon",
    "tab": "Tab",
    "bar": "Vertical bar",
    "none": "None: there is one column",
}


def open_csv(source: Source) -> Table:
    dialect, header, width = find_layout(source)
    records = partial(read_records, source, dialect)
    table = table_of(Grid(records, header, width, dialect.separator, dialect.space_after_separator))
    notes = [_BARE_QUOTES, *table.notes] if dialect.quotes_are_text else table.notes
    guesses = [_separator_guess(dialect.separator), *table.guesses]
    return replace(table, notes=notes, guesses=guesses)


def _separator_guess(separator: str) -> Guess:
    names = {mark or NO_SEPARATOR: name for name, mark in SEPARATORS.items()}
    name = names.get(separator, separator)
    return Guess("separator", "Separator", name, list(({name: name} | _WORDS).items()))
