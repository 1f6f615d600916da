"""Documents on which people disagree or are unsure."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import func, select, tuple_
from sqlalchemy.orm import Session

from halver.annotation import decisions, labels, reasons
from halver.annotation.decisions import Decision
from halver.store import documents
from halver.store.answers import OPINIONS, Answer, Kind, LabelRow, LabelState, Vote
from halver.store.classes import NO
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question


class Dispute(NamedTuple):
    document: Document
    opinions: list[tuple[str, Answer]]
    """Each person's name, with their current answer."""
    decision: Decision | None
    reason: str | None
    """The final one, if it is excluded."""


def undecided(session: Session, question: Question, after: int | None, count: int) -> list[Dispute]:
    """Oldest first, from after that position: the list shrinks as the lead works through it."""
    query = select(LabelRow.position).filter_by(question_id=question.id, state=LabelState.DISPUTED)
    if after is not None and (last := session.get(LabelRow, (question.id, after))):
        query = query.where(tuple_(LabelRow.since, LabelRow.position) > (last.since, last.position))
    query = query.where(labels.IS_COUNTED).order_by(LabelRow.since, LabelRow.position).limit(count)
    return at(session, question, list(session.scalars(query)))


def with_different_reasons(session: Session, question: Question) -> list[int]:
    """Excluded documents for which people gave different reasons, and no lead has chosen."""
    query = select(LabelRow.position).filter_by(
        question_id=question.id, state=LabelState.SETTLED, value=NO, decision_id=None
    )
    its_vote = (Vote.question_id == LabelRow.question_id) & (Vote.position == LabelRow.position)
    query = query.join(Vote, its_vote).join(Vote.answer).where(labels.counted(session, question))
    query = query.group_by(LabelRow.position).having(func.count(Answer.reason.distinct()) > 1)
    return list(session.scalars(query.order_by(LabelRow.position)))


def decided(session: Session, question: Question, offset: int, count: int) -> list[Dispute]:
    """Newest first, so that a slip is easy to find."""
    query = select(LabelRow.position).filter_by(question_id=question.id)
    query = query.where(LabelRow.decision_id.is_not(None)).order_by(LabelRow.decision_id.desc())
    return at(session, question, list(session.scalars(query.offset(offset).limit(count))))


def at(session: Session, question: Question, positions: list[int]) -> list[Dispute]:
    votes = select(User.name, Vote).join(Vote).filter_by(question_id=question.id)
    votes = votes.where(Vote.position.in_(positions), Vote.kind.in_(OPINIONS))
    opinions = defaultdict(list)
    for name, vote in session.execute(votes.order_by(User.folded_name)):
        opinions[vote.position].append((name, vote.answer))
    imported = select(Answer).filter_by(question_id=question.id, user_id=None, kind=Kind.LABEL)
    imported = imported.where(Answer.position.in_(positions)).order_by(Answer.id)
    for position, answer in {each.position: each for each in session.scalars(imported)}.items():
        opinions[position].append(("The uploaded file", answer))
    rulings = decisions.current(session, question, positions)
    final = reasons.of_labels(session, question, positions)
    return [
        Dispute(each, opinions[each.position], rulings.get(each.position), final.get(each.position))
        for each in documents.at_positions(session, question.project, positions)
    ]
