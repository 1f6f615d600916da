"""Ask CleverCSV for a file's separator."""

import re

import clevercsv

_SEPARATORS = ",;\t|"
_CELL_END = rf"[{_SEPARATORS}\r\n]"
_QUOTED_CELL = re.compile(rf'(?:^|(?<={_CELL_END})) ?"(?:[^"]++|"")*+(?:"(?={_CELL_END}|\Z)|\Z)')


def find_separator(head: str) -> str:
    """CleverCSV expects short values and long prose misleads it, so it sees only an outline."""
    unquoted = re.sub("[,;] ", "", _QUOTED_CELL.sub("x", head))
    outline = re.sub(rf"[^{_SEPARATORS}\n]+", "x", re.sub(r"[\r\n]+", "\n", unquoted))
    dialect = clevercsv.Detector().detect(outline[:5_000], delimiters=_SEPARATORS)
    return dialect.delimiter if dialect and dialect.delimiter else ","
