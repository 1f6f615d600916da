"""One person's current answers, with the decisions that overrule them."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import and_, bindparam, select
from sqlalchemy.orm import Session

from halver.annotation import decisions
from halver.annotation.decisions import Decision
from halver.store import direct
from halver.store.answers import OPINIONS, Answer, Kind, LabelRow, Vote
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question


class Entry(NamedTuple):
    document: Document
    vote: Vote | None
    decision: Decision | None = None

    def last_act(self, user: User) -> int:
        """The id of the user's latest answer or decision here, or 0."""
        decided = self.decision.id if self.decision and self.decision.user_id == user.id else 0
        return max(self.vote.answer_id if self.vote else 0, decided)


IS_DECIDED = and_(
    LabelRow.question_id == Vote.question_id,
    LabelRow.position == Vote.position,
    LabelRow.decision_id.is_not(None),
    Vote.kind != Kind.SKIP,
)
"""Joins an answer to its label, where a decision takes its place in the history and the counts."""

_VOTES = select(Vote).where(
    Vote.question_id == bindparam("question"),
    Vote.user_id == bindparam("user"),
    Vote.position.in_(bindparam("positions", expanding=True)),
)
_LAST_NOTE = (
    select(Answer.note)
    .filter_by(question_id=bindparam("question"), position=bindparam("at"))
    .where(Answer.user_id == bindparam("user"), Answer.kind.in_([*OPINIONS, Kind.SKIP]))
    .order_by(Answer.id.desc())
    .limit(1)
)


def last_note(session: Session, question: Question, user: User, position: int) -> str:
    """Even that of an answer which was taken back, so that it comes up with its document."""
    where = {"question": question.id, "user": user.id, "at": position}
    return direct.run(session, _LAST_NOTE, **where).scalar() or ""


def entries(
    session: Session, question: Question, user: User, found: Sequence[Document], is_lead: bool
) -> list[Entry]:
    """One page of documents. An annotator learns of a decision only once they have answered."""
    positions = [document.position for document in found]
    where = {"question": question.id, "user": user.id, "positions": positions}
    votes = {vote.position: vote for vote in session.scalars(_VOTES, where)}
    if not is_lead:
        positions = [position for position, vote in votes.items() if vote.kind is not Kind.SKIP]
    decided = decisions.current(session, question, positions) if positions else {}
    return [Entry(each, votes.get(each.position), decided.get(each.position)) for each in found]
