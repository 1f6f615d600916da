"""Read one sheet of an Excel or OpenDocument workbook."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from python_calamine import CalamineSheet

from halver.errors import UserError
from halver.formats.grid.header import find_header, find_known_header, find_single_header
from halver.formats.grid.layout import Grid, Record, first_records, header_at
from halver.formats.grid.table import table_of
from halver.formats.limits import check_cell_length, check_column_count
from halver.formats.names import listing, quoted
from halver.formats.packing import is_zip, open_zip
from halver.formats.signatures import OLD_OFFICE
from halver.formats.source import Source
from halver.formats.table import Guess, Table, is_blank
from halver.formats.workbook import long_texts
from halver.formats.workbook.loading import filled_rows, load_sheets
from halver.formats.workbook.number_formats import SheetFormats, read_formats
from halver.formats.workbook.values import KEPT_DIGITS, as_text, may_be_rounded


def is_workbook(source: Source) -> bool:
    if not is_zip(source):
        return source.starts_with(OLD_OFFICE)
    with open_zip(source) as archive:
        names = archive.namelist()
        if "mimetype" in names:
            with archive.open("mimetype") as file:
                return b"opendocument.spreadsheet" in file.read(100)
    return "xl/workbook.xml" in names or "xl/workbook.bin" in names


def open_workbook(source: Source) -> Table:
    sheets = load_sheets(source)
    rests = _take_long_texts(sheets)
    sheets = {name: sheet for name, sheet in sheets.items() if any(_records(sheet, {}, {}))}
    name = _choose(sheets, source.options.sheet)
    records = partial(_records, sheets[name], rests, read_formats(source, name))
    sample = first_records(records())
    if source.options.header_line is not None:
        header = header_at(source.options.header_line, records())
    else:
        header = _find_header(sample)
    table = table_of(Grid(records, header, len(sample[0].cells)))
    notes = table.notes + _rounding_notes(sheets[name])
    if others := [other for other in sheets if other != name]:
        notes.insert(0, f"The sheet {quoted(name)} was read, and not {listing(others, 5)}.")
    guess = Guess("sheet", "Sheet", name, [(choice, choice) for choice in sheets])
    return replace(table, notes=notes, guesses=[guess, *table.guesses])


def _take_long_texts(sheets: dict[str, CalamineSheet]) -> dict[int, str]:
    """The rest of each text that an export had to continue, by its row."""
    sheet = sheets.get(long_texts.SHEET)
    if sheet is None or next(sheet.iter_rows())[:2] != long_texts.HEADER:
        return {}
    del sheets[long_texts.SHEET]
    return {n: "".join(map(as_text, row[1:])) for n, row in enumerate(sheet.iter_rows(), 1)}


def _choose(sheets: Mapping[str, CalamineSheet], wanted: str | None) -> str:
    """The sheet named, or the first with usual column names, or else the largest."""
    if not sheets:
        raise UserError("The workbook is empty.")
    if wanted is not None:
        alike = [name for name in sheets if name.casefold() == wanted.casefold()]
        if not alike:
            raise UserError(
                f"The workbook has no sheet {quoted(wanted)} with values: "
                f"choose from {listing(list(sheets))}."
            )
        return alike[0]
    # How many cells each row has filled, since a stray cell makes a sheet seem huge.
    filled = {
        name: [len(values) - values.count("") for _, values in filled_rows(sheet)]
        for name, sheet in sheets.items()
    }
    longest = max(sheets, key=lambda name: sum(filled[name]))
    for name, sheet in sheets.items():
        # A codebook has usual names too, but few rows.
        is_sizeable = 10 * len(filled[name]) >= len(filled[longest])
        if is_sizeable and find_known_header(first_records(_records(sheet, {}, {}))):
            return name
    return longest


def _find_header(records: list[Record]) -> Record | None:
    used = {n for record in records for n, cell in enumerate(record.cells) if not is_blank(cell)}
    if len(used) > 1:
        return find_header(records)
    (column,) = used
    found = find_single_header([Record(line, [cells[column]]) for line, cells in records])
    return found and header_at(found.line, records)


def _records(
    sheet: CalamineSheet, rests: Mapping[int, str], formats: SheetFormats
) -> Iterator[Record]:
    _, first_column = sheet.start or (0, 0)
    for line, values in filled_rows(sheet):
        codes = formats.get(line, {})
        cells = [as_text(value, codes.get(n)) for n, value in enumerate(values, first_column)]
        if rests:
            cells = [long_texts.joined(cell, rests) for cell in cells]
        if not all(map(is_blank, cells)):
            check_column_count(len(cells), line)
            check_cell_length(max(map(len, cells)), f"Line {line}")
            yield Record(line, cells)


def _rounding_notes(sheet: CalamineSheet) -> list[str]:
    for line, values in filled_rows(sheet):
        for value in filter(may_be_rounded, values):
            return [
                f"Line {line} has the number {as_text(value)}, but a spreadsheet keeps only "
                f"{KEPT_DIGITS} digits; if it is an id, make its column text and fill it again."
            ]
    return []
