"""Read plain text with one document to a line, unless told otherwise."""

import re
from collections.abc import Iterator

from halver.errors import UserError
from halver.formats.delimited.layout import find_dialect, sample_records
from halver.formats.documents.splitting import pieces, split_guess
from halver.formats.grid.header import find_header, find_known_header, heads_numbers
from halver.formats.grid.layout import Record
from halver.formats.limits import check_cell_length
from halver.formats.signatures import TEXT_ENDINGS
from halver.formats.source import Source
from halver.formats.table import Cell, EmptyFileError, Row, Table, is_blank
from halver.formats.vocabulary import is_known

# fastText's marks. Left in the text, they would give the answer away.
FASTTEXT_MARK = re.compile(r"__label__(\S+)\s*")
_LABELS = re.compile(f"(?:{FASTTEXT_MARK.pattern})*")


def is_plain_text(source: Source) -> bool:
    """In doubt a .txt is: a table read as texts is noticed, but texts cut at commas are not."""
    said_to_be_table = source.options.separator is not None or source.options.header_line
    if source.extension not in TEXT_ENDINGS or said_to_be_table:
        return False
    dialect = find_dialect(source)
    try:
        records = sample_records(source, dialect)
    except UserError:
        # As CSV, one open quote makes an endless cell of all that follows.
        return True
    return not (dialect.skipped_lines or _is_table(records, dialect.separator))


def open_lines(source: Source) -> Table:
    guesses = [split_guess(source.options.split or "line")]
    count = labelled = 0
    for line, text in _texts(source):
        check_cell_length(len(text), f"Line {line}")
        count += 1
        labelled += bool(FASTTEXT_MARK.match(text))
    if not count:
        raise EmptyFileError
    has_labels = 2 * labelled >= count

    def rows() -> Iterator[Row]:
        for line, text in _texts(source):
            yield Row(line, _without_labels(text) if has_labels else {"text": text})

    if has_labels:
        note = 'The __label__ marks at the start of the lines were moved to the column "label".'
        return Table(["text", "label"], [note], rows, guesses)
    return Table(["text"], [], rows, guesses)


def _texts(source: Source) -> Iterator[tuple[int, str]]:
    return pieces(source.lines(), source.options.split or "line")


def _without_labels(text: str) -> dict[str, Cell]:
    rest = _LABELS.sub("", text, count=1)
    return {"text": rest, "label": FASTTEXT_MARK.findall(text.removesuffix(rest))}


def _is_table(records: list[Record], separator: str) -> bool:
    if len(records[0].cells) == 1 and is_known(records[0].cells[0].strip()):
        return True
    header = find_header(records)
    rows = [record for record in records if not header or record.line > header.line]
    width = len((header or rows[0]).cells)
    alike = sum(len(row.cells) == width for row in rows)
    if width == 1:
        return False
    if find_known_header(records):
        return header is records[0] or 2 * alike > len(records) - 2 > 0
    if separator == "\t":
        # A tab that only indents or ends a line parts nothing.
        parted = sum(sum(not is_blank(cell) for cell in row.cells) > 1 for row in rows)
        return min(alike, parted) >= 0.8 * len(rows) and len(records) > 1
    return header is not None and alike == len(rows) > 1 and heads_numbers(header, rows)
