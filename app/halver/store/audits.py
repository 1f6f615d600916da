"""Audits, with their frozen model and scores, which could not be computed again."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, LargeBinary, bindparam, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from halver.errors import ConflictError, NotFoundError
from halver.store.base import Base, now, owner_key
from halver.store.projects import Question


class Audit(Base):
    __tablename__ = "audits"

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = owner_key("questions", index=True)
    number: Mapped[int]
    """Counts a question's audits from 1."""
    revision: Mapped[int]
    """The question's revision when the model was frozen."""
    labels_used: Mapped[int]
    """0 if there was no model. The snapshot's verdicts are then a column's labels, or all alike."""
    document_count: Mapped[int]
    threshold: Mapped[float | None]
    """None with more than two classes."""
    embedding_model: Mapped[str | None]
    strata_column: Mapped[str | None]
    """The column of labels that the sample was stratified by, in place of the model."""
    size: Mapped[int]
    unlabelled: Mapped[int]
    """How many rows the sample was drawn from."""
    known: Mapped[dict[str, int]] = mapped_column(JSON)
    """How many rows each class had by people's labels. They could not be drawn."""
    snapshot: Mapped[bytes] = mapped_column(LargeBinary, deferred=True)
    """Every row's verdict and score, and the strata, as NumPy arrays."""
    model_file: Mapped[bytes] = mapped_column(LargeBinary, deferred=True)
    findings: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    """Empty until it is finished, and never changed after."""
    created_at: Mapped[datetime] = mapped_column(default=now)
    finished_at: Mapped[datetime | None]

    @property
    def has_model(self) -> bool:
        return self.labels_used > 0


class AuditDraw(Base):
    """One row of an audit's sample."""

    __tablename__ = "audit_draws"

    audit_id: Mapped[int] = owner_key("audits", primary_key=True)
    turn: Mapped[int] = mapped_column(primary_key=True)
    position: Mapped[int]
    value: Mapped[str | None]
    """Its label when the audit finished. A later correction does not reach it."""


IS_OPEN = (Audit.question_id == bindparam("question")) & Audit.finished_at.is_(None)
_OPEN = select(Audit).where(IS_OPEN)
_OPEN_DRAWS = select(AuditDraw.position).join(Audit).where(IS_OPEN)


def open_audit(session: Session, question: Question) -> Audit | None:
    """A question has at most one that is not finished."""
    return session.scalar(_OPEN, {"question": question.id})


def in_open_audit(session: Session, question: Question, copies: Mapping[int, int]) -> set[int]:
    """The rows that it has drawn, with their copies."""
    drawn = session.scalars(_OPEN_DRAWS, {"question": question.id})
    originals = {copies.get(position, position) for position in drawn}
    shared = (copy for copy, original in copies.items() if original in originals)
    return originals.union(shared) if originals else set()


def audits_of(session: Session, question: Question) -> list[Audit]:
    """Newest first."""
    query = select(Audit).filter_by(question_id=question.id).order_by(Audit.number.desc())
    return list(session.scalars(query))


def numbered_audit(session: Session, question: Question, number: int) -> Audit:
    audit = session.scalar(select(Audit).filter_by(question_id=question.id, number=number))
    if audit is None:
        raise NotFoundError("This question has no such audit.")
    return audit


def finished_audit(session: Session, question: Question, number: int) -> Audit:
    """Until then the frozen verdicts stay hidden, so that they sway no answer."""
    audit = numbered_audit(session, question, number)
    if audit.finished_at is None:
        raise ConflictError("This audit is not finished yet.")
    return audit


def latest_with_threshold(session: Session, question: Question) -> Audit | None:
    """The latest finished audit of two classes. Only its scores can be cut somewhere else."""
    audits = [audit for audit in audits_of(session, question) if audit.has_model]
    return next((a for a in audits if a.finished_at and a.threshold is not None), None)
