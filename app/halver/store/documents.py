"""A project's documents, in upload order."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    JSON,
    LargeBinary,
    Text,
    UniqueConstraint,
    cast,
    column,
    insert,
    select,
    table,
    text,
    update,
)
from sqlalchemy.orm import Mapped, Session, mapped_column, undefer

from halver import exact_json
from halver.memo import Memo
from halver.store.base import Base, owner_key, partial_index
from halver.store.projects import Project

_Key = TypeVar("_Key", int, str)
_BATCH = 500
_IS_COPY = text("copy_of IS NOT NULL")
_IS_BLANK = text("text = ''")
_REMOVED = Memo[NDArray[np.intp]](64)

Uploaded = tuple[int, str, dict[str, Any]]
"""A row's position, id and cells."""


class Document(Base):
    __tablename__ = "documents"
    __table_args__ = (
        UniqueConstraint("project_id", "halver_id"),
        partial_index("ix_documents_copies", "project_id", "copy_of", "position", where=_IS_COPY),
        partial_index("ix_documents_blanks", "project_id", "position", where=_IS_BLANK),
    )

    project_id: Mapped[int] = owner_key("projects", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    """Counts from 0 without gaps. It is also the document's row in the features."""
    halver_id: Mapped[str]
    copy_of: Mapped[int | None]
    """The one that people read in its place: it shows exactly the same, or was merged with it."""
    fingerprint: Mapped[bytes | None] = mapped_column(LargeBinary)
    """A hash of the text. None where an equal text does not make a copy."""
    text: Mapped[str]
    cells: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)
    """The uploaded row, exactly."""
    number_formats: Mapped[dict[str, str | int] | None] = mapped_column(
        JSON(none_as_null=True), deferred=True
    )
    """The cells that were numbers, dates or booleans in a workbook, each with its format there."""
    nesting: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    """Where its dotted columns stood in a nested record."""


class RemovedRow(Base):
    """A document that a lead took out. It is a copy only of one that remains."""

    __tablename__ = "removed_rows"

    project_id: Mapped[int] = owner_key("projects", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    document_count: Mapped[int]
    """The project's at the time. Rows that are added later take no label from this one."""


def batches(positions: Iterable[_Key]) -> Iterator[list[_Key]]:
    """Few enough at a time to be bound as parameters."""
    remaining = iter(positions)
    return iter(lambda: list(islice(remaining, _BATCH)), [])


def add(session: Session, rows: Sequence[Mapping[str, Any]]) -> None:
    """Their cells are JSON text already, so that encoding does not lengthen the transaction."""
    untyped = table(Document.__tablename__, *map(column, rows[0]))
    session.connection().execute(insert(untyped), rows)


def at_positions(session: Session, project: Project, positions: Iterable[int]) -> list[Document]:
    """In the order asked for."""
    found: list[Document] = []
    for batch in batches(positions):
        query = select(Document).filter_by(project_id=project.id)
        by_position = {
            d.position: d for d in session.scalars(query.where(Document.position.in_(batch)))
        }
        found += [by_position[position] for position in batch]
    return found


def with_ids(session: Session, project: Project, ids: Iterable[str]) -> dict[str, Document]:
    """For one batch of ids. Their cells are loaded too."""
    query = select(Document).filter_by(project_id=project.id).where(Document.halver_id.in_(ids))
    return {d.halver_id: d for d in session.scalars(query.options(undefer(Document.cells)))}


def texts(session: Session, project: Project, start: int, stop: int) -> list[str]:
    query = select(Document.text).filter_by(project_id=project.id).order_by(Document.position)
    return list(session.scalars(query.where(Document.position.between(start, stop - 1))))


def uploaded(session: Session, project: Project, positions: Sequence[int]) -> list[Uploaded]:
    """One batch of rows. Their positions are in rising order."""
    if not len(positions):
        return []
    first, last = positions[0], positions[-1]
    is_run = last - first + 1 == len(positions)
    wanted = Document.position.between(first, last) if is_run else Document.position.in_(positions)
    query = select(Document.position, Document.halver_id, cast(Document.cells, Text))
    query = query.where(Document.project_id == project.id, wanted).order_by(Document.position)
    rows = session.connection().execute(query).all()
    cells = exact_json.loads(f"[{','.join(row[2] for row in rows)}]")  # quicker than one by one
    return [(row[0], row[1], each) for row, each in zip(rows, cells, strict=True)]


def number_formats(
    session: Session, project: Project, positions: Sequence[int]
) -> dict[int, dict[str, str | int]]:
    """For those in one batch of rows that have any."""
    query = select(Document.position, Document.number_formats).filter_by(project_id=project.id)
    query = query.where(Document.position.in_(positions), Document.number_formats.is_not(None))
    return {position: found for position, found in session.execute(query) if found}


def nestings(session: Session, project: Project, positions: Sequence[int]) -> dict[int, Any]:
    """For those in one batch of rows that came nested."""
    query = select(Document.position, Document.nesting).filter_by(project_id=project.id)
    query = query.where(Document.position.in_(positions), Document.nesting.is_not(None))
    return dict(session.execute(query).all())


def ids(session: Session, project: Project, positions: Collection[int]) -> dict[int, str]:
    """For one batch of rows."""
    query = select(Document.position, Document.halver_id).filter_by(project_id=project.id)
    return dict(session.execute(query.where(Document.position.in_(positions))).all())


def copies(session: Session, project: Project) -> dict[int, int]:
    """Each copy's position, with that of its original."""
    query = select(Document.position, Document.copy_of).filter_by(project_id=project.id)
    return {
        position: original
        for position, original in session.execute(query.where(_IS_COPY))
        if original is not None and max(position, original) < project.document_count
    }


def set_originals(session: Session, project: Project, originals: Mapping[int, int | None]) -> None:
    for batch in batches(originals):
        rows = [{"project_id": project.id, "position": p, "copy_of": originals[p]} for p in batch]
        session.execute(update(Document), rows)


def blanks(session: Session, project: Project) -> list[int]:
    """The positions of rows without text."""
    query = select(Document.position).filter_by(project_id=project.id).where(_IS_BLANK)
    return [position for position in session.scalars(query) if position < project.document_count]


def removed(session: Session, project: Project) -> NDArray[np.intp]:
    """The positions of the removed rows, in rising order. Cached, so do not change the array."""

    def read() -> NDArray[np.intp]:
        query = select(RemovedRow.position).filter_by(project_id=project.id)
        query = query.where(RemovedRow.position < project.document_count).order_by("position")
        return np.fromiter(session.connection().scalars(query), np.intp)

    return _REMOVED.get((project.cache_key, project.copies_revision, project.document_count), read)


def remaining(session: Session, project: Project) -> NDArray[np.bool_]:
    """For each position, whether its row is not removed."""
    flags = np.ones(project.document_count, dtype=bool)
    flags[removed(session, project)] = False
    return flags


def remaining_count(session: Session, project: Project) -> int:
    return project.document_count - len(removed(session, project))


def removals(session: Session, project: Project) -> dict[int, int]:
    """Each removed row's position, with the project's size when it was removed."""
    query = select(RemovedRow.position, RemovedRow.document_count).filter_by(project_id=project.id)
    return dict(session.connection().execute(query).all())
