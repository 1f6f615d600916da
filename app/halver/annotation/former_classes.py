"""How answers count once their class was merged or removed. The log itself never changes."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.orm import Session

from halver.annotation.resolution import LoggedAnswer
from halver.store import direct
from halver.store.answers import OPINIONS, Answer, Kind, LabelRow, LabelState, Vote
from halver.store.classes import Classes
from halver.store.projects import Question

_VOTING = (*OPINIONS, Kind.SKIP)
_CLEAR_VOTES = delete(Vote).where(
    Vote.question_id == bindparam("question"),
    Vote.position.in_(bindparam("positions", expanding=True)),
)
_LOST_ITS_CLASS = select(Answer).where(
    Answer.question_id == LabelRow.question_id,
    Answer.position == LabelRow.position,
    Answer.value.in_(bindparam("removed", expanding=True)),
)
_REOPENED = (
    select(LabelRow.position)
    .filter_by(question_id=bindparam("question"), state=LabelState.OPEN)
    .where(_LOST_ITS_CLASS.exists())
)


def recount(
    session: Session, question: Question, logs: list[list[LoggedAnswer]]
) -> list[list[LoggedAnswer]]:
    """Each document's log in today's classes. Their votes are made to match."""
    if question.former_classes is None:
        return logs
    classes = question.classes
    counted = [_in_todays_classes(log, classes) for log in logs]
    votes = [
        {
            "question_id": question.id,
            "position": a.position,
            "user_id": a.user_id,
            "answer_id": a.id,
            "kind": a.kind,
            "value": a.value,
        }
        for log in counted
        for a in log
        if a.is_vote
    ]
    positions = [log[0].position for log in logs]
    direct.run(session, _CLEAR_VOTES, question=question.id, positions=positions)
    if votes:
        session.connection().execute(insert(Vote), votes)
    return counted


def to_ask_again(session: Session, question: Question) -> Sequence[int]:
    """The documents that lost their label with a removed class, and have no new one yet."""
    if removed := _removed(question.classes):
        found = direct.run(session, _REOPENED, question=question.id, removed=removed)
        return sorted(found.scalars())
    return []


def _removed(classes: Classes) -> list[str]:
    return [value for value in classes.former if classes.counts_as(value) is None]


def _in_todays_classes(log: Sequence[LoggedAnswer], classes: Classes) -> list[LoggedAnswer]:
    """An answer in a removed class says nothing, and neither does any that it had replaced."""
    undone: set[int | None] = set()
    latest: dict[object, int] = {}
    silent: set[object] = set()
    counted = []
    for answer in reversed(log):
        value, is_vote = classes.counts_as(answer.value), False
        voice = answer.user_id if answer.kind in _VOTING else answer.kind
        if answer.id in undone:
            pass
        elif answer.kind is Kind.UNDO:
            undone.add(answer.replaces)
        elif voice in silent or (answer.value and not value):
            silent.add(voice)
            answer, value = answer._replace(kind=Kind.SKIP), None
        elif answer.user_id and answer.kind in _VOTING:
            is_vote = latest.setdefault(voice, answer.id) == answer.id
        counted.append(answer._replace(value=value, is_vote=is_vote))
    return counted[::-1]
