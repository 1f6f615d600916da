"""Projects, their members and their questions."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, UniqueConstraint, false
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from halver.store.base import Base, now, owner_key, random_name
from halver.store.classes import YES_AND_NO, Classes, FormerClass


class Project(Base):
    __tablename__ = "projects"
    __table_args__ = ({"sqlite_autoincrement": True},)  # an old link never opens a new project

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    document_count: Mapped[int] = mapped_column(default=0)
    """Documents at this position or later belong to an unfinished import, and nobody sees them."""
    corpus_version: Mapped[str] = mapped_column(default=random_name)
    """Changes whenever the texts do. Features are kept under it."""
    cells_revision: Mapped[int] = mapped_column(default=0, server_default="0")
    """Goes up when cells change, or the way that their dates are read."""
    texts_changed_at: Mapped[datetime | None]
    """When stored texts were last rewritten."""
    copies_revision: Mapped[int] = mapped_column(default=0)
    """Goes up when copies, removed rows or cells change, while the texts stay."""
    cache_key: Mapped[str] = mapped_column(default=random_name)
    columns: Mapped[list[str]] = mapped_column(JSON, default=list)
    shown_columns: Mapped[list[str]] = mapped_column(JSON, default=list)
    """What annotators see beside the text."""
    blinded_columns: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    """Those that were shown until screening was made blind. None while it is not."""
    parting_columns: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    """They tell references of one text apart, in a project whose shown columns once did."""
    had_embeddings: Mapped[bool | None]
    """Whether its model ever had them, so that results wait for them. None if not known."""
    problem: Mapped[str | None]
    """Why the features could not be made, while that lasts."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    deleted_at: Mapped[datetime | None]

    @property
    def is_blind(self) -> bool:
        return self.blinded_columns is not None

    @property
    def cells_version(self) -> str:
        """What is worked out from the uploaded columns is cached under it."""
        return f"{self.corpus_version}-{self.cells_revision}"


class Role(StrEnum):
    LEAD = "lead"
    ANNOTATOR = "annotator"


class Member(Base):
    __tablename__ = "members"

    project_id: Mapped[int] = owner_key("projects", primary_key=True)
    user_id: Mapped[int] = owner_key("users", primary_key=True)
    role: Mapped[Role]


class Question(Base):
    __tablename__ = "questions"
    __table_args__ = (UniqueConstraint("project_id", "key"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[int] = owner_key("projects")
    key: Mapped[str]
    prompt: Mapped[str] = mapped_column(default="")
    keywords: Mapped[str] = mapped_column(default="")
    hint_column: Mapped[str | None]
    """Holds another tool's labels or scores, which annotators must never see."""
    guidelines: Mapped[str] = mapped_column(default="")
    class_names: Mapped[list[str]] = mapped_column(JSON, default=lambda: list(YES_AND_NO))
    class_values: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))
    """One for each name. None where the classes are numbered by their order."""
    next_class_value: Mapped[int | None]
    """So that a removed class's value is not given to another."""
    former_classes: Mapped[list[FormerClass] | None] = mapped_column(JSON(none_as_null=True))
    """Those that are merged or removed, oldest first. None where there has never been one."""
    reasons: Mapped[list[str]] = mapped_column(JSON, default=list, server_default="[]")
    """For answering no. Where people give different ones, the earlier in this list counts."""
    reason_names: Mapped[dict[str, str]] = mapped_column(JSON, default=dict, server_default="{}")
    """By the value that answers hold, with those that have left the list."""
    words_for: Mapped[list[str]] = mapped_column(JSON, default=list, server_default="[]")
    words_against: Mapped[list[str]] = mapped_column(JSON, default=list, server_default="[]")
    """Like `words_for`, highlighted on the label page."""
    strategy: Mapped[str]
    goal: Mapped[str]
    answers_needed: Mapped[int] = mapped_column(default=1)
    overlap: Mapped[float] = mapped_column(default=1.0)
    """The share of documents that need `answers_needed` answers. The others need one."""
    row_filter: Mapped[list[dict[str, str]]] = mapped_column(JSON, default=list)
    """Conditions on the uploaded columns. The question covers only the rows that meet them."""
    follows: Mapped[str | None]
    """Another question's key. This one is asked only of its includes, and of every one."""
    update_position: Mapped[int | None]
    """Where the new search of an updated review begins. Earlier records are not asked."""
    revision: Mapped[int] = mapped_column(default=0)
    """Goes up with every change to the labels, so that any process can catch up."""
    hidden: Mapped[bool] = mapped_column(default=False, server_default=false())
    deleted_at: Mapped[datetime | None]

    project: Mapped[Project] = relationship(lazy="joined", innerjoin=True)

    @property
    def blind(self) -> bool:
        return self.project.is_blind

    @property
    def classes(self) -> Classes:
        return Classes(self.class_names, self.class_values, self.former_classes)


def lock_project(session: Session, project_id: int) -> Project:
    """The project, read again and locked for this transaction."""
    lock = {"key_share": True}  # FOR NO KEY UPDATE, so rows that refer to it can still be added
    return session.get_one(Project, project_id, with_for_update=lock, populate_existing=True)
