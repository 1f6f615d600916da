"""The rules by which the answers on one document become its label. They read nothing else."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from halver.store.answers import OPINIONS, Kind, LabelState, Origin
from halver.store.projects import Role


class LoggedAnswer(NamedTuple):
    id: int
    position: int
    user_id: int | None
    role: Role | None
    kind: Kind
    value: str | None
    origin: Origin
    picked_at: int | None
    replaces: int | None
    batch: int | None
    is_vote: bool
    """Whether it is the answer that stands for its person."""


class Resolution(NamedTuple):
    state: LabelState
    value: str | None = None
    decision_id: int | None = None
    batch: int | None = None


def resolve(log: Sequence[LoggedAnswer], answers_needed: int) -> Resolution:
    """`log` holds all of one document's answers, oldest first.

    The latest batch stands until someone says otherwise, or people's answers come to the same.
    """
    undone: set[int | None] = set()
    for answer in reversed(log):
        if answer.kind is Kind.UNDO and answer.id not in undone:
            undone.add(answer.replaces)
    own = _without_batches(log, answers_needed)
    current = [answer for answer in log if answer.id not in undone]
    if not (batches := [answer for answer in current if answer.kind is Kind.BATCH]):
        return own
    batch = batches[-1]
    since = {answer.value for answer in current if answer.id > batch.id and _has_say(answer)}
    if since and (since != {batch.value} or own.value == batch.value):
        return own
    return Resolution(LabelState.SETTLED, batch.value, batch=batch.batch)


def _has_say(answer: LoggedAnswer) -> bool:
    is_current = answer.is_vote or answer.user_id is None
    return answer.kind is Kind.DECISION or (answer.kind in OPINIONS and is_current)


def _without_batches(log: Sequence[LoggedAnswer], answers_needed: int) -> Resolution:
    opinions = [answer for answer in log if answer.is_vote and answer.kind in OPINIONS]
    undone = {answer.replaces for answer in log if answer.kind is Kind.UNDO}
    decisions = [a for a in log if a.kind is Kind.DECISION and a.id not in undone]
    by_id = {answer.id: answer for answer in log}
    if decisions and not any(_withdraws(each, decisions[-1], by_id) for each in opinions):
        return Resolution(LabelState.SETTLED, decisions[-1].value, decisions[-1].id)

    values = {opinion.value for opinion in opinions}
    from_files = [a.value for a in log if a.user_id is None and a.kind is Kind.LABEL]
    imported = from_files[-1] if from_files else None
    # Only a lead can correct a label from a file. Anyone else just disagrees with it.
    if imported is not None and not any(opinion.role is Role.LEAD for opinion in opinions):
        values.add(imported)
    if not values:
        return Resolution(LabelState.OPEN)
    if None in values or len(values) > 1:
        return Resolution(LabelState.DISPUTED)
    is_enough = len(opinions) >= answers_needed or imported in values
    return Resolution(LabelState.SETTLED if is_enough else LabelState.WAITING, values.pop())


def _withdraws(
    opinion: LoggedAnswer, decision: LoggedAnswer, by_id: Mapping[int, LoggedAnswer]
) -> bool:
    """Whether the lead who decided has since changed their own answer, and not only its note."""
    if opinion.user_id != decision.user_id or opinion.value == decision.value:
        return False
    while earlier := by_id.get(opinion.replaces or 0):
        if (earlier.kind, earlier.value) != (opinion.kind, opinion.value):
            break
        opinion = earlier
    return opinion.id > decision.id and opinion.role is not Role.ANNOTATOR
