"""Write an Excel workbook in which every value keeps its type, and none is a formula."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from halver.errors import UserError
from halver.formats.table import LONE_SURROGATE, Cell, ExportTable, cell_text
from halver.formats.workbook import long_texts
from halver.formats.workbook.exact_sheet import ExactSheet
from halver.formats.workbook.values import KEPT_DIGITS, ValueText, as_value

MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384

_COLUMN_WIDTH = 20  # in a narrower column, Excel shows a date as ####


def xlsx_pieces(table: ExportTable) -> Iterator[bytes]:
    if len(table.columns) > MAX_SHEET_COLUMNS:
        raise _too_large(f"{MAX_SHEET_COLUMNS:,} columns")
    with TemporaryDirectory() as folder:
        path = Path(folder, "export.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(path, options | {"remove_timezone": True}) as book:
            sheets = _Sheets(book, len(table.columns))
            for number, row in enumerate(chain([table.columns], table.rows)):
                if number == MAX_SHEET_ROWS:
                    raise _too_large(f"{MAX_SHEET_ROWS:,} rows")
                for position, value in enumerate(row):
                    sheets.write(number, position, value)
        with path.open("rb") as file:
            yield from iter(lambda: file.read(64 * 1024), b"")


def _too_large(limit: str) -> UserError:
    return UserError(f"An Excel sheet holds only {limit}: export CSV or JSON Lines instead.")


class _Sheets:
    def __init__(self, book: Any, width: int) -> None:
        self._add_sheet = partial(book.add_worksheet, worksheet_class=ExactSheet)
        self._style = cache(lambda code: book.add_format({"num_format": code}))
        self._documents = self._add_sheet("Documents")
        self._documents.freeze_panes(1, 0)
        self._documents.set_column(0, width - 1, _COLUMN_WIDTH)
        self._rests: Any = None
        self._rest_count = 0

    def write(self, row: int, column: int, cell: Cell) -> None:
        if isinstance(cell, ValueText) and not isinstance(value := as_value(cell), str):
            self._documents.write(row, column, value, self._style(cell.number_format))
        elif isinstance(cell, int | float | Decimal) and abs(cell) < 10**KEPT_DIGITS:
            self._documents.write(row, column, cell)
        elif text := LONE_SURROGATE.sub("\ufffd", cell_text(cell)):
            if long_texts.needs_parts(text):
                text = self._continue_elsewhere(row, column, text)
            _write_text(self._documents, row, column, text)

    def _continue_elsewhere(self, row: int, column: int, text: str) -> str:
        if self._rests is None:
            self._rests = self._add_sheet(long_texts.SHEET)
            self._rests.write_row(0, 0, long_texts.HEADER)
        self._rest_count += 1
        first, rest = long_texts.split(text, self._rest_count + 1)
        for position, part in enumerate([xl_rowcol_to_cell(row, column), *rest]):
            _write_text(self._rests, self._rest_count, position, part)
        return first


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if sheet.write_string(row, column, text):
        raise _too_large(f"{MAX_SHEET_ROWS:,} long texts")
