"""The file that each document came from, and the references that came in twice."""

from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, select, true
from sqlalchemy.orm import Mapped, Session, mapped_column

from halver.store.base import Base, owner_key
from halver.store.projects import Project


class SourceFile(Base):
    """Its rows are the `size` documents from `position` on."""

    __tablename__ = "source_files"

    project_id: Mapped[int] = owner_key("projects", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    size: Mapped[int]
    name: Mapped[str]
    content_hash: Mapped[str]
    plan: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict, server_default="{}")
    """How it was read, with today's text columns."""
    date_orders: Mapped[dict[str, str]] = mapped_column(JSON, default=dict, server_default="{}")
    """By column in lower case, the lead's word on dates that could be day-first or month-first."""
    keeps_markup: Mapped[bool] = mapped_column(server_default=true())
    """Whether tags were left in its texts, as the first release always did."""

    @property
    def rows(self) -> range:
        return range(self.position, self.position + self.size)

    @property
    def text_columns(self) -> list[str]:
        return list(self.plan["columns"]["text"]) if self.plan else []


class MergeState(StrEnum):
    OFFERED = "offered"
    MERGED = "merged"
    APART = "apart"


class Likeness(StrEnum):
    """The surest first."""

    DOI = "doi"
    TITLE = "title"
    SUBTITLE = "subtitle"
    TITLE_ALONE = "title-alone"
    """The title is a short one, or the abstracts differ."""
    DOI_ALONE = "doi-alone"
    """The titles differ, as with a conference's abstracts that share one DOI."""


class Merge(Base):
    """A reference that seems to repeat an earlier one. Merged, the two count as copies."""

    __tablename__ = "merges"

    project_id: Mapped[int] = owner_key("projects", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    earlier_position: Mapped[int]
    likeness: Mapped[Likeness]
    state: Mapped[MergeState] = mapped_column(default=MergeState.OFFERED)


def of_project(session: Session, project: Project) -> list[SourceFile]:
    """In upload order, with those whose rows were all removed."""
    query = select(SourceFile).filter_by(project_id=project.id).order_by(SourceFile.position)
    return list(session.scalars(query))
