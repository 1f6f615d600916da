"""A project's uploaded columns as arrays, kept in memory for each version of its documents."""

from array import array
from functools import lru_cache
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from halver import exact_json
from halver.store import documents
from halver.store.columns.column import ColumnValues, cell_in
from halver.store.columns.dates import Days
from halver.store.pacing import paced
from halver.store.projects import Project


def values_of(session: Session, project: Project, column: str) -> ColumnValues:
    """`cells, codes = values_of(...)`. A first call may read every row: make it outside a write."""
    found = _remembered(project.cache_key, project.cells_version, column)
    if not found:
        found.append(_read(session, project, column))
    return found[0]


def dates_of(session: Session, project: Project, column: str) -> Days | None:
    """Each row's day or NaT. None unless most of the column's filled cells are dates."""
    values = values_of(session, project, column)
    return values.days[values.codes] if values.holds_dates else None


@lru_cache(maxsize=32)
def _remembered(*_key: str) -> list[ColumnValues]:
    return []


def _read(session: Session, project: Project, column: str) -> ColumnValues:
    known: dict[object, int] = {}
    cells: list[Any] = []
    codes = array("i")
    for batch in documents.batches(range(project.document_count)):
        for _, _, row in paced(documents.uploaded(session, project, batch)):
            cell = cell_in(row, column)
            # To Python, 1, 1.0 and True are one key, and a list is none.
            key = cell if isinstance(cell, str | None) else (exact_json.dumps(cell),)
            codes.append(code := known.setdefault(key, len(known)))
            if code == len(cells):
                cells.append(cell)
    return ColumnValues(cells, np.array(codes, np.int32))
