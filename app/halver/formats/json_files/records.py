"""Turn JSON objects into a table whose columns are their keys, dotted where they are nested."""

from collections.abc import Callable, Iterator

from halver.errors import UserError
from halver.formats.json_files.decoding import too_deep
from halver.formats.json_files.labelling_tools import flattened, shown_fields
from halver.formats.json_files.nesting import Flattener, Shape
from halver.formats.limits import (
    MAX_NESTING,
    check_cell_length,
    check_column_count,
    check_row_count,
)
from halver.formats.names import renaming_notes, unique_names
from halver.formats.table import Cell, EmptyFileError, Row, Table, cell_text, is_blank

# Streams each record with the line on which it starts.
Records = Callable[[], Iterator[tuple[int, Cell]]]


def table_of(records: Records) -> Table:
    shape = Shape()
    for count, (line, record) in enumerate(_objects(records), 1):
        shape.add(record)
        check_row_count(count)
        check_column_count(len(shape.inner), line)
        check_cell_length(max(len(cell_text(value)) for value in record.values()), f"Line {line}")
    if not shape.inner:
        raise EmptyFileError("The file is empty: none of its records holds a value.")
    paths = shape.paths()
    names = [".".join(path) for path in paths]
    columns = unique_names(names)
    flattener = Flattener(dict(zip(paths, columns, strict=True)))

    def rows() -> Iterator[Row]:
        return (flattener.row(line, record) for line, record in _objects(records))

    return Table(columns, renaming_notes(names, columns), rows, text=shown_fields(columns))


def check_nesting(record: Cell, line: int) -> None:
    if _is_deeper(record, MAX_NESTING):
        raise too_deep(line)


def _objects(records: Records) -> Iterator[tuple[int, dict[str, Cell]]]:
    for line, record in records():
        if not isinstance(record, dict):
            raise UserError(f'Line {line} is not a JSON object such as {{"text": "…"}}.')
        check_nesting(record, line)
        cells = flattened(record)
        if not all(is_blank(cell_text(value)) for value in cells.values()):
            yield line, cells


def _is_deeper(value: Cell, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(item, levels - 1) for item in inner)
