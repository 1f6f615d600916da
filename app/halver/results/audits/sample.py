"""An audit's sample: how it was answered, and which of its documents to ask next."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session, aliased

from halver.annotation import labels, reservations
from halver.selection.question_model import QuestionModel
from halver.store import direct, documents
from halver.store.answers import LabelRow
from halver.store.audits import IS_OPEN, Audit, AuditDraw, open_audit
from halver.store.classes import Classes
from halver.store.documents import Document
from halver.store.projects import Question

_UNANSWERED = (
    select(AuditDraw.position)
    .join(Audit)
    .where(IS_OPEN, ~labels.ANSWERED.where(LabelRow.position == AuditDraw.position).exists())
    .order_by(AuditDraw.turn)
)
_COPY, _ORIGINAL = aliased(Document), func.coalesce(Document.copy_of, Document.position)
_COPIES = select(_COPY.position).filter_by(project_id=bindparam("project"), copy_of=_ORIGINAL)
_ANSWERED_DRAWS = (
    select(func.count())
    .join_from(AuditDraw, Document, Document.position == AuditDraw.position)
    .where(AuditDraw.audit_id == bindparam("audit"), Document.project_id == bindparam("project"))
    .where(
        labels.ANSWERED.where(LabelRow.position == _ORIGINAL).exists()
        | labels.ANSWERED.where(LabelRow.position.in_(_COPIES.correlate(Document))).exists()
    )
)


class Answered(NamedTuple):
    draws: list[AuditDraw]
    values: list[str | None]
    """Each draw's label as it stands. None until it is settled."""

    @property
    def missing(self) -> int:
        return self.values.count(None)

    def corrected(self, classes: Classes) -> int:
        """Of a finished audit: how many labels have changed or gone since, class changes aside."""
        then = (classes.counts_as(draw.value) for draw in self.draws)
        now = map(classes.counts_as, self.values)
        return sum(was not in (None, value) for was, value in zip(then, now, strict=True))


def progress(session: Session, question: Question) -> tuple[int, int] | None:
    """The open audit's answered rows, and all its rows. Quick enough for each pick."""
    if (audit := open_audit(session, question)) is None:
        return None
    where = {"audit": audit.id, "question": question.id, "project": question.project_id}
    return direct.run(session, _ANSWERED_DRAWS, **where).scalar_one(), audit.size


def draws(session: Session, audit: Audit) -> list[AuditDraw]:
    query = select(AuditDraw).filter_by(audit_id=audit.id).order_by(AuditDraw.turn)
    return list(session.scalars(query))


def answered(session: Session, question: Question, audit: Audit) -> Answered:
    drawn = draws(session, audit)
    copies = documents.copies(session, question.project)
    settled = labels.shared_with_copies(session, question, copies)
    remains = documents.remaining(session, question.project)  # removing a row corrects nothing
    values = [settled.get(d.position) if remains[d.position] else d.value for d in drawn]
    return Answered(drawn, values)


def next_to_ask(
    session: Session, question: Question, model: QuestionModel, avoid: Collection[int]
) -> int | None:
    """The open audit's first document that nobody has answered."""
    unanswered = direct.run(session, _UNANSWERED, question=question.id).scalars().all()
    for position in model.originals(unanswered):
        is_free = position not in avoid and position not in model.labels
        if is_free and reservations.needs_answer(session, question, position):
            return position
    return None
