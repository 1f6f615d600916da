"""Rows of cells, and where among them the table lies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from halver.errors import UserError
from halver.formats.table import EmptyFileError

_SAMPLE_RECORDS = 100
_SAMPLE_CHARS = 2_000


class Record(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    """`records` streams the rows that hold anything. Only a CSV file has a `separator`."""

    records: Callable[[], Iterator[Record]]
    header: Record | None
    width: int
    separator: str | None = None
    space_after_separator: bool = False
    subheaders: Sequence[Record] = ()


def first_records(records: Iterable[Record]) -> list[Record]:
    """Enough to guess from."""
    first = islice(records, _SAMPLE_RECORDS)
    sample = [Record(line, [cell[:_SAMPLE_CHARS] for cell in cells]) for line, cells in first]
    if not sample:
        raise EmptyFileError
    return sample


def header_at(line: int, records: Iterable[Record]) -> Record | None:
    """The header that the user has named, where 0 means none."""
    if line == 0:
        return None
    found = next((record for record in records if record.line >= line), None)
    if found is None or found.line != line:
        raise UserError(f"Line {line} cannot be the header, as no row with values starts there.")
    return found
