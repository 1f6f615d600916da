"""Split a delimited file into records, refusing where a quote would swallow rows."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from halver.errors import UserError
from halver.formats.grid.layout import Record
from halver.formats.limits import MAX_CELL_CHARS, check_column_count
from halver.formats.source import Source
from halver.formats.table import is_blank

# Decoded text never holds a lone surrogate, so with this separator every record is one cell.
NO_SEPARATOR = "\ud800"

csv.field_size_limit(MAX_CELL_CHARS)


@dataclass(frozen=True)
class Dialect:
    separator: str
    skipped_lines: int = 0
    space_after_separator: bool = False
    quotes_are_text: bool = False


def read_records(source: Source, dialect: Dialect, *, strict: bool = True) -> Iterator[Record]:
    """The records that hold anything, each with the line on which it starts."""
    record_lines: list[str] = []

    def lines() -> Iterator[str]:
        for text in islice(source.lines(), dialect.skipped_lines, None):
            record_lines.append(text)
            yield text

    reader = csv.reader(
        lines(),
        delimiter=dialect.separator,
        skipinitialspace=dialect.space_after_separator,
        quoting=csv.QUOTE_NONE if dialect.quotes_are_text else csv.QUOTE_MINIMAL,
        strict=strict,
    )
    line = dialect.skipped_lines + 1
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = _as_typed(record_lines, dialect, line, str(error))
        check_column_count(len(cells), line)
        if not all(map(is_blank, cells)):
            yield Record(line, cells)
        line += len(record_lines)
        record_lines.clear()


def _as_typed(lines: list[str], dialect: Dialect, line: int, problem: str) -> list[str]:
    """Keep the quotes of a line such as `7,"Great" service`, and refuse every other fault."""
    if "field limit" in problem:
        raise UserError(
            f"Line {line} has a quote that is never closed, or a cell longer than the limit of "
            f"{MAX_CELL_CHARS:,} characters."
        )
    if still_open := lines if "end of data" in problem else lines[:-1]:
        opened = line + _lines_before_open_quote(still_open, dialect)
        raise UserError(
            f"Line {opened} opens a quote that is not closed at the end of its cell: "
            'close or remove it, and write any quote inside the cell twice ("").'
        )
    cells = lines[0].rstrip("\r\n").split(dialect.separator)
    if any(_may_be_quoted(cell.strip()) for cell in cells):
        raise UserError(
            f"Line {line} has text after the quote that closes a cell: "
            'remove it, or write any quote inside the cell twice ("").'
        )
    return cells


def _may_be_quoted(cell: str) -> bool:
    return cell.startswith('"') and (cell.endswith('"') or cell.count('"') % 2 == 1)


def _lines_before_open_quote(lines: list[str], dialect: Dialect) -> int:
    """Earlier cells of the record may span lines, so the open one need not be on its first."""
    cells = next(csv.reader(lines, delimiter=dialect.separator))
    closed = ",".join(cells[:-1])
    return closed.count("\n") + closed.count("\r") - closed.count("\r\n")
