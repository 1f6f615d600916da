"""A project's uploaded columns as arrays. Those of a large project are also kept on disk."""

import hashlib
from array import array
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy.orm import Session

from halver import array_files, exact_json
from halver.memo import Memo
from halver.settings import Settings
from halver.store import documents, sources
from halver.store.columns.column import ColumnValues, DoubtfulDates, cell_in, plain
from halver.store.pacing import paced
from halver.store.projects import Project

IDS = ""
"""In place of a column's name, which is never empty: the ids that Halver knows the rows by."""
SAVED_FROM = 20_000
"""Fewer rows than this are quick to read."""

_LONGEST_PREPARED = 60  # characters on average. People search longer cells, and seldom filter them.
_PREPARED_AT_ONCE = 8
_RELEASE = version("halver")  # another may read dates differently
_IN_MEMORY = Memo[ColumnValues](24)


def values_of(session: Session, project: Project, column: str) -> ColumnValues:
    """A first call may read every row: make it outside a write."""
    key = project.cache_key, project.cells_version, column
    values = _IN_MEMORY.get(key, lambda: _load_or_read(session, project, column))
    return _unless_doubtful(session, project, column, values)


def folder_of(settings: Settings, project: Project) -> Path:
    name = f"corpus-{project.cells_version}-columns-{_RELEASE}"
    return settings.data_dir / "cache" / project.cache_key / name


def is_prepared(settings: Settings, project: Project) -> bool:
    return project.document_count < SAVED_FROM or (folder_of(settings, project) / "tried").exists()


def prepare(settings: Settings, session: Session, project: Project) -> None:
    """Save the columns of short cells ahead, so that no page waits for a pass over the rows."""
    folder = _make_folder(settings, project)
    sample = documents.uploaded(session, project, range(min(project.document_count, 500)))
    short = [
        column
        for column in project.columns
        if np.mean([len(plain(cell_in(row, column))) for *_, row in sample]) <= _LONGEST_PREPARED
    ]
    try:
        for start in range(0, len(short), _PREPARED_AT_ONCE):
            _read(session, project, short[start : start + _PREPARED_AT_ONCE])
    finally:  # after a failure, each column is still made when it is first needed
        (folder / "tried").touch()


def _load_or_read(session: Session, project: Project, column: str) -> ColumnValues:
    path = _path(_settings_of(session), project, column)
    with suppress(array_files.LostFileError, OSError):
        if path.exists():
            return ColumnValues.from_arrays(array_files.load(path))
    return _read(session, project, [column])[0]


def _read(session: Session, project: Project, columns: Sequence[str]) -> list[ColumnValues]:
    known: list[dict[object, int]] = [{} for _ in columns]
    cells: list[list[Any]] = [[] for _ in columns]
    codes = [array("i") for _ in columns]
    for batch in documents.batches(range(project.document_count)):
        rows = documents.uploaded(session, project, batch)
        for column, code_of, distinct, coded in zip(columns, known, cells, codes, strict=True):
            for _, halver_id, row in paced(rows):
                cell = halver_id if column == IDS else cell_in(row, column)
                # To Python, 1, 1.0 and True are one key, and a list is none.
                key = cell if type(cell) in (str, int, type(None)) else (exact_json.dumps(cell),)
                coded.append(code := code_of.setdefault(key, len(code_of)))
                if code == len(distinct):
                    distinct.append(cell)
    files = sources.of_project(session, project)
    found = [
        ColumnValues(distinct, np.array(coded, np.int32)).with_dates(files, column)
        for column, distinct, coded in zip(columns, cells, codes, strict=True)
    ]
    if project.document_count >= SAVED_FROM:
        settings = _settings_of(session)
        for column, values in zip(columns, found, strict=True):
            with suppress(OSError):  # such as a full disk, which then only costs time
                _make_folder(settings, project)
                array_files.save(_path(settings, project, column), values.to_arrays())
    return found


def _unless_doubtful(
    session: Session, project: Project, column: str, values: ColumnValues
) -> ColumnValues:
    for file in sources.of_project(session, project) if values.open_dates else ():
        is_open = file.position in values.open_dates and column.casefold() not in file.date_orders
        if is_open and documents.remaining(session, project)[file.position : file.rows.stop].any():
            return DoubtfulDates(
                values,
                f"The dates in “{column}” of “{file.name}” could be day-first or month-first. "
                "A lead can say which on the Data page.",
            )
    return values


def _path(settings: Settings, project: Project, column: str) -> Path:
    name = hashlib.sha256(ascii(column).encode()).hexdigest()[:32]
    return folder_of(settings, project) / f"{name}.npz"


def _make_folder(settings: Settings, project: Project) -> Path:
    return settings.folder("cache", project.cache_key, folder_of(settings, project).name)


def _settings_of(session: Session) -> Settings:
    """`Database` puts them there, so that a filter's callers need not pass them on."""
    settings: Settings = session.get_bind().get_execution_options()["halver_settings"]
    return settings
