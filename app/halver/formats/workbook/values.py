"""A workbook's numbers, dates and booleans as text, and back again."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import TypeAlias

NumberFormat: TypeAlias = str | int
"""A code such as `00000`, or the number of a built-in format, which follows the user's locale."""

# A spreadsheet keeps and shows this many digits of a number.
KEPT_DIGITS = 15

_DEFAULT_FORMATS: dict[type, NumberFormat] = {
    date: "yyyy-mm-dd",
    datetime: "yyyy-mm-dd hh:mm:ss",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[+-]\d+)?", re.ASCII)
_CODE = re.compile(rf"0\d+|\d{{{KEPT_DIGITS + 1},}}", re.ASCII)
_DATE = re.compile(r"(19|[2-9]\d)\d\d-.+")  # Excel has no dates before 1900
_DURATION = re.compile(r"(-?)(\d{1,9}):(\d\d):(\d\d(?:\.\d+)?)", re.ASCII)


class ValueText(str):
    """The text of a number, date or boolean cell. Only the Excel export treats it specially."""

    number_format: NumberFormat


def formats_of(cells: Mapping[str, object]) -> dict[str, NumberFormat]:
    """What must be stored beside a row's texts for `with_formats`."""
    return {name: cell.number_format for name, cell in cells.items() if isinstance(cell, ValueText)}


def updated_formats(
    formats: Mapping[str, NumberFormat], changed: Mapping[str, object]
) -> dict[str, NumberFormat]:
    """A changed cell keeps its format, unless it is a code that would lose digits as a number."""
    codes = {name for name, cell in changed.items() if _CODE.fullmatch(str(cell))}
    return {name: formats[name] for name in formats if name not in codes} | formats_of(changed)


def with_formats(
    cells: Mapping[str, object], formats: Mapping[str, NumberFormat]
) -> dict[str, ValueText]:
    texts = ((name, cells.get(name)) for name in formats)
    return {name: _value_text(text, formats[name]) for name, text in texts if isinstance(text, str)}


def as_text(value: object, number_format: NumberFormat | None = None) -> str:
    """As a person would type it, whatever its format."""
    match value:
        case str():
            return value
        case bool():
            text = "TRUE" if value else "FALSE"
        case int():
            text = str(value)
        case float():
            text = _number_text(value)
        case date() | time():
            text = value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            sign = "-" if value < timedelta() else ""
            text = f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case _:
            # An error such as #N/A has its spelling as its value.
            return str(getattr(value, "value", value))
    return _value_text(text, number_format or _DEFAULT_FORMATS.get(type(value), "General"))


def as_value(text: ValueText) -> str | bool | float | datetime | timedelta:
    """Undo `as_text`. A time of day is a duration since midnight, as it is in Excel."""
    if text in ("TRUE", "FALSE"):
        return text == "TRUE"
    if _NUMBER.fullmatch(text) and abs(number := float(text)) < 1e308:
        return number
    if found := _DURATION.fullmatch(text):
        length = timedelta(hours=int(found[2]), minutes=int(found[3]), seconds=float(found[4]))
        return -length if found[1] else length
    try:
        return datetime.fromisoformat(text) if _DATE.fullmatch(text) else text
    except ValueError:
        return text


def may_be_rounded(value: object) -> bool:
    return isinstance(value, float) and abs(value) >= 10**KEPT_DIGITS


def _value_text(text: str, number_format: NumberFormat) -> ValueText:
    marked = ValueText(text)
    marked.number_format = number_format
    return marked


def _number_text(number: float) -> str:
    text = repr(number) if number.is_integer() else f"{number:.{KEPT_DIGITS}g}"
    if number and not 1e-20 < abs(number) < 1e40:
        return text
    return f"{Decimal(text):f}".removesuffix(".0")
