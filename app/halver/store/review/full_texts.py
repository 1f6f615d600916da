"""A record's PDF. It is kept in the database, so that every server and every backup has it."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import LargeBinary, bindparam, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from halver.store import direct
from halver.store.base import Base, now, owner_key
from halver.store.projects import Project


class FullText(Base):
    """Without a file, it says that the report could not be retrieved."""

    __tablename__ = "full_texts"

    project_id: Mapped[int] = owner_key("projects", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    file_name: Mapped[str | None]
    content_hash: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)
    content: Mapped[bytes | None] = mapped_column(LargeBinary, deferred=True)


class Retrieval(NamedTuple):
    position: int
    file_name: str | None
    content_hash: str | None

    @property
    def has_file(self) -> bool:
        return self.content_hash is not None


_ALL = (
    select(FullText.position, FullText.file_name, FullText.content_hash)
    .filter_by(project_id=bindparam("project"))
    .order_by(FullText.created_at, FullText.position)
)


def by_record(
    session: Session, project: Project, copies: Mapping[int, int]
) -> dict[int, Retrieval]:
    """By the original's position. Among merged records, the latest file counts."""
    rows = [Retrieval(*row) for row in direct.run(session, _ALL, project=project.id)]
    rows.sort(key=lambda row: row.has_file)
    return {copies.get(row.position, row.position): row for row in rows}
