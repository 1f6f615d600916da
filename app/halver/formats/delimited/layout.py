"""Work out from its first rows how a delimited file is laid out."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from statistics import multimode
from typing import NamedTuple

import clevercsv

from halver.formats.delimited.records import NO_SEPARATOR, Dialect, read_records
from halver.formats.grid.header import (
    find_header,
    find_known_header,
    find_known_single_header,
    find_single_header,
)
from halver.formats.grid.layout import Record, first_records, header_at
from halver.formats.source import Source
from halver.formats.table import is_blank

_CELL_WITH_QUOTE = re.compile(r'(?<![^\t])"[^\t]*+')
_WELL_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')

_SEPARATORS = ",;\t|"
_CELL_END = rf"[{_SEPARATORS}\r\n]"
_QUOTED_CELL = re.compile(rf'(?:^|(?<={_CELL_END})) ?"(?:[^"]++|"")*+(?:"(?={_CELL_END}|\Z)|\Z)')

# Excel's way of naming the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)


class Layout(NamedTuple):
    dialect: Dialect
    header: Record | None
    width: int


def find_layout(source: Source) -> Layout:
    dialect = find_dialect(source)
    records = sample_records(source, dialect)
    if not _has_columns(source, dialect, records):
        if not _is_padded(records):
            dialect = replace(dialect, separator=NO_SEPARATOR)
        return Layout(dialect, _header(source, dialect, one_column=True), 1)
    header = _header(source, dialect)
    if header and _is_spaced(header):
        dialect = replace(dialect, space_after_separator=True)
        header = _header(source, dialect)
    return Layout(dialect, header, len(header.cells) if header else _usual_width(records))


def find_dialect(source: Source) -> Dialect:
    declared = _SEPARATOR_LINE.match(source.head)
    separator = source.options.separator
    if separator is None:
        separator = declared[1] if declared else _find_separator(source.head)
    skipped = 1 if declared else 0
    is_bare = separator == "\t" and _quotes_are_text(islice(source.lines(), skipped, None))
    return Dialect(separator or NO_SEPARATOR, skipped, quotes_are_text=is_bare)


def sample_records(source: Source, dialect: Dialect) -> list[Record]:
    # Not strict: faults are for the full reading to report, once the dialect is settled.
    return first_records(read_records(source, dialect, strict=False))


def _header(source: Source, dialect: Dialect, *, one_column: bool = False) -> Record | None:
    if (line := source.options.header_line) is not None:
        return header_at(line, read_records(source, dialect, strict=False))
    records = sample_records(source, dialect)
    return find_single_header(records) if one_column else find_header(records)


def _has_columns(source: Source, dialect: Dialect, records: list[Record]) -> bool:
    if source.options.separator is not None:
        return any(any(record.cells[1:]) for record in records)
    if source.options.header_line and (header := _header(source, dialect)):
        records = [header, *(record for record in records if record.line > header.line)]
    return _is_table(records, dialect.separator)


def _is_table(records: list[Record], separator: str) -> bool:
    """Whether the separator parts columns, and is not just punctuation in one column of texts."""
    if find_known_header(records):
        return True
    split = [record for record in records if any(record.cells[1:])]
    if not split or find_known_single_header(records):
        return False
    header = find_header(records)
    rows = [record for record in records if not header or record.line >= header.line]
    width = _usual_width(rows)
    alike = sum(len(row.cells) == width for row in rows)
    mostly_split = 2 * sum(len(row.cells) > 1 for row in rows) > len(rows)
    if header and len(header.cells) > 1 and not _is_spaced(header) and header is records[0]:
        return mostly_split
    if separator in ",;" and 2 * sum(row.cells[1].startswith(" ") for row in split) > len(split):
        return header is not None and alike == len(rows) > 1
    return mostly_split and (separator == "\t" or alike >= 0.8 * len(rows))


def _usual_width(records: list[Record]) -> int:
    return max(multimode(len(record.cells) for record in records))


def _is_spaced(header: Record) -> bool:
    """Whether the file was typed with a space after each separator."""
    return len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])


def _is_padded(records: list[Record]) -> bool:
    """Whether a spreadsheet has put empty columns after the only one."""
    rows = records[1:] or records
    return all(len(row.cells) > 1 and not any(row.cells[1:]) for row in rows)


def _find_separator(head: str) -> str:
    """CleverCSV expects short values and long prose misleads it, so it sees only an outline."""
    unquoted = re.sub("[,;] ", "", _QUOTED_CELL.sub("x", head))
    outline = re.sub(rf"[^{_SEPARATORS}\n]+", "x", re.sub(r"[\r\n]+", "\n", unquoted))
    dialect = clevercsv.Detector().detect(outline[:5_000], delimiters=_SEPARATORS)
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _quotes_are_text(lines: Iterable[str]) -> bool:
    """Many programs write tab-separated files without quoting.

    The sign is a quote that encloses no cell, while every line is a whole row as it stands.
    """
    tabs = rows = stray = enclosing = 0
    for line in lines:
        if is_blank(line) or not (tabs or "\t" in line):  # a title may stand above the table
            continue
        tabs = tabs or line.count("\t")
        if not line.rstrip().count("\t") <= tabs <= line.count("\t"):
            return False
        rows += 1
        for cell in _CELL_WITH_QUOTE.findall(line.rstrip("\r\n")) if '"' in line else ():
            if _WELL_QUOTED.fullmatch(cell):
                enclosing += 1
            else:
                stray += 1
    # Where quoting is the rule, a stray quote is a fault to be named.
    return stray > 0 and 2 * enclosing < rows
