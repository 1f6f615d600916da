"""Reads dates as people and programs spell them. The day is the one written, in any time zone."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

_LONGEST = 64
_UNSTATED = datetime(1, 1, 1, tzinfo=UTC)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_TIME = re.compile(
    r"(?:t|,? +(?:(?:at|um|à) +)?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? *(?:[ap]\.?m\.?)?"
    r" *(?:z|[a-z]{3,4})? *(?:[+-]\d\d?(?::?\d\d)?)?(?: *\([^()]*\))?(?= |$)"
)
# dateutil finds a date in "5" or "1.2", so only these shapes reach it.
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年] ?(\d\d?)(?: ?[-/.月] ?(\d\d?)(?!\d)(?:[日. t/_].*)?|[-/]*)", re.ASCII
)
_YEAR_OF_RIS = re.compile(r"\d{4}//+", re.ASCII)
_CLOCK = re.compile(r"(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) *(?:([ap])\.?m\b)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)", re.ASCII)
_NAMED = re.compile(rf"(?=.*\d)[a-z\d ,./-]*?\b{_MONTH}\b[a-z\d ,./-]*", re.ASCII)

_DAY_MONTH_YEAR = re.compile(
    r"(?:[^\W\d]+\.?,? )?(?:(?:den|le) )?(\d\d?)(?:\.|er|º)?[ -]?(?:de )?([^\W\d]{3,})\.?[ -]"
    r"(?:de )?(\d{4}|\d\d)(?: uhr)?"
)
# German, French, Spanish, Italian, Portuguese and Dutch, where the English name will not do.
_OTHER_MONTHS = (
    "januar jänner janvier enero gennaio janeiro januari",
    "februar février fevrier febrero febbraio fevereiro februari",
    "märz maerz mrz mars marzo março maart mrt",
    "avril abril aprile",
    "mai mayo maggio maio mei",
    "juni juin junio giugno junho",
    "juli juillet julio luglio julho",
    "août aout agosto augustus",
    "septembre septiembre settembre setembro",
    "oktober octobre octubre ottobre outubro",
    "novembre noviembre novembro",
    "dezember décembre decembre diciembre dicembre dezembro",
)


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


class Readings(NamedTuple):
    """The two are equal unless the spelling leaves the order open. None where one is no date."""

    day_first: date | None
    month_first: date | None

    def under(self, order: DateOrder | None) -> date | None:
        if order is None:
            return self.day_first if self.day_first == self.month_first else None
        return self.day_first if order is DateOrder.DAY_FIRST else self.month_first


NO_DATE = Readings(None, None)


def readings(text: str) -> Readings:
    """The time is cut off first, so that a million moments take a few thousand parses."""
    if len(text) > _LONGEST or text.isdigit():
        return NO_DATE
    text = text.strip().lower()
    return _of_day(_TIME.sub("", text, count=1) if ":" in text else text)


def clock(text: str) -> str:
    """The time of day in a lower-case text, on the 24-hour clock and as exact as it is written."""
    if (match := _CLOCK.search(text)) is None:
        return ""
    hour = int(match[1]) % 12 + 12 * (match[3] == "p") if match[3] else int(match[1])
    return f"{hour:02}{match[2]}"


def settled_order(column: Iterable[Readings]) -> DateOrder | None:
    """None where the dates could go either way, or some go one way and some the other."""
    distinct = {each for each in column if each.day_first != each.month_first}
    if all(each.month_first for each in distinct) and not all(each.day_first for each in distinct):
        return DateOrder.MONTH_FIRST
    is_day_first = all(each.day_first for each in distinct)
    is_open = bool(distinct) and all(each.month_first for each in distinct)
    return DateOrder.DAY_FIRST if is_day_first and not is_open else None


def example(texts: Iterable[str]) -> str:
    """One that shows why the order must be asked for, best one with two readings."""
    found = ((text, readings(text)) for text in texts)
    unequal = ((text, each) for text, each in found if each.day_first != each.month_first)
    return min(unequal, key=lambda pair: None in pair[1], default=("",))[0]


def in_words(text: str) -> list[tuple[DateOrder, str]]:
    """What each order makes of a text, such as "3 April 2024"."""
    days = ((order, readings(text).under(order)) for order in DateOrder)
    return [(order, f"{day.day} {day:%B %Y}" if day else "") for order, day in days]


@lru_cache(maxsize=1 << 16)
def _of_day(text: str) -> Readings:
    if match := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = match.groups()
        if "." in mark and len(first + second + year) < 6:  # a version, such as 1.2.10
            return NO_DATE
        return Readings(_numeric(year, second, first), _numeric(year, first, second))
    day = None
    if match := _YEAR_FIRST.fullmatch(text):
        if match[3] or "." not in text:  # 2024.5 is a number
            day = _numeric(match[1], match[2], match[3] or "1")
    elif _YEAR_OF_RIS.fullmatch(text):
        day = _numeric(text[:4], "1", "1")
    elif (match := _DAY_MONTH_YEAR.fullmatch(text)) and (month := _other_month(match[2])):
        day = _numeric(match[3], str(month), match[1])
    elif _NAMED.fullmatch(text):
        day = _parsed(text, dayfirst=True)
    return Readings(day, day)


def _other_month(start: str) -> int | None:
    """None also for a start such as "jui", which two months have."""
    found = [n for n, names in enumerate(_OTHER_MONTHS, 1) if f" {start}" in f" {names}"]
    return found[0] if len(found) == 1 else None


def _numeric(year: str, month: str, day: str) -> date | None:
    """dateutil swaps a day and a month that do not fit, which would hide the column's order."""
    found = _parsed(f"{month}/{day}/{year}", dayfirst=False)
    return found if found and (found.month, found.day) == (int(month), int(day)) else None


def _parsed(text: str, dayfirst: bool) -> date | None:
    try:
        found = parser.parse(text, default=_UNSTATED, dayfirst=dayfirst, ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return found.date() if found.year >= 1000 else None
