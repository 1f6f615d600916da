"""Which rows have given values in the columns that were uploaded.

A condition is `{"column", "test", "value"}`. Python compares, since the two databases differ on
case, on numbers and on NUL inside JSON.
"""

import json
import operator
import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from halver import exact_json
from halver.errors import UserError
from halver.store import documents
from halver.store.pacing import paced
from halver.store.projects import Project

Conditions = Sequence[Mapping[str, str]]

TESTS = {"=": "is", "!=": "is not", "~": "contains", ">=": "is at least", "<=": "is at most"}
MOST_CONDITIONS = 50

_REPEATING = str, int
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?", re.ASCII)
_DATE = re.compile(r"\d{4}[-/]\d{0,2}([-/]|$)", re.ASCII)


def known_column(name: str, columns: Sequence[str]) -> str:
    """The column with this name, in whatever case."""
    alike = [column for column in columns if column.casefold() == name.strip().casefold()]
    if name in columns or len(alike) == 1:
        return name if name in columns else alike[0]
    raise UserError(f"There is no column “{name}” to choose.")


def checked(conditions: Conditions, columns: Sequence[str]) -> list[dict[str, str]]:
    """`columns` are those that the person who asks may see."""
    if len(conditions) > MOST_CONDITIONS:
        raise UserError(f"A filter can have at most {MOST_CONDITIONS} conditions.")
    found = []
    for condition in conditions:
        test, value = condition.get("test", "="), condition.get("value", "").strip()
        if test not in TESTS:
            raise UserError(f"A filter's test must be one of {' '.join(TESTS)}.")
        if test in (">=", "<=") and not (_NUMBER.fullmatch(value) or _DATE.match(value)):
            raise UserError(f"“{value}” is neither a number nor a date such as 2024-03-31.")
        column = known_column(condition.get("column", ""), columns)
        found.append({"column": column, "test": test, "value": value})
    return found


def parsed(written: Sequence[str], columns: Sequence[str]) -> list[dict[str, str]]:
    """Conditions from texts such as `year>=2020`. A column's name may itself hold a sign."""
    conditions = []
    for text in written:
        splits = [
            {"column": text[: sign.start()].strip(), "test": sign[0], "value": text[sign.end() :]}
            for sign in re.finditer("|".join(TESTS), text)
        ]
        if not splits:
            raise UserError(f"“{text}” is no filter: write it like source=web or year>=2020.")
        conditions.append(next((s for s in reversed(splits) if s["column"] in columns), splits[0]))
    return checked(conditions, columns)


def matching(session: Session, project: Project, conditions: Conditions) -> Sequence[int]:
    """The positions of the rows that meet every condition and are not removed, in rising order.

    Several "is" conditions on one column are alternatives.
    """
    found = _meeting(session, project, conditions)
    if not len(documents.removed(session, project)):
        return found
    rows = np.asarray(found, np.intc)
    return array("i", rows[documents.remaining(session, project)[rows]].tobytes())


def _meeting(session: Session, project: Project, conditions: Conditions) -> Sequence[int]:
    if not conditions:
        return range(project.document_count)
    found = _remembered(project.cache_key, project.cells_version, json.dumps(conditions))
    if not found:
        meets = _predicate(conditions)
        batches = documents.batches(range(project.document_count))
        rows = paced(chain.from_iterable(documents.uploaded(session, project, b) for b in batches))
        found.append(array("i", (position for position, _, cells in rows if meets(cells))))
    return found[0]


def includes(positions: Sequence[int], position: int) -> bool:
    """Whether it is among those that `matching` gave."""
    place = bisect_left(positions, position)
    return place < len(positions) and positions[place] == position


@lru_cache(maxsize=16)
def _remembered(*_key: str) -> "list[array[int]]":
    """A place for one result, so that turning a page does not read the whole corpus again."""
    return []


def _predicate(conditions: Conditions) -> Callable[[Mapping[str, Any]], bool]:
    wanted: dict[tuple[str, str], list[str]] = defaultdict(list)
    for condition in conditions:
        wanted[condition["column"], condition.get("test", "=")].append(_plain(condition["value"]))

    checks = [(column, _check(test, values)) for (column, test), values in wanted.items()]

    def meets(cells: Mapping[str, Any]) -> bool:
        for column, check in checks:  # noqa: SIM110 (a generator for each row is slow)
            if not check(cell_in(cells, column)):
                return False
        return True

    return meets


def _check(test: str, values: Sequence[str]) -> Callable[[Any], bool]:
    def passes(cell: Any) -> bool:
        texts = [_plain(item) for item in (cell or [None] if isinstance(cell, list) else [cell])]
        each = (any(_TESTS[test](text, value) for text in texts) for value in values)
        return any(each) if test == "=" else not any(each) if test == "!=" else all(each)

    remembering = lru_cache(maxsize=1024, typed=True)(passes)  # most columns hold few values
    return lambda cell: remembering(cell) if isinstance(cell, _REPEATING) else passes(cell)


def cell_in(cells: Mapping[str, Any], column: str) -> Any:
    """One of a project's files may have `Year`, and another `year`."""
    if column in cells:
        return cells[column]
    return next((cells[name] for name in cells if name.casefold() == column.casefold()), None)


def _padded(date: str) -> str:
    """2024/3/5 as 2024-03-05, so that dates sort as text."""
    return re.sub(r"(?<=-)\d(?!\d)", r"0\g<0>", date.replace("/", "-"))


def _plain(cell: object) -> str:
    if cell is None:
        return ""
    text = cell if isinstance(cell, str) else exact_json.dumps_unescaped(cell)
    return text.strip().casefold()


def _bounded(compare: Callable[[Any, Any], bool]) -> Callable[[str, str], bool]:
    """Numbers by their size, and dates as far as the bound goes: 2020-06-01 is at most 2020."""

    def holds(text: str, bound: str) -> bool:
        if _NUMBER.fullmatch(text) and _NUMBER.fullmatch(bound):
            return compare(Decimal(text), Decimal(bound))
        text, bound = _padded(text), _padded(bound)
        return bool(_DATE.match(text)) and compare(text[: len(bound)], bound)

    return holds


_TESTS: dict[str, Callable[[str, str], bool]] = {
    "=": operator.eq,
    "!=": operator.eq,
    "~": operator.contains,
    ">=": _bounded(operator.ge),
    "<=": _bounded(operator.le),
}
