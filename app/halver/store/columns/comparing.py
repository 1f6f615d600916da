"""Which of a column's rows pass a test. Not in SQL, where case, numbers and NUL differ."""

import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from halver import dates
from halver.errors import UserError
from halver.store.columns.column import NUMBER, ColumnValues, DoubtfulDates, NumberValues, plain

Flags = NDArray[np.bool_]

_BOUNDS: dict[str, Callable[[Any, Any], Any]] = {">=": operator.ge, "<=": operator.le}
_MIDNIGHT = "00:00:00.000000000"
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)?(?:[-/](\d\d?)?)?)?(?:[t ](\d\d?:.*))?", re.ASCII)


def is_bound(value: str) -> bool:
    readings = dates.readings(value)
    if None not in readings and readings.day_first != readings.month_first:
        raise UserError(
            f"“{value}” could be day-first or month-first. "
            f"Write {readings.day_first} or {readings.month_first}."
        )
    return bool(NUMBER.fullmatch(plain(value))) or _period(plain(value)) is not None


def passing(column: ColumnValues, test: str, values: Sequence[str]) -> Flags:
    """A flag for each row. Values that it "is" are alternatives. A list passes if an item does."""
    items, starts = column.items
    each = [_items_passing(items, test, plain(value)) for value in values]
    if starts is not None:
        each = [np.logical_or.reduceat(flags, starts) for flags in each]
    passes = np.any(each, axis=0) if test in ("=", "!=") else np.all(each, axis=0)
    return np.asarray(~passes if test == "!=" else passes)[column.codes]


def _items_passing(items: ColumnValues, test: str, value: str) -> Flags:
    if test in _BOUNDS:
        return _by_number(items, _BOUNDS[test], value) | _by_date(items, _BOUNDS[test], value)
    if test == "~":
        return np.array([value in text for text in items.texts], bool)
    if isinstance(items, NumberValues):
        is_number = NUMBER.fullmatch(value)
        return items.numbers == float(value) if is_number else ~items.is_filled & (not value)
    passes = np.array([value == text for text in items.texts], bool)
    is_spelled_so = isinstance(items, DoubtfulDates) and passes.any()
    if not is_spelled_so and (found := _period(value)) and found[0].dtype == "datetime64[D]":
        passes |= _by_date(items, operator.eq, value)
    return passes


def _by_number(items: ColumnValues, compare: Callable[[Any, Any], Any], bound: str) -> Flags:
    if not NUMBER.fullmatch(bound):
        return np.zeros(len(items.cells), bool)
    passes: Flags = compare(items.numbers, float(bound))
    for tie in np.flatnonzero(items.numbers == float(bound)).tolist():  # long ids round alike
        passes[tie] = compare(Decimal(plain(items.cells[tie])), Decimal(bound))
    return passes


def _by_date(items: ColumnValues, compare: Callable[[Any, Any], Any], bound: str) -> Flags:
    """As far as the bound goes: 2020-06-01 is at most 2020."""
    if (found := _period(bound)) is None or isinstance(items, NumberValues):
        return np.zeros(len(items.cells), bool)
    period, time = found
    periods = items.days.astype(period.dtype)
    passes: Flags = compare(periods, period)
    for tie in np.flatnonzero(periods == period).tolist() if time else ():
        own = dates.clock(items.texts[tie])
        passes[tie] = compare((own + _MIDNIGHT[len(own) :])[: len(time)], time)
    return passes


def _period(bound: str) -> tuple[np.datetime64, str] | None:
    """The year, month or day that it names, and any time of day."""
    if (match := _DATE.fullmatch(bound)) is None:
        days = set(dates.readings(bound)) - {None}
        unit: Literal["M", "D"] = "M" if len(re.findall(r"\d+", bound)) == 1 else "D"  # March 2024
        return (np.datetime64(days.pop(), unit), dates.clock(bound)) if len(days) == 1 else None
    try:
        period = np.datetime64("-".join(part.zfill(2) for part in match.groups()[:3] if part))
    except ValueError:
        return None
    return period, dates.clock(match[4] or "")
