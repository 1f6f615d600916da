"""Nested objects as dotted columns, and back: `{"user": {"name": "Ann"}}` gives `user.name`."""

from collections.abc import Iterator, Mapping

from halver.formats.names import unused_name
from halver.formats.table import Cell, Nesting, Row

KeyPath = tuple[str, ...]

# An object with more keys than this is a look-up table, such as word counts, and stays one cell.
_MOST_KEYS = 200
_DEEPEST = 6
# Every row has a cell for every column, so past this many the deepest objects stay whole.
_MOST_COLUMNS = 1_000


class Shape:
    """The keys that have been seen at one place in the records."""

    def __init__(self, depth: int = 0, stays_whole: bool = False) -> None:
        self.inner: dict[str, Shape] = {}
        self._depth, self._stays_whole = depth, stays_whole or depth == _DEEPEST
        self._has_values = False

    def add(self, value: Cell | Mapping[str, Cell]) -> None:
        if not isinstance(value, Mapping):
            self._has_values |= value is not None
        elif not self._stays_whole:
            for name, item in value.items():
                if name not in self.inner:
                    self.inner[name] = Shape(self._depth + 1, name.endswith("inverted_index"))
                self.inner[name].add(item)
            if self._depth and len(self.inner) > _MOST_KEYS:
                self.inner, self._stays_whole = {}, True

    def paths(self) -> list[KeyPath]:
        for depth in range(_DEEPEST, 0, -1):
            if len(paths := list(self._paths(depth))) <= _MOST_COLUMNS:
                break
        return paths

    def _paths(self, depth: int) -> Iterator[KeyPath]:
        for name, shape in self.inner.items():
            opens = bool(shape.inner) and depth > 1
            if shape._has_values or not opens:  # in some records it is no object
                yield (name,)
            if opens:
                yield from ((name, *path) for path in shape._paths(depth - 1))


class Flattener:
    def __init__(self, columns: Mapping[KeyPath, str]) -> None:
        self._columns = columns
        self._opened = {path[:end] for path in columns for end in range(1, len(path))}
        self._objects = [*dict.fromkeys(path[0] for path in columns if len(path) > 1)]

    def row(self, line: int, record: dict[str, Cell]) -> Row:
        cells: dict[str, Cell] = dict.fromkeys(self._columns.values())

        def place(value: Cell, path: KeyPath) -> Nesting | str | None:
            if path in self._opened and isinstance(value, dict):
                return {name: place(item, (*path, name)) for name, item in value.items()}
            if column := self._columns.get(path):
                cells[column] = value
            return column

        places = {name: place(value, (name,)) for name, value in record.items()}
        return Row(line, cells, {name: places.get(name) for name in self._objects})


def nested(cells: Mapping[str, Cell], nesting: Nesting) -> dict[str, Cell]:
    """The record as it came, with today's cells. Any that have no place in it stay dotted."""
    owners: dict[str, str] = {}

    def value(place: Nesting | str | None, owner: str) -> Cell:
        if isinstance(place, dict):
            return {name: value(inner, owner) for name, inner in place.items()}
        if place is None:
            return None
        owners[place] = owner
        return cells.get(place)

    objects = {name: value(place, name) for name, place in nesting.items()}
    record: dict[str, Cell] = {}
    for column, cell in cells.items():
        owner = owners.get(column)
        if owner is None and cell is None:  # it may be a key that only other records have
            owner = next((name for name in objects if column.startswith(f"{name}.")), None)
        if owner is None:
            record[column] = cell
        elif cells.get(owner) is None or owner in owners:
            record[owner] = objects[owner]
        else:  # the key is taken, as "label" is in an export
            record[unused_name(owner, cells, suffix="_original")] = objects[owner]
    return record
