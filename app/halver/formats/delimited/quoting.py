"""Tell whether a tab-separated file uses quotes at all. Many programs write it without."""

import re
from collections.abc import Iterable

from halver.formats.table import is_blank

_CELL_WITH_QUOTE = re.compile(r'(?<![^\t])"[^\t]*+')
_WELL_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


def quotes_are_text(lines: Iterable[str]) -> bool:
    """Whether some quote encloses no cell, while every line is a whole row as it stands."""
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
