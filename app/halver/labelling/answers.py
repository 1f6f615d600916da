"""Giving, correcting and undoing answers."""

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from halver.errors import ConflictError, NotFoundError, UserError
from halver.labelling import labels, reservations, typed_text
from halver.store import direct
from halver.store.answers import Answer, Kind, Origin, Vote
from halver.store.base import now
from halver.store.people import User
from halver.store.projects import Question

LONGEST_NOTE = 2000

_VOTE = select(Vote).filter_by(
    question_id=bindparam("question_id"),
    position=bindparam("position"),
    user_id=bindparam("user_id"),
)
_ADD_ANSWER, _ADD_VOTE = insert(Answer).returning(Answer.id), insert(Vote)


class AlreadyAnsweredError(ConflictError):
    """The page was drawn before the user's latest answer on this document."""


def give(
    session: Session,
    question: Question,
    user: User,
    position: int,
    kind: Kind,
    value: str | None = None,
    seen: int | None = None,
    note: str | None = None,
) -> None:
    """Store an answer, unless it only repeats the user's standing one.

    A page passes `seen`: the id of the standing answer when it was drawn, or 0 for none. So a
    forgotten tab can never overwrite a newer answer. Without `note`, the standing one stays.
    """
    _check(question, position, kind, value)
    revision = labels.lock(session, question)
    mine = {"question_id": question.id, "position": position, "user_id": user.id}
    vote = session.scalar(_VOTE, mine)
    note = _note(note) if note is not None else vote.answer.note if vote else ""
    held = reservations.end(session, question, user, position)
    if vote and (vote.kind, vote.value, vote.answer.note) == (kind, value, note):
        return
    if vote and seen not in (None, vote.answer_id):
        raise AlreadyAnsweredError(
            "You had already answered that document, perhaps in another tab, and that answer "
            "stands. You can change it in your history."
        )

    origin = held.origin if held else vote.answer.origin if vote else Origin.SEARCHED
    given = mine | {"kind": kind, "value": value}
    answer_id = direct.run(
        session,
        _ADD_ANSWER,
        **given,
        note=note,
        origin=origin,
        replaces=vote.answer_id if vote else None,
        seconds=(now() - held.created_at).total_seconds() if held else None,
    ).scalar_one()
    if vote:
        _stand(vote, session.get_one(Answer, answer_id))
    else:
        direct.run(session, _ADD_VOTE, **given, answer_id=answer_id)
    labels.settle(session, question, revision, origin, position)


def decide(session: Session, question: Question, lead: User, position: int, value: str) -> None:
    """Settle a document, whatever people have answered. Their answers stay on record."""
    _check(question, position, Kind.DECISION, value)
    revision = labels.lock(session, question)
    decision = Answer(question_id=question.id, position=position, user_id=lead.id, value=value)
    decision.kind, decision.origin = Kind.DECISION, Origin.SECOND_OPINION
    session.add(decision)
    labels.settle(session, question, revision, decision.origin, position)


def written_value(question: Question, written: str) -> str:
    """The class that a caller of the API means."""
    classes = question.classes
    value = classes.value_of(written)
    if value is None or (classes.are_two and value != written):
        accepted = ", ".join(f'"{classes.exported(value)}"' for value, _ in classes)
        raise UserError(f"The label must be one of {accepted}.")
    return value


def undo(session: Session, question: Question, user: User, answer_id: int) -> int | None:
    """Take back one answer, and give its document's position. None if it no longer stands."""
    revision = labels.lock(session, question)
    standing = select(Vote).filter_by(question_id=question.id, user_id=user.id, answer_id=answer_id)
    if (vote := session.scalar(standing)) is None:
        return None
    position, origin = vote.position, vote.answer.origin
    earlier = session.get(Answer, vote.answer.replaces) if vote.answer.replaces else None
    session.add(
        Answer(
            question_id=question.id,
            position=position,
            user_id=user.id,
            kind=Kind.UNDO,
            origin=origin,
            replaces=answer_id,
        )
    )
    if earlier:
        _stand(vote, earlier)
    else:
        session.delete(vote)
    labels.settle(session, question, revision, origin, position)
    reservations.release(session, question, user)
    if earlier is None:
        reservations.reserve(session, question, user, position, origin, labels_used=0)
    return position


def bring_back_skipped(session: Session, question: Question, user: User) -> None:
    """Let the documents that the user skipped be handed out to them again."""
    labels.lock(session, question)
    mine = {"question_id": question.id, "user_id": user.id}
    skips = select(Vote).filter_by(**mine, kind=Kind.SKIP)
    session.add_all(
        Answer(
            **mine,
            position=v.position,
            kind=Kind.UNDO,
            origin=v.answer.origin,
            replaces=v.answer_id,
        )
        for v in session.scalars(skips).all()
    )
    session.execute(delete(Vote).filter_by(**mine, kind=Kind.SKIP))


def _check(question: Question, position: int, kind: Kind, value: str | None) -> None:
    if kind in (Kind.LABEL, Kind.DECISION) and value not in question.classes.names:
        raise UserError("The answer must be one of the question's classes.")
    if not 0 <= position < question.project.document_count:
        raise NotFoundError("There is no such document.")


def _note(typed: str) -> str:
    return typed_text.free_text(typed, "A note", LONGEST_NOTE)


def _stand(vote: Vote, answer: Answer) -> None:
    vote.answer, vote.kind, vote.value = answer, answer.kind, answer.value
