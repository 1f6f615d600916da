"""Keeps a document for one person at a time. Lock the question before changing any."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, or_, select, update
from sqlalchemy.orm import Session

from halver.annotation import labels
from halver.store import direct
from halver.store.answers import LabelRow, LabelState, Origin, Reservation
from halver.store.base import now
from halver.store.documents import Document
from halver.store.people import User
from halver.store.projects import Question

RESERVED_FOR = timedelta(minutes=30)


class Hold(NamedTuple):
    position: int
    user_id: int
    origin: Origin
    labels_used: int


class Ended(NamedTuple):
    origin: Origin
    picked_at: int | None
    created_at: datetime


_OF_QUESTION = Reservation.question_id == bindparam("question")
_AT, _BY = Reservation.position == bindparam("at"), Reservation.user_id == bindparam("user")
_IS_LIVE = Reservation.expires_at > bindparam("now")

_LIVE = (
    select(*(getattr(Reservation, name) for name in Hold._fields))
    .where(_OF_QUESTION, _IS_LIVE)
    .order_by(Reservation.position)
)
_CLEAR = delete(Reservation).where(_OF_QUESTION, or_(_AT, _BY), ~_IS_LIVE)
_CLASH = select(Reservation.position).where(_OF_QUESTION, or_(_AT, _BY))
_ADD = insert(Reservation)
_END = (
    delete(Reservation)
    .where(_OF_QUESTION, _AT, _BY)
    .returning(Reservation.origin, Reservation.picked_at, Reservation.created_at)
)

_COPIES = select(Document.position).filter_by(
    project_id=bindparam("project"), copy_of=bindparam("at")
)
_OWN_STATE_AND_COPIES = select(
    labels.ANSWERED.where(LabelRow.position == bindparam("at")).scalar_subquery(),
    labels.ANSWERED.where(LabelRow.position.in_(_COPIES)).exists(),
)


def live(session: Session, question: Question) -> list[Hold]:
    return [Hold(*row) for row in direct.run(session, _LIVE, question=question.id, now=now())]


def reserve(
    session: Session,
    question: Question,
    user: User,
    position: int,
    origin: Origin,
    labels_used: int,
    picked_at: int | None,
) -> Hold | None:
    """None where the document is taken or done, or the user holds another."""
    wanted = {"question": question.id, "at": position, "user": user.id}
    if is_taken := direct.run(session, _CLASH, **wanted).first():  # seldom, and perhaps expired
        direct.run(session, _CLEAR, **wanted, now=now())
        is_taken = direct.run(session, _CLASH, **wanted).first()
    if is_taken or not needs_answer(session, question, position):
        return None
    hold, expiry = Hold(position, user.id, origin, labels_used), now() + RESERVED_FOR
    more = {"question_id": question.id, "expires_at": expiry, "picked_at": picked_at}
    direct.run(session, _ADD, **more, **hold._asdict())
    return hold


def end(session: Session, question: Question, user: User, position: int) -> Ended | None:
    """The user has answered this document. None where it was not handed to them."""
    row = direct.run(session, _END, question=question.id, at=position, user=user.id).one_or_none()
    return Ended(*row) if row else None


def release(session: Session, question: Question, user: User) -> None:
    """The row stays, so that an answer from a tab that is still open keeps its origin."""
    mine = update(Reservation).filter_by(question_id=question.id, user_id=user.id)
    session.execute(mine.values(expires_at=now() - timedelta(seconds=1)))


def change_origin(session: Session, question: Question, position: int, origin: Origin) -> None:
    held = update(Reservation).filter_by(question_id=question.id, position=position)
    session.execute(held.values(origin=origin))


def release_all(session: Session, question: Question, origin: Origin) -> None:
    session.execute(delete(Reservation).filter_by(question_id=question.id, origin=origin))


def needs_answer(session: Session, question: Question, position: int) -> bool:
    """Whether it waits for a further opinion, or neither it nor a copy has any."""
    where = {"question": question.id, "project": question.project_id, "at": position}
    own, has_answered_copy = direct.run(session, _OWN_STATE_AND_COPIES, **where).one()
    return own is LabelState.WAITING if own else not has_answered_copy
