"""One pass over all rows, so that a faulty file is refused before any of it is stored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from halver.errors import UserError
from halver.formats.grid.layout import Grid, Record
from halver.formats.names import quoted, tidy_name
from halver.formats.table import EmptyFileError, RowWarnings, is_blank

_SEPARATOR_NAMES = {",": "a comma", ";": "a semicolon", "\t": "a tab"}

_REPEATED_HEADER = "Line {line} repeats the header and was skipped{count}."
_SHORT_ROW = (
    "Line {line} has too few cells{count}, and the missing ones were left empty; "
    "if a text runs over several lines, put double quotes around it."
)
_SWALLOWED_ROWS = (
    "Line {line} has a quoted text that runs over lines which look like rows{count}; "
    "if they are rows, remove the quote."
)
_JOINED_LINES = (
    "Line {line} opens a quote that makes one document of several lines{count}; "
    "if each line is a document, remove the quote or read the file as plain text."
)


@dataclass
class RowCheck:
    """The positions of the columns that have a name or a value, and the row warnings."""

    positions: list[int] = field(default_factory=list)
    warnings: RowWarnings = field(default_factory=RowWarnings)


def body_records(grid: Grid, checked: RowCheck | None = None) -> Iterator[Record]:
    """The records below the header. Files joined end to end repeat it, which is left out."""
    header_line, header = grid.header or (0, [])
    subheaders = [record.cells for record in grid.subheaders]
    for record in grid.records():
        line, cells = record
        if line <= header_line or cells in subheaders:
            continue
        if len(header) < 2 or cells[1:] != header[1:] or tidy_name(cells[0]) != header[0].strip():
            yield record
        elif checked:
            checked.warnings.add(_REPEATED_HEADER, line)


def check_rows(grid: Grid) -> RowCheck:
    checked = RowCheck()
    width, separator = grid.width, grid.separator
    header = grid.header.cells if grid.header else []
    named = {position for position, name in enumerate(header) if not is_blank(name)}
    unused = set(range(width)) - named
    least_cells = max(named) + 1 if named else width
    previous_width = 0
    for line, cells in body_records(grid, checked):
        if separator and len(cells) > width and _is_split_text(cells, width, previous_width):
            raise UserError(
                f"Line {line} has {len(cells)} cells instead of {width}: put double quotes around "
                f"any text that holds {_SEPARATOR_NAMES.get(separator, quoted(separator))}."
            )
        if len(cells) < least_cells:
            checked.warnings.add(_SHORT_ROW, line)
        if separator and _swallows_rows(separator.join(cells), separator, grid):
            checked.warnings.add(_SWALLOWED_ROWS if width > 1 else _JOINED_LINES, line)
        if unused:
            unused = {n for n in unused if n >= len(cells) or is_blank(cells[n])}
        previous_width = len(cells)
    if not previous_width:
        raise EmptyFileError("The file is empty apart from its header: it has no rows.")
    checked.positions = [position for position in range(width) if position not in unused]
    return checked


def _is_split_text(cells: list[str], width: int, previous_width: int) -> bool:
    """Extra cells are harmless if empty, unless a split sentence has pushed an empty one out."""
    if not all(map(is_blank, cells[width:])):
        return True
    goes_on = any(cell.startswith(" ") and not is_blank(cell) for cell in cells[1:width])
    return goes_on and len(cells) != previous_width


def _swallows_rows(text: str, separator: str, grid: Grid) -> bool:
    """A stray quote that meets another further down makes valid CSV, with rows missing."""
    if "\n" not in text and "\r" not in text:
        return False
    if grid.width == 1:
        return True
    is_prose = f"{separator} " in text and not grid.space_after_separator
    lines = re.split(r"[\r\n]+", text)
    return not is_prose and all(line.count(separator) == grid.width - 1 for line in lines)
