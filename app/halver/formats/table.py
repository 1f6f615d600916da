"""What every reader gives: named columns and a stream of rows."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeAlias

from halver import exact_json

Cell: TypeAlias = str | int | float | Decimal | bool | list[Any] | dict[str, Any] | None

# Half of a broken emoji is valid in JSON and in Python, but not in UTF-8.
LONE_SURROGATE = re.compile("[\ud800-\udfff]")
# NUL and Ctrl-Z pad the end of some files, and joined files have byte-order marks inside.
_VISIBLE = re.compile(r"[^\s\x00\x1a\ufeff]")


@dataclass(frozen=True)
class Row:
    """A cell for every column, and the line of the file on which the row starts."""

    line: int
    cells: dict[str, Cell]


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
    read_rows: Callable[[], Iterator[Row]]
    guesses: list[Guess] = field(default_factory=list)
    is_references: bool = False
    format: str = ""
    """Its name in `READERS`."""

    def rows(self) -> Iterator[Row]:
        """Stream the rows from the start, leaving out wholly empty ones."""
        return self.read_rows()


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
