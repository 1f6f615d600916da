"""Storing a person's answer."""

from typing import NamedTuple

from sqlalchemy import bindparam, insert, select
from sqlalchemy.orm import Session

from halver import typed_text
from halver.accounts import access
from halver.annotation import decisions, labels, reasons, reservations
from halver.errors import ConflictError, UserError
from halver.store import direct
from halver.store.answers import Answer, Kind, LabelRow, Origin, Vote
from halver.store.base import now
from halver.store.people import User
from halver.store.projects import Question, Role

LONGEST_NOTE = 2000

_VOTE = select(Vote).filter_by(
    question_id=bindparam("question_id"),
    position=bindparam("position"),
    user_id=bindparam("user_id"),
)
_ADD_ANSWER, _ADD_VOTE = insert(Answer).returning(Answer.id), insert(Vote)


class StaleAnswerError(ConflictError):
    """The page was drawn before something that this answer depends on had changed."""


class Given(NamedTuple):
    position: int
    kind: Kind
    value: str | None = None
    seen: int | None = None
    """From a page: the id of the user's latest answer or decision on this document when the page
    was drawn, or 0. So a forgotten tab never overwrites a newer one."""
    note: str | None = None
    """None keeps the current one."""
    reason: str | None = None
    """For a no. None keeps that of a current no, and an empty text takes it away."""


def give(session: Session, question: Question, user: User, given: Given) -> None:
    store(session, question, user, given, labels.lock(session, question))


def store(session: Session, question: Question, user: User, given: Given, revision: int) -> None:
    """Add an answer to the log of a locked question, unless it only repeats the current one."""
    position, kind, value, seen, note, reason = given
    labels.check(question, position, kind, value)
    mine = {"question_id": question.id, "position": position, "user_id": user.id}
    vote, role = session.scalar(_VOTE, mine), access.role_in(session, user, question.project)
    earlier = vote.answer if vote else None
    decision = decisions.own(session, question, user, position) if role is Role.LEAD else None
    held = reservations.end(session, question, user, position)

    kept_note = earlier.note if earlier else ""
    new_note = kept_note if note is None else typed_text.free_text(note, "A note", LONGEST_NOTE)
    same = earlier if earlier and (earlier.kind, earlier.value) == (kind, value) else None
    is_kept = same and reason in (None, reasons.name_of(question, same.reason))
    new_reason = same.reason if same and is_kept else reasons.checked(question, value, reason)
    latest = max(earlier.id if earlier else 0, decision.id if decision else 0)
    is_stale = seen is not None and seen < latest
    if decision and value:  # a lead's own decision would otherwise hide what they now say
        is_back = same and note is None
        if is_back or (reason and decision.value == value and not is_stale):
            decisions.store(session, question, user, position, value, reason, revision)
    if (
        same
        and (new_note, new_reason) == (same.note, same.reason)
        and not _is_overlaid(session, same)
    ):
        return
    if is_stale:
        raise StaleAnswerError(
            "You had already answered that document, perhaps in another tab, and that answer "
            "stands. You can still change it."
        )

    source = held or earlier
    row = mine | {"kind": kind, "value": value}
    answer_id = direct.run(
        session,
        _ADD_ANSWER,
        **row,
        role=same.role if same else role,  # a new note or reason is no new opinion
        note=new_note,
        reason=new_reason,
        origin=source.origin if source else Origin.SEARCHED,
        picked_at=source.picked_at if source else None,
        replaces=earlier.id if earlier else None,
        seconds=(now() - held.created_at).total_seconds() if held else None,
    ).scalar_one()
    if vote:
        vote.stand_for(session.get_one(Answer, answer_id))
    else:
        direct.run(session, _ADD_VOTE, **row, answer_id=answer_id)
    labels.settle(session, question, revision, [position])


def _is_overlaid(session: Session, answer: Answer) -> bool:
    """Whether a batch has given its document another label. Saying it again then counts."""
    label = select(LabelRow.value).filter_by(
        question_id=answer.question_id, position=answer.position
    )
    return session.scalar(label.where(LabelRow.batch.is_not(None))) not in (None, answer.value)


def written_value(question: Question, written: str) -> str:
    """The class that a caller of the API means."""
    classes = question.classes
    value = classes.value_of(written)
    if value is None or (classes.are_two and value != written):
        accepted = ", ".join(f'"{classes.exported(value)}"' for value, _ in classes)
        raise UserError(f"The label must be one of {accepted}.")
    return value
