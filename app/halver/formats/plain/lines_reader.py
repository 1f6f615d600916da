"""Read plain text with one document to a line."""

import re
from collections.abc import Iterator

from halver.errors import UserError
from halver.formats.limits import check_cell_length
from halver.formats.source import Source
from halver.formats.table import Cell, Row, Table, is_blank

# fastText's marks. Left in the text, they would give the answer away.
_LABEL = re.compile(r"__label__(\S+)\s*")
_LABELS = re.compile(f"(?:{_LABEL.pattern})*")


def open_lines(source: Source) -> Table:
    count = labelled = 0
    for line, text in _texts(source):
        check_cell_length(len(text), f"Line {line}")
        count += 1
        labelled += bool(_LABEL.match(text))
    if not count:
        raise UserError("The file is empty.")
    has_labels = 2 * labelled >= count

    def rows() -> Iterator[Row]:
        for line, text in _texts(source):
            yield Row(line, _without_labels(text) if has_labels else {"text": text})

    if has_labels:
        note = 'The __label__ marks at the start of the lines were moved to the column "label".'
        return Table(["text", "label"], [note], rows)
    return Table(["text"], [], rows)


def _texts(source: Source) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(source.lines(), 1):
        if not is_blank(text):
            yield line, text.rstrip("\r\n")


def _without_labels(text: str) -> dict[str, Cell]:
    rest = _LABELS.sub("", text, count=1)
    return {"text": rest, "label": _LABEL.findall(text.removesuffix(rest))}
