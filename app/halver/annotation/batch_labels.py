"""A lead labels many documents at once, and takes that back at once.

A batch is nobody's vote. It lies over whatever a document had, and gives way to a later answer, so
that taking it back needs no memory of what was there.
"""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, func, insert, select
from sqlalchemy.orm import Session, aliased

from halver.annotation import labels, reasons
from halver.errors import NotFoundError, UserError
from halver.store import documents
from halver.store.answers import Answer, Kind, LabelRow, LabelState, Origin
from halver.store.audits import in_open_audit
from halver.store.base import now
from halver.store.people import User
from halver.store.projects import Question, Role

MOST_AT_ONCE = 50_000


class Labelled(NamedTuple):
    batch: int | None
    """None where no label had to change."""
    labelled: int
    in_audit: int
    """How many were left out, since an open audit needs people to read them."""


class PastBatch(NamedTuple):
    number: int
    size: int
    value: str
    person: str
    created_at: datetime


def check_size(count: int) -> None:
    if not 0 < count <= MOST_AT_ONCE:
        raise UserError(f"Choose 1 to {MOST_AT_ONCE:,} documents to label at once, not {count:,}.")


def give(
    session: Session,
    question: Question,
    lead: User,
    positions: Collection[int],
    value: str,
    reason: str | None = None,
) -> Labelled:
    """Documents that have this label already keep it as it is."""
    check_size(len(positions))
    revision = labels.lock(session, question)
    for position in (min(positions), max(positions)):
        labels.check(question, position, Kind.LABEL, value)
    stored_reason = reasons.checked(question, value, reason)
    copies = documents.copies(session, question.project)
    free = set(positions) - in_open_audit(session, question, copies)
    settled = labels.shared_with_copies(session, question, copies)
    own = select(LabelRow.position).filter_by(question_id=question.id)
    answered = set(session.scalars(own.where(LabelRow.state != LabelState.OPEN)))
    # A copy takes its original's label, unless it has one of its own.
    wanted = [p for p in sorted(free) if copies.get(p) not in free or p in answered]
    wanted = [position for position in wanted if settled.get(position) != value]
    in_audit = len(set(positions)) - len(free)
    if not wanted:
        return Labelled(None, 0, in_audit)
    number = (session.scalar(_of(question, func.max(Answer.batch))) or 0) + 1
    given = {"kind": Kind.BATCH, "origin": Origin.BATCH, "batch": number}
    rows = [{**given, "position": p, "value": value, "reason": stored_reason} for p in wanted]
    _append(session, question, lead, revision, rows)
    changed = sum(settled.get(position) != value for position in free)
    return Labelled(number, changed, in_audit)


def undo(session: Session, question: Question, lead: User, number: int) -> None:
    """Answers that were given since then stay. A repeat changes nothing."""
    revision = labels.lock(session, question)
    if not session.scalar(_of(question, Answer.id).where(Answer.batch == number).limit(1)):
        raise NotFoundError("This question has no such batch.")
    if not _is_undone(session, question, number):
        its_labels = (Answer.batch == number) & (Answer.kind == Kind.BATCH)
        rows = _undoing(session, question, its_labels, Origin.BATCH)
        _append(session, question, lead, revision, rows)


def latest(session: Session, question: Question, count: int) -> list[PastBatch]:
    """Those that have not been undone, newest first."""
    found: list[PastBatch] = []
    number = session.scalar(_of(question, func.max(Answer.batch))) or 0
    while number and len(found) < count:
        if not _is_undone(session, question, number):
            its_labels = _of(question, func.count(), func.min(Answer.id))
            size, first_id = session.execute(
                its_labels.filter_by(batch=number, kind=Kind.BATCH)
            ).one()
            first = select(Answer.value, User.name, Answer.created_at).join(User)
            value, name, moment = session.execute(first.where(Answer.id == first_id)).one()
            found.append(PastBatch(number, size, str(value), name, moment))
        number -= 1
    return found


def unread(session: Session, question: Question) -> set[int]:
    """The documents that have a label from a batch, and no other."""
    query = select(LabelRow.position).filter_by(question_id=question.id, origin=Origin.BATCH)
    return set(session.scalars(query.where(LabelRow.batch.is_not(None))))


def count_labelled(session: Session, question: Question) -> int:
    """The documents whose label comes from a batch."""
    query = select(func.count()).select_from(LabelRow).filter_by(question_id=question.id)
    query = query.where(LabelRow.batch.is_not(None), labels.counted(session, question))
    return session.scalar(query) or 0


def set_aside(session: Session, question: Question, lead: User, revision: int) -> None:
    """Take batch labels off the open audit's sample, so that people are asked about it."""
    drawn = in_open_audit(session, question, documents.copies(session, question.project))
    for part in documents.batches(sorted(drawn & unread(session, question))):
        its_labels = Answer.position.in_(part) & (Answer.kind == Kind.BATCH)
        rows = _undoing(session, question, its_labels, Origin.AUDITED)
        _append(session, question, lead, revision, rows)


def put_back(session: Session, question: Question, revision: int) -> None:
    """Reverse `set_aside`, before the open audit is cancelled."""
    drawn = in_open_audit(session, question, documents.copies(session, question.project))
    later = aliased(Answer)
    is_reversed = select(later).filter_by(question_id=question.id, position=Answer.position)
    is_reversed = is_reversed.where(later.replaces == Answer.id)
    is_aside = (Answer.origin == Origin.AUDITED) & ~is_reversed.exists()
    for part in documents.batches(sorted(drawn)):
        rows = _undoing(session, question, Answer.position.in_(part) & is_aside, Origin.SEARCHED)
        _append(session, question, None, revision, rows)


def _of(question: Question, *columns: Any) -> Any:
    return select(*columns).where(Answer.question_id == question.id, Answer.batch.is_not(None))


def _is_undone(session: Session, question: Question, number: int) -> bool:
    undoing = _of(question, Answer.id).filter_by(batch=number, kind=Kind.UNDO, origin=Origin.BATCH)
    return session.scalar(undoing.limit(1)) is not None


def _undoing(
    session: Session, question: Question, which: ColumnElement[bool], origin: Origin
) -> list[dict[str, Any]]:
    rows = session.execute(_of(question, Answer.id, Answer.position, Answer.batch).where(which))
    return [
        {"kind": Kind.UNDO, "origin": origin, "replaces": id, "position": position, "batch": batch}
        for id, position, batch in rows
    ]


def _append(
    session: Session,
    question: Question,
    lead: User | None,
    revision: int,
    rows: Sequence[dict[str, Any]],
) -> None:
    shared = {"question_id": question.id, "user_id": lead and lead.id, "role": Role.LEAD}
    if rows:
        session.execute(insert(Answer).values(**shared, created_at=now()), rows)
    labels.settle(session, question, revision, [row["position"] for row in rows])
