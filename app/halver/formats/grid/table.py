"""Turn rows of cells into a table with named columns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from halver.formats.formulas import restore
from halver.formats.grid.header import is_surely_header
from halver.formats.grid.layout import Grid, Record
from halver.formats.grid.row_checks import body_records, check_rows
from halver.formats.grid.subheaders import find_subheaders
from halver.formats.names import quoted, renaming_notes, tidy_name, unique_names
from halver.formats.table import Guess, Row, Table, is_blank
from halver.formats.vocabulary import EXPORT_ID

_HEADER_CHOICES = 10


def table_of(grid: Grid) -> Table:
    if grid.header:
        grid = replace(grid, subheaders=find_subheaders(grid.header, _first_rows(grid)))
    checked = check_rows(grid)
    header = grid.header.cells if grid.header else []
    is_csv_export = grid.separator is not None and EXPORT_ID in map(tidy_name, header)

    def values(cells: list[str]) -> list[str]:
        picked = [cells[n] if n < len(cells) else "" for n in checked.positions]
        return list(map(restore, picked)) if is_csv_export else picked

    names = values(header)
    columns = unique_names(names)

    def rows() -> Iterator[Row]:
        for line, cells in body_records(grid):
            yield Row(line, dict(zip(columns, values(cells), strict=True)))

    first = list(islice(grid.records(), _HEADER_CHOICES))
    renamed = renaming_notes(names, columns) if grid.header else []
    notes = _header_notes(grid, first[0]) + _subheader_notes(grid) + renamed
    notes += checked.warnings.notes()
    return Table(columns, notes, rows, [_header_guess(grid.header, first)])


def _first_rows(grid: Grid) -> list[Record]:
    return list(islice(body_records(grid), _HEADER_CHOICES))


def _header_notes(grid: Grid, first: Record) -> list[str]:
    start = quoted(next(cell for cell in first.cells if not is_blank(cell)))
    if grid.header is None:
        missing = "No header or columns were" if grid.width == 1 else "No header was"
        return [f"{missing} found, so line {first.line} is the first document: {start}."]
    if first.line < grid.header.line:
        return [
            f"The header is on line {grid.header.line}, and what is above it was skipped as "
            f"a title: {start}."
        ]
    if not grid.subheaders and not is_surely_header(grid.header, _first_rows(grid)):
        return [
            f"Line {first.line} was taken as the header: {start}. "
            "If it is a document, say that the file has no header."
        ]
    return []


def _subheader_notes(grid: Grid) -> list[str]:
    lines = (record.line for record in grid.subheaders)
    return [f"Line {line} describes the survey's columns and was skipped." for line in lines]


def _header_guess(header: Record | None, first: list[Record]) -> Guess:
    choices = {"0": "No header"}
    for line, cells in [*first, header] if header else first:
        shown = ", ".join(cell[:60] for cell in cells if not is_blank(cell))
        choices[str(line)] = f"Line {line}: {quoted(shown)}"
    return Guess("header_line", "Header", str(header.line if header else 0), [*choices.items()])
