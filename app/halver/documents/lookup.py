"""Looking documents up."""

from collections.abc import Iterable

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver import typed_text
from halver.errors import NotFoundError
from halver.formats.table import Cell
from halver.store import documents
from halver.store.documents import Document
from halver.store.projects import Project

_OF_PROJECT = select(Document).filter_by(project_id=bindparam("project"))
_WITH_ID = _OF_PROJECT.filter_by(halver_id=bindparam("id"))
_AT = _OF_PROJECT.filter_by(position=bindparam("position"))


def with_id(session: Session, project: Project, halver_id: str) -> Document:
    where, is_storable = {"project": project.id, "id": halver_id}, typed_text.is_storable(halver_id)
    return _published(project, session.scalar(_WITH_ID, where) if is_storable else None)


def at(session: Session, project: Project, position: int) -> Document:
    return _published(project, session.scalar(_AT, {"project": project.id, "position": position}))


def positions_of(session: Session, project: Project, ids: Iterable[str]) -> dict[str, int]:
    """By id. Unknown ones are left out."""
    query = select(Document.halver_id, Document.position).filter_by(project_id=project.id)
    found: dict[str, int] = {}
    for part in documents.batches(filter(typed_text.is_storable, ids)):
        rows = session.execute(query.where(Document.halver_id.in_(part)))
        found |= {name: position for name, position in rows if position < project.document_count}
    return found


def shown_cells(session: Session, project: Project, document: Document) -> dict[str, Cell]:
    """The columns that annotators see beside the text."""
    if not project.shown_columns:
        return {}
    query = select(Document.cells).filter_by(project_id=project.id, position=document.position)
    cells = session.execute(query).scalar_one()
    return {column: cells.get(column) for column in project.shown_columns}


def _published(project: Project, document: Document | None) -> Document:
    if document is None or document.position >= project.document_count:
        raise NotFoundError("There is no such document.")
    return document
