"""Which of a column's rows pass a test. Not in SQL, where case, numbers and NUL differ."""

import operator
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from halver.store.columns.column import NUMBER, ColumnValues, NumberValues, plain

Passes = NDArray[np.bool_]

_BOUNDS: dict[str, Callable[[Any, Any], Any]] = {">=": operator.ge, "<=": operator.le}
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d?)?(?:[-/](\d\d?)?)?)?(?:[t ](\d\d?:.*))?", re.ASCII)
_TIME = re.compile(r"(\d\d?:\d\d.*)", re.ASCII)


def is_bound(value: str) -> bool:
    return bool(NUMBER.fullmatch(plain(value))) or _period(plain(value)) is not None


def passing(column: ColumnValues, test: str, values: Sequence[str]) -> Passes:
    """A flag for each row. Values that it "is" are alternatives. A list passes if an item does."""
    items, starts = column.items
    each = [_items_passing(items, test, plain(value)) for value in values]
    if starts is not None:
        each = [np.logical_or.reduceat(flags, starts) for flags in each]
    passes = np.any(each, axis=0) if test in ("=", "!=") else np.all(each, axis=0)
    return np.asarray(~passes if test == "!=" else passes)[column.codes]


def _items_passing(items: ColumnValues, test: str, value: str) -> Passes:
    if test in _BOUNDS:
        return _by_number(items, _BOUNDS[test], value) | _by_date(items, _BOUNDS[test], value)
    if test == "~":
        return np.array([value in text for text in items.texts], bool)
    if isinstance(items, NumberValues):
        is_number = NUMBER.fullmatch(value)
        return items.numbers == float(value) if is_number else ~items.is_filled & (not value)
    return np.array([value == text for text in items.texts], bool)


def _by_number(items: ColumnValues, compare: Callable[[Any, Any], Any], bound: str) -> Passes:
    if not NUMBER.fullmatch(bound):
        return np.zeros(len(items.cells), bool)
    passes: Passes = compare(items.numbers, float(bound))
    for tie in np.flatnonzero(items.numbers == float(bound)).tolist():  # long ids round alike
        passes[tie] = compare(Decimal(plain(items.cells[tie])), Decimal(bound))
    return passes


def _by_date(items: ColumnValues, compare: Callable[[Any, Any], Any], bound: str) -> Passes:
    """As far as the bound goes: 2020-06-01 is at most 2020."""
    if (found := _period(bound)) is None or isinstance(items, NumberValues):
        return np.zeros(len(items.cells), bool)
    period, time = found
    periods = items.days.astype(period.dtype)
    passes: Passes = compare(periods, period)
    for tie in np.flatnonzero(periods == period).tolist() if time else ():
        own = _TIME.search(items.texts[tie])
        passes[tie] = compare(_padded(own[1] if own else "00:00")[: len(time)], time)
    return passes


def _period(bound: str) -> tuple[np.datetime64, str] | None:
    """The year, month or day that it names, and any time of day."""
    if (match := _DATE.fullmatch(bound)) is None:
        return None
    try:
        period = np.datetime64("-".join(part.zfill(2) for part in match.groups()[:3] if part))
    except ValueError:
        return None
    return period, _padded(match[4] or "")


def _padded(time: str) -> str:
    return f"0{time}" if time[1:2] == ":" else time
