"""A lead's decisions, which settle a document whatever people have answered."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.annotation import labels, reasons
from halver.store import direct
from halver.store.answers import Answer, Kind, LabelRow, Origin, Vote
from halver.store.people import User
from halver.store.projects import Question, Role


class Decision(NamedTuple):
    id: int
    value: str
    user_id: int | None
    """None where a corrected file was imported by the command."""
    user_name: str | None
    reason: str | None


_CURRENT = (
    select(LabelRow.position, Answer.id, LabelRow.value, Answer.user_id, User.name, Answer.reason)
    .join_from(LabelRow, Answer, Answer.id == LabelRow.decision_id)
    .outerjoin(User)
    .where(LabelRow.question_id == bindparam("question"))
    .where(LabelRow.position.in_(bindparam("positions", expanding=True)))
)
_REASONED = (
    select(Vote.answer_id)
    .filter_by(question_id=bindparam("question"), position=bindparam("at"))
    .join(Vote.answer)
    .where(Answer.reason.is_not(None))
)


def current(
    session: Session, question: Question, positions: Collection[int]
) -> dict[int, Decision]:
    rows = direct.run(session, _CURRENT, question=question.id, positions=list(positions))
    return {
        position: Decision(id, value, user_id, user_name, reasons.name_of(question, reason))
        for position, id, value, user_id, user_name, reason in rows
    }


def own(session: Session, question: Question, lead: User, position: int) -> Decision | None:
    decision = current(session, question, [position]).get(position)
    return decision if decision and decision.user_id == lead.id else None


def store(
    session: Session,
    question: Question,
    lead: User,
    position: int,
    value: str,
    reason: str | None,
    revision: int,
    seen: int | None = None,
) -> bool:
    """Decide in a locked question. Without a reason, those that people gave still count.

    False, and nothing changes, if another decision has come since the one with the id `seen`.
    """
    labels.check(question, position, Kind.DECISION, value)
    if earlier := current(session, question, [position]).get(position):
        if earlier.value == value and reason in (None, earlier.reason):
            return True
        if seen not in (None, earlier.id):
            return False
    if reason or not direct.run(session, _REASONED, question=question.id, at=position).first():
        reason = reasons.checked(question, value, reason)
    session.add(
        Answer(
            question_id=question.id,
            position=position,
            user_id=lead.id,
            role=Role.LEAD,
            kind=Kind.DECISION,
            origin=Origin.SECOND_OPINION,
            value=value,
            reason=reason or None,
        )
    )
    labels.settle(session, question, revision, [position])
    return True
