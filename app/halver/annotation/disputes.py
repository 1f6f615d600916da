"""Documents on which people disagree or are unsure."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from halver.annotation import decisions, labels
from halver.annotation.decisions import Decision
from halver.store import documents
from halver.store.answers import OPINIONS, Answer, Kind, LabelRow, LabelState, Vote
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question


class Dispute(NamedTuple):
    document: Document
    opinions: list[tuple[str, Answer]]
    """Each person's name, with their standing answer."""
    decision: Decision | None


def open_ones(session: Session, question: Question, after: int | None, count: int) -> list[Dispute]:
    """Oldest first, from after that position: the list shrinks as the lead works through it."""
    query = select(LabelRow.position).filter_by(question_id=question.id, state=LabelState.DISPUTED)
    if after is not None and (last := session.get(LabelRow, (question.id, after))):
        query = query.where(tuple_(LabelRow.since, LabelRow.position) > (last.since, last.position))
    query = query.where(labels.IS_COUNTED).order_by(LabelRow.since, LabelRow.position).limit(count)
    return at(session, question, list(session.scalars(query)))


def decided_ones(session: Session, question: Question, offset: int, count: int) -> list[Dispute]:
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
    decided = decisions.standing(session, question, positions)
    return [
        Dispute(document, opinions[document.position], decided.get(document.position))
        for document in documents.at_positions(session, question.project, positions)
    ]
