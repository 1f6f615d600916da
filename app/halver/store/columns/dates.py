"""Reads a column's cells as dates. Whether the day comes first is settled for each file."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from halver import dates
from halver.dates import DateOrder
from halver.store.sources import SourceFile

Days = NDArray[np.datetime64]

_ORDERS = [None, *DateOrder]


class ColumnDays(NamedTuple):
    """A cell that two files read differently is two cells here."""

    origins: NDArray[np.intp]
    """For each cell, which of the given ones it is."""
    codes: NDArray[np.int32]
    days: Days
    open_dates: dict[int, str]
    """An example from each file whose dates leave their order open, by the file's position."""


def days_of(texts: Sequence[str]) -> Days:
    """NaT for each that is no date, or is one only in some order."""
    kinds, kind_of = _readings(texts)
    days: Days = _days(kinds)[0, kind_of]
    return days


def by_file(
    texts: Sequence[str], codes: NDArray[np.int32], files: Sequence[SourceFile], column: str
) -> ColumnDays:
    """`texts` are a column's distinct cells, and `codes` says which of them each row holds."""
    kinds, kind_of = _readings(texts)
    days = _days(kinds)
    needs_order = np.array([each.day_first != each.month_first for each in kinds], bool)[kind_of]
    if not needs_order.any():
        return ColumnDays(np.arange(len(texts)), codes, days[0, kind_of], {})
    is_date = np.array([each != dates.NO_DATE for each in kinds])[kind_of]
    is_filled = np.fromiter(map(bool, texts), bool, len(texts))
    keys, open_dates = codes.astype(np.int64) * len(_ORDERS), {}
    for file in files:
        own = codes[rows := slice(file.position, file.rows.stop)]
        in_doubt = own[needs_order[own]]
        found, firsts = np.unique(kind_of[in_doubt], return_index=True)
        order = dates.settled_order(kinds[kind] for kind in found)
        if order is None:
            answer = file.date_orders.get(column.casefold())
            order = DateOrder(answer) if answer else None
            if 2 * is_date[own].sum() > is_filled[own].sum():
                open_dates[file.position] = dates.example(
                    texts[c] for c in in_doubt[np.sort(firsts)]
                )
        keys[rows] += needs_order[own] * _ORDERS.index(order)
    distinct, new_codes = np.unique(keys, return_inverse=True)
    origins, orders = np.divmod(distinct, len(_ORDERS))
    return ColumnDays(
        origins, new_codes.astype(np.int32), days[orders, kind_of[origins]], open_dates
    )


def _readings(texts: Sequence[str]) -> tuple[list[dates.Readings], NDArray[np.intp]]:
    """The distinct readings, and which of them each text has."""
    kinds: dict[dates.Readings, int] = {}
    found = (kinds.setdefault(dates.readings(text), len(kinds)) for text in texts)
    kind_of = np.fromiter(found, np.intp, len(texts))
    return list(kinds), kind_of


def _days(kinds: Sequence[dates.Readings]) -> Days:
    """A row for each order."""
    return np.array([[each.under(order) for each in kinds] for order in _ORDERS], "datetime64[D]")
