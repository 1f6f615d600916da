"""Write JSON Lines that hold every value exactly."""

import re
from collections.abc import Iterator

from halver import exact_json
from halver.formats.json_files.nesting import nested
from halver.formats.table import Cell, ExportTable, NestedRow

# JSON allows these as they are, but some programs end a line at the first three, and UTF-8
# cannot hold a lone surrogate.
_UNSAFE = re.compile("[\x85\u2028\u2029\ud800-\udfff]")


def jsonl_pieces(table: ExportTable) -> Iterator[bytes]:
    for row in table.rows:
        record = dict(zip(table.columns, row, strict=True))
        if isinstance(row, NestedRow) and row.nesting:
            record = nested(record, row.nesting)
        yield json_line(record).encode() + b"\n"


def json_line(value: Cell) -> str:
    line = exact_json.dumps_unescaped(value)
    if line.isascii():
        return line
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
