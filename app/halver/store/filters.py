"""Which rows have given values in the columns that were uploaded.

A condition is `{"column", "test", "value"}`. One on labels or verdicts, which change, is *pinned*:
it also holds the `rows` that met it, and only those count.
"""

import json
import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from sqlalchemy.orm import Session

from halver.errors import UserError
from halver.memo import Memo
from halver.store import documents
from halver.store.columns import comparing, row_sets
from halver.store.columns.column import ColumnValues
from halver.store.columns.comparing import Flags
from halver.store.columns.values import values_of
from halver.store.projects import Project

Conditions = Sequence[Mapping[str, str]]

TESTS = {"=": "is", "!=": "is not", "~": "contains", ">=": "is at least", "<=": "is at most"}
MOST_CONDITIONS = 50

_MATCHES = Memo[Sequence[int]](16)  # every pick may ask for its question's rows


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
        if test in (">=", "<=") and not comparing.is_bound(value):
            raise UserError(f"“{value}” is neither a number nor a date such as 2024-03-31.")
        column = condition.get("column", "")
        if "rows" in condition:
            row_sets.unpacked(condition["rows"], 1)
            found.append(
                {"column": column, "test": test, "value": value, "rows": condition["rows"]}
            )
        else:
            found.append({"column": known_column(column, columns), "test": test, "value": value})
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
    """The positions of the rows that meet every condition and are not removed, in rising order."""
    found = _with_removed(session, project, conditions)
    if not len(documents.removed(session, project)):
        return found
    rows = np.asarray(found, np.intc)
    return array("i", rows[documents.remaining(session, project)[rows]].tobytes())


def _with_removed(session: Session, project: Project, conditions: Conditions) -> Sequence[int]:
    if not conditions:
        return range(project.document_count)

    def find() -> Sequence[int]:
        flags = meeting(conditions, project.document_count, partial(values_of, session, project))
        return array("i", np.flatnonzero(flags).astype(np.intc).tobytes())

    version = project.cache_key, project.cells_version, project.copies_revision
    return _MATCHES.get((version, json.dumps(conditions)), find)


def meeting(conditions: Conditions, size: int, column_of: Callable[[str], ColumnValues]) -> Flags:
    """A flag for each row. Several "is" conditions on one column are alternatives."""
    flags = np.ones(size, bool)
    wanted: dict[tuple[str, str], list[str]] = defaultdict(list)
    for condition in conditions:
        if "rows" in condition:
            flags &= row_sets.unpacked(condition["rows"], size)
        else:
            wanted[condition["column"], condition.get("test", "=")].append(condition["value"])
    for (column, test), values in wanted.items():
        flags &= comparing.passing(column_of(column), test, values)
    return flags


def includes(positions: Sequence[int], position: int) -> bool:
    """Whether it is among those that `matching` gave."""
    place = bisect_left(positions, position)
    return place < len(positions) and positions[place] == position


def without_duplicates(flags: Flags, copies: Mapping[int, int]) -> Flags:
    """One row of each set of copies: the original, or else the first that is flagged."""
    rows, originals = np.array([*copies, *copies.values()], np.intp).reshape(2, -1)
    spare = np.flatnonzero(flags[rows] & ~flags[originals])
    spare = spare[np.argsort(rows[spare])]
    stand_ins = rows[spare[np.unique(originals[spare], return_index=True)[1]]]
    kept = flags.copy()
    kept[rows], kept[stand_ins] = False, True
    return kept


def flags_at(positions: ArrayLike, size: int) -> Flags:
    flags = np.zeros(size, bool)
    flags[np.asarray(positions, np.intp)] = True
    return flags
