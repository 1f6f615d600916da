"""The log of answers, and the votes and labels that are derived from it."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from halver.store.base import Base, now, owner_key, partial_index
from halver.store.projects import Role

# As text, since SQLite uses a partial index only where the query spells its condition out.
IS_DECISION = text("kind = 'decision'")
_HAS_BATCH = text("batch IS NOT NULL")
_IS_DECIDED = text("decision_id IS NOT NULL")


class Kind(StrEnum):
    LABEL = "label"
    UNSURE = "unsure"
    SKIP = "skip"
    UNDO = "undo"
    DECISION = "decision"
    """A lead's ruling on a disagreement. It is no vote, so it does not count in agreement."""
    BATCH = "batch"
    """A label that a lead gave to many documents at once. It is no vote either."""


OPINIONS = (Kind.LABEL, Kind.UNSURE)


class Origin(StrEnum):
    """How the person got to see the document. Estimates depend on it."""

    PICKED = "picked"
    SEARCHED = "searched"
    IMPORTED = "imported"
    AUDITED = "audited"
    SECOND_OPINION = "second-opinion"
    BATCH = "batch"


class Answer(Base):
    """One person's label, skip, undo or decision. Rows are only ever added."""

    __tablename__ = "answers"
    __table_args__ = (
        Index(None, "question_id", "position"),
        partial_index("ix_answers_decisions", "question_id", "user_id", "id", where=IS_DECISION),
        partial_index(
            "ix_answers_batches", "question_id", "batch", "kind", "origin", where=_HAS_BATCH
        ),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = owner_key("questions")
    position: Mapped[int]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    """None for a label that came in a file."""
    role: Mapped[Role | None]
    """The person's role at the time, where it is known."""
    kind: Mapped[Kind]
    value: Mapped[str | None]
    origin: Mapped[Origin]
    picked_at: Mapped[int | None]
    """The question's revision when the document was assigned."""
    replaces: Mapped[int | None]
    """The same person's answer that this one corrects or undoes."""
    note: Mapped[str] = mapped_column(default="")
    reason: Mapped[str | None]
    """Why the answer is no: a key of the question's `reason_names`."""
    batch: Mapped[int | None]
    """The batch of labels that it gives or takes back. A question's are counted from 1."""
    seconds: Mapped[float | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class Vote(Base):
    """One person's current answer on one document."""

    __tablename__ = "votes"
    __table_args__ = (
        Index(None, "question_id", "user_id", "kind", "value", "answer_id"),
        Index(None, "question_id", "user_id", "answer_id"),
    )

    question_id: Mapped[int] = owner_key("questions", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    answer_id: Mapped[int] = owner_key("answers", index=True)
    kind: Mapped[Kind]
    value: Mapped[str | None]

    answer: Mapped[Answer] = relationship(lazy="joined", innerjoin=True)

    def stand_for(self, answer: Answer) -> None:
        self.answer, self.kind, self.value = answer, answer.kind, answer.value


class LabelState(StrEnum):
    OPEN = "open"
    WAITING = "waiting"
    """The answers agree, but more are needed. It trains the model, but is not yet exported."""
    SETTLED = "settled"
    DISPUTED = "disputed"


class LabelRow(Base):
    """The label that follows from everyone's answers on one document."""

    __tablename__ = "labels"
    __table_args__ = (
        Index(None, "question_id", "revision"),
        Index(None, "question_id", "state", "value"),
        partial_index("ix_labels_decided", "question_id", "decision_id", where=_IS_DECIDED),
    )

    question_id: Mapped[int] = owner_key("questions", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    state: Mapped[LabelState]
    value: Mapped[str | None]
    """None while the label is open or disputed."""
    decision_id: Mapped[int | None]
    """The lead's decision that settles it."""
    batch: Mapped[int | None]
    """The batch that settles it."""
    origin: Mapped[Origin]
    picked_at: Mapped[int | None]
    """Like `origin`, that of the first answer."""
    since: Mapped[int]
    """The question's revision when the document was first answered. It orders the labels."""
    revision: Mapped[int]


class Reservation(Base):
    """A document that is on one person's screen."""

    __tablename__ = "reservations"
    __table_args__ = (UniqueConstraint("question_id", "user_id"),)

    question_id: Mapped[int] = owner_key("questions", primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    origin: Mapped[Origin]
    picked_at: Mapped[int | None]
    labels_used: Mapped[int]
    created_at: Mapped[datetime] = mapped_column(default=now)
    expires_at: Mapped[datetime]
