"""Nested objects as dotted columns: `{"user": {"name": "Ann"}}` gives `user.name`."""

from collections.abc import Iterator, Mapping, Sequence

from halver.formats.table import Cell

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

    def paths(self, flat: bool) -> list[KeyPath]:
        for depth in range(1 if flat else _DEEPEST, 0, -1):
            if len(paths := list(self._paths(depth))) <= _MOST_COLUMNS:
                break
        return paths

    @staticmethod
    def cells(record: dict[str, Cell], paths: Sequence[KeyPath]) -> Iterator[Cell]:
        for path in paths:
            value: Cell = record
            for name in path:
                value = value.get(name) if isinstance(value, dict) else None
            yield value

    def _paths(self, depth: int) -> Iterator[KeyPath]:
        for name, shape in self.inner.items():
            opens = bool(shape.inner) and depth > 1
            if shape._has_values or not opens:  # in some records it is no object
                yield (name,)
            if opens:
                yield from ((name, *path) for path in shape._paths(depth - 1))
