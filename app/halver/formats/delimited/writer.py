"""Write CSV that a spreadsheet opens right and never runs."""

import csv
import io
import math
from collections.abc import Iterator
from itertools import chain

from halver.formats.formulas import defuse
from halver.formats.table import LONE_SURROGATE, Cell, ExportTable, cell_text


def csv_pieces(table: ExportTable) -> Iterator[bytes]:
    # Without a byte-order mark, Excel does not read the file as UTF-8.
    yield "\ufeff".encode()
    line = io.StringIO(newline="")
    writer = csv.writer(line)
    for row in chain([table.columns], table.rows):
        writer.writerow(map(_field, row))
        yield _encoded(line.getvalue())
        line.seek(0)
        line.truncate()


def _field(cell: Cell) -> str:
    if type(cell) is float and math.isfinite(cell):  # as every row's score is
        return repr(cell)
    return defuse(cell_text(cell))


def _encoded(line: str) -> bytes:
    try:
        return line.encode()
    except UnicodeEncodeError:
        return LONE_SURROGATE.sub("\ufffd", line).encode()
