"""One column of a table: its distinct cells, and for each row which of them it holds."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from halver import dates, exact_json
from halver.errors import UserError
from halver.store.columns.dates import Days, by_file, days_of
from halver.store.sources import SourceFile

NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.ASCII)

Codes = NDArray[np.int32]
Numbers = NDArray[np.float64]

_SLOW_TO_WORK_OUT = "numbers", "days", "ranks"


def plain(cell: object) -> str:
    """A cell as filters and sorting compare it."""
    if cell is None:
        return ""
    if isinstance(cell, float) or type(cell) is int:  # common, and the encoder is slow to start
        return str(cell)
    text = cell if isinstance(cell, str) else exact_json.dumps_unescaped(cell)
    return text.strip().casefold()


class ColumnValues:
    """Row `n` holds `cells[codes[n]]`. Work is done once for each cell, not for each row."""

    def __init__(self, cells: Sequence[Any], codes: Codes) -> None:
        self.cells, self.codes = cells, codes
        self.open_dates: dict[int, str] = {}
        """An example from each file whose dates leave their order open, by the file's position."""

    @classmethod
    def from_sparse(cls, cells: Mapping[int, str | tuple[str, ...]], size: int) -> Self:
        """From the rows that have a cell, by position. A tuple stands for a list."""
        distinct: dict[str | tuple[str, ...], int] = {"": 0}
        rows = np.fromiter(cells, np.intp, len(cells))
        given = [distinct.setdefault(cell, len(distinct)) for cell in cells.values()]
        codes = np.zeros(size, np.int32)
        codes[rows[rows < size]] = np.array(given, np.int32)[rows < size]
        return cls([list(cell) if isinstance(cell, tuple) else cell for cell in distinct], codes)

    def at(self, position: int) -> Any:
        return self.cells[self.codes[position]]

    def with_dates(self, files: Sequence[SourceFile], name: str) -> Self:
        """With each file's dates read in that file's order."""
        origins, codes, days, open_dates = by_file(self.texts, self.codes, files, name)
        column = type(self)([self.cells[n] for n in origins.tolist()], codes)
        column.texts = [self.texts[n] for n in origins.tolist()]
        column.days, column.open_dates = days, open_dates
        return column

    def to_arrays(self) -> dict[str, Any]:
        written = exact_json.dumps([self.cells, list(self.open_dates.items())])
        cells = np.frombuffer(written.encode(), np.uint8)
        return {"cells": cells} | {n: getattr(self, n) for n in ("codes", *_SLOW_TO_WORK_OUT)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        cells, open_dates = exact_json.loads(arrays["cells"].tobytes())
        column = cls(cells, arrays["codes"])
        column.open_dates = dict(open_dates)
        for name in _SLOW_TO_WORK_OUT:
            setattr(column, name, arrays[name])
        return column

    @cached_property
    def items(self) -> "tuple[ColumnValues, NDArray[np.intp] | None]":
        """Where cells hold lists, all their items, and the place at which each cell's begin."""
        if isinstance(self.cells, np.ndarray) or list not in set(map(type, self.cells)):
            return self, None
        lists = [cell or [None] if isinstance(cell, list) else [cell] for cell in self.cells]
        items = [item for each in lists for item in each]
        starts = np.cumsum([0, *map(len, lists[:-1])])
        return ColumnValues(items, np.arange(len(items), dtype=np.int32)), starts

    @cached_property
    def texts(self) -> list[str]:
        return list(map(plain, self.cells))

    @cached_property
    def numbers(self) -> Numbers:
        """NaN for each cell that is no number."""
        return np.array([float(t) if NUMBER.fullmatch(t) else np.nan for t in self.texts])

    @cached_property
    def days(self) -> Days:
        """NaT for each cell that is no date."""
        return days_of(self.texts)

    @cached_property
    def is_filled(self) -> NDArray[np.bool_]:
        return np.fromiter(map(bool, self.texts), bool, len(self.texts))

    @cached_property
    def holds_dates(self) -> bool:
        return self._are_most(~np.isnat(self.days))

    @cached_property
    def ranks(self) -> Numbers:
        """What each cell sorts by. NaN comes last: an empty cell, or a word among numbers."""
        if self.holds_dates:
            clocks = np.array([dates.clock(text) if ":" in text else "" for text in self.texts])
            distinct, in_day = np.unique(clocks, return_inverse=True)
            moments = self.days.astype(np.float64) + in_day / len(distinct)
            return np.where(np.isnat(self.days), np.nan, moments)
        if self._are_most(~np.isnan(self.numbers)):
            return self.numbers
        order = {text: place for place, text in enumerate(sorted(set(self.texts)))}
        return np.where(self.is_filled, [order[text] for text in self.texts], np.nan)

    def _are_most(self, flags: NDArray[np.bool_]) -> bool:
        """Of the rows that have a cell."""
        return bool(2 * flags[self.codes].sum() > self.is_filled[self.codes].sum())


class DoubtfulDates(ColumnValues):
    """Its cells are there as text, but whatever needs them as dates is told why it cannot be."""

    def __init__(self, values: ColumnValues, cause: str) -> None:
        super().__init__(values.cells, values.codes)
        self.texts, self.open_dates, self._cause = values.texts, values.open_dates, cause

    @cached_property
    def days(self) -> Days:
        raise UserError(self._cause)


class NumberValues(ColumnValues):
    """A number or NaN for each row, such as a model's scores. Few are ever needed as text."""

    def __init__(self, numbers: Numbers) -> None:
        super().__init__(cast(Any, numbers), np.arange(len(numbers), dtype=np.int32))
        self.numbers, self.ranks, self.is_filled = numbers, numbers, ~np.isnan(numbers)

    @cached_property
    def texts(self) -> list[str]:
        return ["" if math.isnan(number) else str(number) for number in self.numbers.tolist()]


def cell_in(cells: Mapping[str, Any], column: str) -> Any:
    """One of a project's files may have `Year`, and another `year`."""
    if column in cells:
        return cells[column]
    return next((cells[name] for name in cells if name.casefold() == column.casefold()), None)
