"""A question's threshold and recall target, and the conditions under which it was picked for."""

from sqlalchemy.orm import Mapped, mapped_column

from halver.store.base import Base, owner_key


class Targets(Base):
    """A question has no row until its lead changes a default."""

    __tablename__ = "targets"

    question_id: Mapped[int] = owner_key("questions", primary_key=True)
    threshold: Mapped[float]
    """A score above it is a +."""
    recall: Mapped[float]
    trust: Mapped[str]
    """How much credit the advice to stop may give the model for its ranking."""


class PickPeriod(Base):
    """The start of a run of picks under the same conditions. Rows are only ever added."""

    __tablename__ = "reading_starts"

    question_id: Mapped[int] = owner_key("questions", primary_key=True)
    revision: Mapped[int] = mapped_column(primary_key=True)
    """The question's revision at that pick."""
    conditions: Mapped[str]
    """JSON: which documents there were to pick from, how they were picked, and the targets."""
