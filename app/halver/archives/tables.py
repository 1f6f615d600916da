"""Which tables and rows are archived: any with a foreign key that leads to a project."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Column, ColumnElement, Select, Table, select, true

from halver.store.base import Base
from halver.store.documents import Document
from halver.store.imports import Import, ImportState
from halver.store.projects import Project

NOT_ARCHIVED = {
    "users": "Only the names of those who worked in the project go in.",
    "members": "An archive gives nobody access.",
    "invitations": "They give access.",
    "credentials": "They are secrets.",
    "sign_in_attempts": "They belong to no project.",
    "reservations": "They hold a document for someone's screen.",
}
# Caches are kept under these names, so a project that comes back gets new ones.
NEVER_KEPT = {"projects.cache_key", "projects.corpus_version", "projects.problem"}
NOT_ARCHIVED_COLUMNS = NEVER_KEPT | {"projects.deleted_at", "documents.copy_of"}
UNDECLARED_KEYS = {"answers.replaces": "answers", "labels.decision_id": "answers"}
"""Columns that hold another row's id without a foreign key, with that row's table."""

ENDED = (ImportState.DONE, ImportState.FAILED)


def archived() -> list[Table]:
    """Each comes after the tables that it refers to."""
    found: list[Table] = []
    for table in Base.metadata.sorted_tables:
        is_owned = table is Project.__table__ or _owner_keys(table, found)
        if is_owned and table.name not in NOT_ARCHIVED:
            found.append(table)
    return found


def references(table: Table) -> dict[str, str]:
    """The columns that hold ids, with the tables that those are ids of."""
    found = {c.name: UNDECLARED_KEYS[str(c)] for c in table.columns if str(c) in UNDECLARED_KEYS}
    for key in table.foreign_keys:
        column = key.column
        while column.foreign_keys:  # part of a key that is itself borrowed
            column = next(iter(column.foreign_keys)).column
        if column.name == "id":
            found[key.parent.name] = column.table.name
    return found


def rows(table: Table, without: Collection[str], project_id: int | None = None) -> Select[Any]:
    """One project's rows or everyone's, without what an unfinished import has left."""
    query = select(*(c for c in table.columns if str(c) not in without))
    if project_id is not None:
        query = query.where(belongs_to(table, project_id))
    if table is Document.__table__:
        count = select(Project.document_count).where(Project.id == Document.project_id)
        query = query.where(Document.position < count.scalar_subquery())
    is_whole = Import.state.in_(ENDED) if table is Import.__table__ else true()
    return query.where(is_whole).order_by(*table.primary_key)


def belongs_to(table: Table, project_id: int) -> ColumnElement[bool]:
    if table is Project.__table__:
        return table.c.id == project_id
    column, target = _owner_keys(table, archived())[0]
    if target.table is Project.__table__:
        return column == project_id
    return column.in_(select(target).where(belongs_to(target.table, project_id)))


def _owner_keys(table: Table, owned: list[Table]) -> list[tuple[Column[Any], Column[Any]]]:
    """The keys that lead to the project, the surest and shortest way first."""
    keys = [
        (key.parent, key.column)
        for key in table.foreign_keys
        if key.column.table in owned and key.column.table is not table and key.column.name == "id"
    ]
    return sorted(keys, key=lambda key: (key[0].nullable, owned.index(key[1].table)))
