"""Tell a person's edit from what a spreadsheet does to a cell by opening and saving it."""

import math
import re

from halver.formats.formulas import restore
from halver.formats.table import Cell, cell_text, storable

_LONGEST_CELL = 32_000  # Excel cuts a text off a little above this
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:]+)?", re.ASCII)
_LOCAL_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([T ][\d:]+)?", re.ASCII)


def is_unedited(stored: Cell, saved: Cell) -> bool:
    """Whether `saved` is only `stored` as a spreadsheet rewrites it."""
    if (old := cell_text(stored)) == (new := cell_text(saved)):
        return True
    old, new = (" ".join(storable(text).split()) for text in (old, new))
    if old in (new, restore(new)) or old.lower() == new.lower() in ("true", "false"):
        return True
    if _NUMBER.fullmatch(old) and _NUMBER.fullmatch(new):
        return _is_shortened(old, new)
    if _ISO_DATE.fullmatch(old) and _LOCAL_DATE.fullmatch(new):
        return _is_same_moment(old, new)
    return (len(new) > _LONGEST_CELL and old.startswith(new)) or _has_lost_letters(old, new)


def _is_shortened(old: str, new: str) -> bool:
    """007 becomes 7, a fraction keeps about ten digits, and a long id becomes 1.23457E+19."""
    before, after = (float(text.replace(",", ".")) for text in (old, new))
    if "e" in new.lower():
        return math.isclose(before, after, rel_tol=1e-5)
    if old.isdigit() and len(old) > 15:
        return new.endswith("0") and math.isclose(before, after, rel_tol=1e-14)
    is_rounded = len(new) < len(old) and not before.is_integer()
    return len(new) <= len(old) and math.isclose(before, after, rel_tol=1e-8 * is_rounded)


def _is_same_moment(old: str, new: str) -> bool:
    """The date may be in the locale's order, and the time may have lost its seconds."""
    (year, month, day, *time), parts = ([*map(int, re.findall(r"\d+", t))] for t in (old, new))
    orders = [[year, month, day]]
    orders += [[*start, y] for start in ([month, day], [day, month]) for y in (year, year % 100)]
    return parts[:3] in orders and parts[3:] == [*time, 0, 0, 0][: len(parts) - 3]


def _has_lost_letters(old: str, new: str) -> bool:
    """An encoding other than Unicode has a question mark for each letter that it lacks."""
    if "?" not in new:
        return False
    lost = {ord(letter): "?" for letter in set(old) - set(new) if not letter.isascii()}
    return bool(lost) and re.sub(r"\?+", "?", old.translate(lost)) == re.sub(r"\?+", "?", new)
