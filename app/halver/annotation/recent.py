"""A person's latest answers, as the label page lists them after every one."""

from typing import NamedTuple

from sqlalchemy import and_, bindparam, func, select
from sqlalchemy.orm import Session, aliased

from halver.annotation import reasons
from halver.annotation.history import IS_DECIDED
from halver.store import direct
from halver.store.answers import Answer, Kind, LabelRow, Vote
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question


class RecentAnswer(NamedTuple):
    position: int
    halver_id: str
    opening: str
    kind: Kind
    value: str | None
    """Like `reason`, a lead's decision where there is one."""
    reason: str | None


_DECISION = aliased(Answer)
_LATEST = (
    select(
        Vote.position,
        Document.halver_id,
        func.substr(Document.text, 1, 100),
        Vote.kind,
        func.coalesce(LabelRow.value, Vote.value),
        func.coalesce(_DECISION.reason, Answer.reason),
    )
    .join_from(Vote, Answer)
    .join(
        Document,
        and_(Document.project_id == bindparam("project"), Document.position == Vote.position),
    )
    .outerjoin(LabelRow, IS_DECIDED)
    .outerjoin(_DECISION, _DECISION.id == LabelRow.decision_id)
    .where(Vote.question_id == bindparam("question"), Vote.user_id == bindparam("user"))
    .order_by(Vote.answer_id.desc())
    .limit(6)
)


def answers(session: Session, question: Question, user: User) -> list[RecentAnswer]:
    whose = {"project": question.project_id, "question": question.id, "user": user.id}
    found = [RecentAnswer(*row) for row in direct.run(session, _LATEST, **whose)]
    return [each._replace(reason=reasons.name_of(question, each.reason)) for each in found]
