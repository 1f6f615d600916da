"""A text too long for one cell goes on in a second sheet, and its cell says where."""

import re
from collections.abc import Mapping

SHEET = "Long texts"
HEADER = ["Cell", "The rest of its text, from left to right"]

_CELL_BYTES = 2 * 32_767
# Short enough for a cell even if each character takes two places, as an emoji does.
_PART_CHARS = 16_000
_MARK = ' […continued in the sheet "' + SHEET + '", row {}]'
_MARK_AT_END = re.compile(r"(\d{1,7})".join(map(re.escape, _MARK.split("{}"))) + r"\Z")


def needs_parts(text: str) -> bool:
    # A text that merely ends like the mark gets a real one, so that none is ever misread.
    return len(text.encode("utf-16-le")) > _CELL_BYTES or bool(_MARK_AT_END.search(text))


def split(text: str, row_number: int) -> tuple[str, list[str]]:
    """What stays in the cell, and the cells of the given row of the second sheet."""
    first, *rest = (text[n : n + _PART_CHARS] for n in range(0, len(text), _PART_CHARS))
    return first + _MARK.format(row_number), rest


def joined(cell: str, rests: Mapping[int, str]) -> str:
    mark = _MARK_AT_END.search(cell)
    if mark and int(mark[1]) in rests:
        return cell[: mark.start()] + rests[int(mark[1])]
    return cell
