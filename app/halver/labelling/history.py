"""One person's standing answers."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import and_, bindparam, select
from sqlalchemy.orm import Session, joinedload

from halver.store.answers import Kind, Vote
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Project, Question


class Entry(NamedTuple):
    document: Document
    vote: Vote | None


_IS_ITS_DOCUMENT = and_(
    Document.project_id == bindparam("project"), Document.position == Vote.position
)
_LATEST = (
    select(Document, Vote)
    .join_from(Vote, Document, _IS_ITS_DOCUMENT)
    .where(Vote.question_id == bindparam("question"), Vote.user_id == bindparam("user"))
    .order_by(Vote.answer_id.desc())
    .limit(bindparam("count"))
)
_IS_MINE = and_(
    Vote.question_id == Question.id,
    Vote.position == bindparam("position"),
    Vote.user_id == bindparam("user"),
)
_IN_EVERY_QUESTION = (
    select(Question, Vote)
    .outerjoin(Vote, _IS_MINE)
    .where(Question.project_id == bindparam("project"))
    .options(joinedload(Vote.answer, innerjoin=False))
    .order_by(Question.id)
)


def latest(
    session: Session,
    question: Question,
    user: User,
    count: int,
    before: int | None = None,
    kind: Kind | None = None,
    value: str | None = None,
) -> list[Entry]:
    """Newest first, from before the answer with the given id."""
    query = _LATEST
    if before is not None:
        query = query.where(Vote.answer_id < before)
    if kind is not None:
        query = query.where(Vote.kind == kind, Vote.value == value)
    whose = {"project": question.project_id, "question": question.id, "user": user.id}
    return [Entry(*row) for row in session.execute(query, whose | {"count": count})]


def in_every_question(
    session: Session, project: Project, user: User, document: Document
) -> list[tuple[Question, Entry]]:
    where = {"project": project.id, "position": document.position, "user": user.id}
    rows = session.execute(_IN_EVERY_QUESTION, where)
    return [(question, Entry(document, vote)) for question, vote in rows]


def with_votes(
    session: Session, question: Question, user: User, found: Sequence[Document]
) -> list[Entry]:
    """One page of documents, each with the user's answer if there is one."""
    query = select(Vote).filter_by(question_id=question.id, user_id=user.id)
    query = query.where(Vote.position.in_([document.position for document in found]))
    votes = {vote.position: vote for vote in session.scalars(query)}
    return [Entry(document, votes.get(document.position)) for document in found]
