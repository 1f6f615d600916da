"""What the answers on a document come to."""

import zlib
from collections import defaultdict

from sqlalchemy import bindparam, insert, or_, select, update
from sqlalchemy.orm import Session

from halver.labelling.resolution import resolve
from halver.store import direct
from halver.store.answers import OPINIONS, Answer, Kind, Label, LabelState, Origin, Vote
from halver.store.people import User
from halver.store.projects import Member, Question, Role

ANSWERED = select(Label.state).where(
    Label.question_id == bindparam("question"), Label.state != LabelState.OPEN
)
_THE_QUESTION = Question.id == bindparam("question")
_RAISE_REVISION = (
    update(Question)
    .where(_THE_QUESTION)
    .values(revision=Question.revision + 1)
    .returning(Question.revision)
)
_OVERLAP = select(Question.answers_needed, Question.overlap).where(_THE_QUESTION)
_IS_OPINION = or_(*(Vote.kind == kind for kind in OPINIONS))
_STANDING = (
    select(Answer)
    .filter_by(question_id=bindparam("question"))
    .outerjoin(Vote)
    .where(or_(_IS_OPINION, Answer.kind == Kind.DECISION, Answer.user_id.is_(None)))
)
_LABELS = select(Label).filter_by(question_id=bindparam("question"))
_ADD_LABEL = insert(Label)
_OF_ONE_DOCUMENT = (
    _STANDING.where(Answer.position == bindparam("position")),
    _LABELS.where(Label.position == bindparam("position")),
)


def lock(session: Session, question: Question) -> int:
    """Wait for the question's other writers, in any process, and give this change's revision."""
    return int(direct.run(session, _RAISE_REVISION, question=question.id).scalar_one())


def settle(
    session: Session, question: Question, revision: int, origin: Origin, position: int | None
) -> None:
    """Work out one document's label again, or with None every document's."""
    answers, stored = (_STANDING, _LABELS) if position is None else _OF_ONE_DOCUMENT
    where = {"question": question.id, "position": position}
    standing: dict[int, list[Answer]] = defaultdict(list)
    for answer in sorted(session.scalars(answers, where), key=lambda answer: answer.id):
        standing[answer.position].append(answer)

    found = {label.position: label for label in session.scalars(stored, where)}
    # The caller's question may be from before the lock.
    most, overlap = direct.run(session, _OVERLAP, question=question.id).one()
    has_imported = any(answer.user_id is None for each in standing.values() for answer in each)
    leads = _leads(session, question) if has_imported else set()
    for at in found if position is None else [position]:
        state, value = resolve(session, standing[at], most if _lot(at) < overlap else 1, leads)
        if (label := found.get(at)) is None:
            new = {"state": state, "value": value, "since": revision, "revision": revision}
            direct.run(
                session, _ADD_LABEL, question_id=question.id, position=at, origin=origin, **new
            )
        elif (state, value) != (label.state, label.value):
            if label.state is LabelState.OPEN:
                label.origin, label.since = origin, revision
            label.state, label.value, label.revision = state, value, revision


def _lot(position: int) -> float:
    """Fixed for each document, so that a larger overlap keeps those of a smaller one."""
    return zlib.crc32(b"%d" % (position * 2654435761)) / 2**32


def _leads(session: Session, question: Question) -> set[int]:
    members = select(Member.user_id).filter_by(project_id=question.project_id, role=Role.LEAD)
    return set(session.scalars(members.union(select(User.id).filter_by(is_admin=True))))


def shared_with_copies(
    session: Session, question: Question, copies: dict[int, int]
) -> dict[int, str]:
    """Every settled row's value. A row without an answer of its own takes that of its copies."""
    query = select(Label.position, Label.state, Label.value).filter_by(question_id=question.id)
    query = query.where(Label.state != LabelState.OPEN).order_by(Label.since, Label.position)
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
    return {
        position: value
        for position, value in (shared | of_group).items()
        if value is not None and position < question.project.document_count
    }


def as_exported(session: Session, question: Question, copies: dict[int, int]) -> dict[int, str]:
    classes = question.classes
    shared = shared_with_copies(session, question, copies)
    return {position: classes.exported(value) for position, value in shared.items()}
