"""Find the row that names the columns, if there is one."""

import re
from collections.abc import Sequence
from statistics import median

from halver.formats.grid.layout import Record
from halver.formats.grid.subheaders import find_subheaders
from halver.formats.labels import are_opposites
from halver.formats.names import tidy_name
from halver.formats.table import is_blank
from halver.formats.vocabulary import EXPORT_ID, is_known

MOST_TITLE_LINES = 20
# Survey tools name a column by its whole question.
_LONGEST_NAME = 300
# A longer table nearly always has a header, and a shorter one is often typed without.
_FEW_ROWS = 10
# A number, a date or a code such as d0017.
_CODE = re.compile(r"[A-Za-z]{0,10}[\W_]*\d[\d\W_TZ]*|[\da-f-]{16,}")


def find_header(records: Sequence[Record]) -> Record | None:
    """The header among a file's first records. Whatever is above it is a title."""
    return find_known_header(records) or _header_below_gap(records) or _unknown_header(records)


def find_known_header(records: Sequence[Record]) -> Record | None:
    """A survey tool's header, or one of several columns of which one has a usual name."""
    if header := _survey_header(records):
        return header
    widest_above = 0
    for position, record in enumerate(records[:MOST_TITLE_LINES]):
        names = _filled(record)
        if len(record.cells) > 1 and are_usual_names(record.cells):
            # A row of data can hold the word "text" too, but is no wider than those above it.
            stands_out = len(names) > widest_above or sum(map(is_known, names)) > 1
            above, below = records[:position], records[position + 1 :]
            if stands_out and not _is_title(record, below) and not _is_row(record, above, below):
                return record
        widest_above = max(widest_above, len(names))
    return None


def are_usual_names(cells: Sequence[str]) -> bool:
    """Whether the cells have a usual column name among them, and are not pieces of a sentence."""
    names = [tidy_name(cell) for cell in cells if not is_blank(cell)]
    known = sum(map(is_known, names))
    if EXPORT_ID in names:
        return True
    if sum(cell.startswith(" ") for cell in cells[1:]) * 2 >= len(cells):
        return 2 * known >= len(names) > 0 and all(map(_is_name, names))
    return known > 1 or (known == 1 and not _is_number(names[0]))


def find_known_single_header(records: Sequence[Record]) -> Record | None:
    """The header of a one-column file, where it has a usual name."""
    for position, record in enumerate(records[:MOST_TITLE_LINES]):
        names = _filled(record)
        if len(names) == 1 and is_known(names[0]):
            # Only an empty line or a comment mark tells a title from the first texts.
            above = records[:position]
            set_apart = 0 < position < 5 and record.line > above[-1].line + 1
            if set_apart or all(row.cells[0].startswith("#") for row in above):
                return record
    return None


def find_single_header(records: Sequence[Record]) -> Record | None:
    """The header of a one-column file. In doubt there is none, so that no text is lost."""
    name, *texts = (record.cells[0].strip() for record in records)
    stands_out = texts and 2 * len(name) < median(map(len, texts))
    unusual = records[0] if stands_out and _is_name(name, most_words=2) else None
    return find_known_single_header(records) or unusual


def heads_numbers(header: Record, below: Sequence[Record]) -> bool:
    """Whether one of the names stands over a column of numbers, dates or codes."""
    columns = zip(header.cells, *(row.cells for row in below), strict=False)
    return any(
        values and _is_name(name) and not _is_code(name) and all(map(_is_code, values))
        for name, *values in columns
    )


def is_surely_header(header: Record, below: Sequence[Record]) -> bool:
    """Whether it has usual names or stands over numbers. Short cells alone prove nothing."""
    only_above = _usual_names(header) - _values(below)
    return bool(only_above) or heads_numbers(header, below)


def _survey_header(records: Sequence[Record]) -> Record | None:
    """The rows under it would pass for headers too, or make its names look like values."""
    for position, record in enumerate(records[:MOST_TITLE_LINES]):
        below = records[position + 1 :]
        if find_subheaders(record, below) and not _is_title(record, below):
            return record
    return None


def _is_row(record: Record, above: Sequence[Record], below: Sequence[Record]) -> bool:
    """Whether its usual names are only values, as `comment` or `review` is among categories."""
    if not _has_prose(record) or EXPORT_ID in _filled(record) or heads_numbers(record, below):
        return False
    # Files joined end to end repeat their titles and their header.
    repeats = [_filled(row) for row in (*above, record)]
    rest = [row for row in below if _filled(row) not in repeats]
    values, known = _values(rest), _usual_names(record)
    if known and known <= values:
        return True
    rows = (row for row in above if len(row.cells) == len(record.cells) and len(_filled(row)) > 1)
    return any(_has_prose(row) and values.intersection(enumerate(row.cells)) for row in rows)


def _usual_names(record: Record) -> set[tuple[int, str]]:
    return {(n, cell) for n, cell in enumerate(record.cells) if is_known(tidy_name(cell))}


def _values(rows: Sequence[Record]) -> set[tuple[int, str]]:
    return {(n, cell) for row in rows for n, cell in enumerate(row.cells) if not is_blank(cell)}


def _has_prose(record: Record) -> bool:
    return any(c.endswith("?") or not (_is_name(c) or _is_code(c)) for c in _filled(record))


def _header_below_gap(records: Sequence[Record]) -> Record | None:
    """Details such as `Exported by,Ann` are narrower than the table, and set apart from it."""
    for position, record in enumerate(records[1:MOST_TITLE_LINES], 1):
        above, below, names = records[:position], records[position + 1 :], _filled(record)
        set_apart = record.line > above[-1].line + 1
        if set_apart and below and all(len(_filled(row)) < len(names) for row in above):
            # A header with an empty name is narrower than its rows too.
            return record if all(map(_is_name, names)) and heads_numbers(record, below) else None
    return None


def _unknown_header(records: Sequence[Record]) -> Record | None:
    for position, record in enumerate(records[:MOST_TITLE_LINES]):
        below = records[position + 1 :]
        if not _is_title(record, below):
            return record if _heads(record, below) else None
    return None


def _is_title(record: Record, below: Sequence[Record]) -> bool:
    """A title is narrower than the table, or one cell at its left that a spreadsheet padded."""
    if not below:
        return False
    if len(_filled(record)) == 1 and median(len(_filled(row)) for row in below) > 1:
        return _first_filled(record) <= min(map(_first_filled, below))
    set_apart = below[0].line > record.line + 1
    return set_apart and all(len(record.cells) < len(_filled(row)) for row in below[:2])


def _heads(record: Record, below: Sequence[Record]) -> bool:
    """Whether the record differs from those below it as names differ from values."""
    votes = 0
    for position, cell in enumerate(record.cells):
        name = cell.strip()
        values = [row.cells[position].strip() for row in below if position < len(row.cells)]
        values = [value for value in values if value]
        if not name or not values:
            continue
        if name in values or len(name) > _LONGEST_NAME or are_opposites(name, values[0]):
            votes -= 1
        elif all(map(_is_number, values)):
            votes += -1 if _is_number(name) else 1
        elif all(map(_is_code, values)):
            votes += 1 if _is_name(name) and not _is_code(name) else -1
    if votes:
        return votes > 0
    if 0 < len(below) < _FEW_ROWS and all(_are_words(row) for row in (record, *below)):
        # Nothing sets it apart, and a header among the documents is less harm than a lost one.
        return False
    return all(_is_name(name) or name.endswith("?") for name in _filled(record))


def _are_words(record: Record) -> bool:
    return all(_is_name(cell) and not cell.endswith("?") for cell in _filled(record))


def _is_name(text: str, most_words: int = 4) -> bool:
    short = len(text) <= 40 and len(text.split()) <= most_words
    return short and not _is_number(text) and not re.search(r"[.!]$|[,，。！]", text)


def _is_number(text: str) -> bool:
    return _is_code(text) and not text[0].isalpha()


def _is_code(text: str) -> bool:
    return len(text) <= 40 and bool(_CODE.fullmatch(text))


def _filled(record: Record) -> list[str]:
    return [tidy_name(cell) for cell in record.cells if not is_blank(cell)]


def _first_filled(record: Record) -> int:
    return next(n for n, cell in enumerate(record.cells) if not is_blank(cell))
