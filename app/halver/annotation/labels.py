"""What the answers on a document come to."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, bindparam, insert, select, true, update
from sqlalchemy.orm import Session, aliased
from sqlalchemy.orm.attributes import set_committed_value

from halver.annotation.former_classes import recount
from halver.annotation.resolution import LoggedAnswer, Resolution, resolve
from halver.errors import NotFoundError, UserError
from halver.store import direct, documents
from halver.store.answers import Answer, Kind, LabelRow, LabelState, Origin, Vote
from halver.store.documents import Document, RemovedRow
from halver.store.projects import Question

ANSWERED = select(LabelRow.state).where(
    LabelRow.question_id == bindparam("question"), LabelRow.state != LabelState.OPEN
)
_OF_ORIGINAL = aliased(LabelRow)
_ORIGINAL_IS_ANSWERED = (
    select(_OF_ORIGINAL)
    .filter_by(question_id=LabelRow.question_id, position=Document.copy_of)
    .where(_OF_ORIGINAL.state != LabelState.OPEN)
    .correlate(LabelRow, Document)
)
IS_COUNTED = ~(
    select(RemovedRow)
    .where(Question.id == LabelRow.question_id, RemovedRow.position == LabelRow.position)
    .where(RemovedRow.project_id == Question.project_id)
    .where(Document.project_id == RemovedRow.project_id, Document.position == RemovedRow.position)
    .where(Document.copy_of.is_(None) | _ORIGINAL_IS_ANSWERED.exists())
    .correlate(LabelRow)
    .exists()
)
"""A removed row's label counts only in place of a remaining duplicate's."""
_READ_AT_LOCK = (
    "class_names",
    "class_values",
    "former_classes",
    "answers_needed",
    "overlap",
    "reasons",
    "reason_names",
    "follows",
)
_RAISE_REVISION = (
    update(Question)
    .where(Question.id == bindparam("question"))
    .values(revision=Question.revision + 1)
    .returning(Question.revision, *(getattr(Question, name) for name in _READ_AT_LOCK))
)
_LOGS = (
    select(
        *(getattr(Answer, name) for name in LoggedAnswer._fields[:-1]),
        Vote.answer_id.is_not(None),
        *(getattr(LabelRow, name) for name in Resolution._fields),
        LabelRow.origin,
    )
    .outerjoin_from(Answer, Vote)
    .outerjoin(
        LabelRow,
        (LabelRow.question_id == Answer.question_id) & (LabelRow.position == Answer.position),
    )
    .where(Answer.question_id == bindparam("question"))
    .where(Answer.position.in_(bindparam("positions", expanding=True)))
    .order_by(Answer.position, Answer.id)
)
_ADD_LABEL = insert(LabelRow)
_CHANGE_LABEL = update(LabelRow).filter_by(
    question_id=bindparam("question"), position=bindparam("at")
)


def counted(session: Session, question: Question) -> ColumnElement[bool]:
    """`IS_COUNTED`, at no cost where no row is removed."""
    return IS_COUNTED if len(documents.removed(session, question.project)) else true()


def lock(session: Session, question: Question) -> int:
    """Wait for the question's other writers, in any process, and give this change's revision.

    The settings that an answer depends on are read again, since they may have changed meanwhile.
    """
    revision, *settings = direct.run(session, _RAISE_REVISION, question=question.id).one()
    for name, value in zip(_READ_AT_LOCK, settings, strict=True):
        set_committed_value(question, name, value)
    return int(revision)


def check(question: Question, position: int, kind: Kind, value: str | None) -> None:
    """Refuses an answer or a decision that names no class or no document."""
    if kind in (Kind.LABEL, Kind.DECISION) and value not in question.classes.names:
        raise UserError("The answer must be one of the question's classes.")
    if not 0 <= position < question.project.document_count:
        raise NotFoundError("There is no such document.")


def settle(session: Session, question: Question, revision: int, positions: Iterable[int]) -> None:
    """Work out these documents' labels again. Lock the question first."""
    for batch in documents.batches(positions):
        _settle(session, question, revision, batch)


def _settle(session: Session, question: Question, revision: int, positions: list[int]) -> None:
    rows = direct.run(session, _LOGS, question=question.id, positions=positions).all()
    width = len(LoggedAnswer._fields)
    writes: dict[Any, list[dict[str, Any]]] = defaultdict(list)
    by_document = [list(group) for _, group in groupby(rows, attrgetter("position"))]
    logs = [[LoggedAnswer(*row[:width]) for row in group] for group in by_document]
    for of_document, log in zip(by_document, recount(session, question, logs), strict=True):
        position = log[0].position
        *stored, origin = of_document[0][width:]
        old = Resolution(*stored)
        needed = question.answers_needed if _overlap_draw(position) < question.overlap else 1
        new = resolve(log, needed)
        if new == old:
            continue
        values = new._asdict()
        if (new.state, new.value, new.batch) != (old.state, old.value, old.batch):
            values["revision"] = revision
        if old.state in (None, LabelState.OPEN) or origin is Origin.BATCH:
            source = _source([a for a in log if (a.batch is None) == (new.batch is None)] or log)
            source = source._replace(origin=Origin.BATCH) if new.batch else source
            values |= {"since": revision, "origin": source.origin, "picked_at": source.picked_at}
        if old.state:
            writes[_CHANGE_LABEL, *values].append(
                values | {"question": question.id, "at": position}
            )
        else:
            writes[_ADD_LABEL,].append(values | {"question_id": question.id, "position": position})
    for (statement, *_), changes in writes.items():  # those of one shape go in together
        session.connection().execute(statement, changes)


def _source(log: Sequence[LoggedAnswer]) -> LoggedAnswer:
    """How the document came up. A pick that was skipped or undone is a pick, whoever labels it.

    Otherwise the recall test would lose the very matches that people hesitate over.
    """
    is_by_choice = log[-1].origin in (Origin.SEARCHED, Origin.SECOND_OPINION)
    picks = [answer for answer in log if answer.origin is Origin.PICKED]
    return picks[-1] if picks and is_by_choice else log[-1]


def _overlap_draw(position: int) -> float:
    """A fixed random number for each document, so that a larger overlap includes a smaller one."""
    return zlib.crc32(b"%d" % (position * 2654435761)) / 2**32


def shared_with_copies(
    session: Session, question: Question, copies: Mapping[int, int], among: Sequence[int] = ()
) -> dict[int, str]:
    """Every settled row's value. A row without an answer of its own takes that of its copies."""
    query = (
        select(LabelRow.position, LabelRow.state, LabelRow.value)
        .where(LabelRow.question_id == question.id, LabelRow.state != LabelState.OPEN)
        .order_by(LabelRow.since, LabelRow.position)
    )
    if among:  # whole groups of copies, and only they
        query = query.where(LabelRow.position.in_(among))
    own = {
        position: value if state is LabelState.SETTLED else None
        for position, state, value in session.execute(query)
    }
    of_group: dict[int, str | None] = {}
    for position, value in own.items():
        if position in copies:
            of_group.setdefault(copies[position], value)
    of_group |= own
    shared = {copy: of_group.get(original) for copy, original in copies.items()}
    remains = documents.remaining(session, question.project)
    return {
        position: value
        for position, value in (shared | of_group).items()
        if value is not None and position < len(remains) and remains[position]
    }


def as_exported(session: Session, question: Question, copies: dict[int, int]) -> dict[int, str]:
    classes = question.classes
    shared = shared_with_copies(session, question, copies)
    return {position: classes.exported(value) for position, value in shared.items()}
