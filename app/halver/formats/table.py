"""What every reader gives and every writer takes: named columns and a stream of rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, TypeAlias

from halver import exact_json
from halver.errors import UserError

Cell: TypeAlias = str | int | float | Decimal | bool | list[Any] | dict[str, Any] | None

# A record's objects, with the name of a column in the place of each value. None is a null.
Nesting: TypeAlias = dict[str, "Nesting | str | None"]

# Half of a broken emoji is valid in JSON and in Python, but not in UTF-8.
LONE_SURROGATE = re.compile("[\ud800-\udfff]")
# NUL and Ctrl-Z pad the end of some files, and joined files have byte-order marks inside.
_VISIBLE = re.compile(r"[^\s\x00\x1a\ufeff]")


@dataclass(frozen=True)
class Row:
    """A cell for every column, and the line of the file on which the row starts."""

    line: int
    cells: dict[str, Cell]
    nesting: Nesting | None = None


@dataclass(frozen=True)
class Guess:
    """How the file was read in one respect, and how else it could be.

    `option` is a field of `ReadOptions`, and `choices` pairs each value for `from_form`, the one
    taken among them, with plain words. A guess rests on those before it in `Table.guesses`: when
    the user changes one, leave the later ones to be guessed again.
    """

    option: str
    title: str
    value: str
    choices: list[tuple[str, str]]


@dataclass(frozen=True)
class Table:
    """An opened file. `notes` tells the user what was guessed in reading it."""

    columns: list[str]
    notes: list[str]
    rows: Callable[[], Iterator[Row]]
    """Streams the rows from the start, leaving out wholly empty ones."""
    guesses: list[Guess] = field(default_factory=list)
    format: str = ""
    """Its name in `READERS`."""
    text: Sequence[str] = ()
    """The columns to read, where the format says which they are."""
    label: str | None = None
    """A column of another screening tool's decisions, which the preview offers as the labels."""
    content_hash: str = ""
    """Of the user's own file, where another stands in for it."""

    def with_derived(self, derive: Callable[[Mapping[str, Cell]], dict[str, Cell]]) -> "Table":
        """With more columns, whose cells `derive` makes from each row's."""

        def rows() -> Iterator[Row]:
            return (replace(row, cells=row.cells | derive(row.cells)) for row in self.rows())

        added = derive(dict.fromkeys(self.columns))
        return replace(self, columns=list(dict.fromkeys([*self.columns, *added])), rows=rows)


def cell_text(value: Cell) -> str:
    """A string as it is, nothing for a missing value, and any other value as JSON."""
    if isinstance(value, str):
        return value
    if type(value) is int:  # common, and the encoder is slow to start
        return str(value)
    return "" if value is None else exact_json.dumps_unescaped(value)


def is_blank(text: str) -> bool:
    return _VISIBLE.search(text) is None


def storable(text: str) -> str:
    """The text without what Postgres or UTF-8 would refuse."""
    return LONE_SURROGATE.sub("\ufffd", text.replace("\0", ""))


class NestedRow(list[Cell]):
    """An export's row, which JSON Lines writes nested as it came."""

    def __init__(self, cells: Iterable[Cell], nesting: Nesting | None) -> None:
        super().__init__(cells)
        self.nesting = nesting


@dataclass(frozen=True)
class ExportTable:
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    text_columns: Sequence[str] = ()
    """Those that annotators read, in any of the project's files."""
    decision_column: str | None = None
    """The label that says with 1 or 0 whether to include a reference."""
    stage_columns: Mapping[str, str | None] = field(default_factory=dict)
    """The same for each stage of its review, with the stage that it follows."""


class RowWarnings:
    """One warning for each kind of irregular row, however many there are."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[int, int]] = {}

    def add(self, note: str, line: int) -> None:
        """`note` has a `{line}` for the first such row, and a `{count}` for them all."""
        first_line, count = self._seen.get(note, (line, 0))
        self._seen[note] = first_line, count + 1

    def notes(self) -> list[str]:
        return [
            note.format(line=line, count=f" ({count:,} such rows in all)" if count > 1 else "")
            for note, (line, count) in self._seen.items()
        ]


class EmptyFileError(UserError):
    def __init__(self, message: str = "The file is empty.") -> None:
        super().__init__(message)
