"""How far the work has come."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Executable, bindparam, func, literal, null, select, union_all
from sqlalchemy.orm import Session

from halver.annotation import labels
from halver.annotation.history import IS_DECIDED
from halver.errors import UserError
from halver.store import direct, documents, filters
from halver.store.answers import Kind, LabelRow, LabelState, Origin, Vote
from halver.store.people import User
from halver.store.projects import Question
from halver.store.review import stages

_DECIDED = (
    select(LabelRow.position)
    .where(LabelRow.question_id == bindparam("question"), LabelRow.decision_id.is_not(None))
    .correlate(None)
)
_IS_OWN = (Vote.question_id == bindparam("question")) & (Vote.user_id == bindparam("user"))
# Counted from an index, and then corrected for the few that a lead has decided.
_OWN: Executable = union_all(
    select(Vote.kind, Vote.value, null(), func.count())
    .where(_IS_OWN)
    .group_by(Vote.kind, Vote.value),
    select(Vote.kind, Vote.value, LabelRow.value, literal(1))
    .join_from(LabelRow, Vote, IS_DECIDED)
    .where(_IS_OWN, LabelRow.position.in_(_DECIDED)),
)
_AWAITING = (
    select(LabelRow.position)
    .filter_by(question_id=bindparam("question"), state=LabelState.WAITING)
    .where(~select(Vote.position).where(_IS_OWN, Vote.position == LabelRow.position).exists())
    .where(labels.IS_COUNTED)
    .order_by(LabelRow.since)
)


@dataclass(frozen=True)
class Tally:
    """Documents with answers of their own, whoever gave them."""

    by_value: Counter[str]
    """Those that are settled."""
    by_state: Counter[LabelState]
    trained_classes: set[str]

    @property
    def total(self) -> int:
        return self.by_value.total()

    @property
    def has_model(self) -> bool:
        return len(self.trained_classes) >= 2


@dataclass(frozen=True)
class OwnTally:
    by_value: Counter[str]
    by_kind: Counter[Kind]

    @property
    def total(self) -> int:
        return self.by_value.total()


def tally(session: Session, question: Question) -> Tally:
    query = select(LabelRow.state, LabelRow.value, func.count()).filter_by(question_id=question.id)
    query = query.where(labels.counted(session, question))
    found = Tally(Counter(), Counter(), set())
    for state, value, count in session.execute(query.group_by(LabelRow.state, LabelRow.value)):
        found.by_state[state] += count
        if value is not None:
            found.trained_classes.update(() if question.follows else [value])
            found.by_value[value] += count if state is LabelState.SETTLED else 0
    with suppress(UserError):  # a limit on dates in doubt must not close the way to the Data page
        found.by_state[LabelState.WAITING] -= len(waiting_outside_limit(session, question))
    return found


def waiting_outside_limit(session: Session, question: Question) -> set[int]:
    """Nobody is asked for their second opinions. An audit's sample still gets its own."""
    if not (question.row_filter or question.follows) or question.answers_needed == 1:
        return set()
    query = select(LabelRow.position).filter_by(question_id=question.id, state=LabelState.WAITING)
    query = query.where(labels.IS_COUNTED)
    if question.follows:
        copies = documents.copies(session, question.project)
        asked = stages.asked(session, question, copies)
        return {each for each in session.scalars(query) if copies.get(each, each) not in asked}
    rows = filters.matching(session, question.project, question.row_filter)
    waiting = session.scalars(query.where(LabelRow.origin != Origin.AUDITED))
    outside = {position for position in waiting if not filters.includes(rows, position)}
    copies = documents.copies(session, question.project) if outside else {}
    outside = {p for p in outside if not filters.includes(rows, copies.get(p, p))}
    return outside - {original for copy, original in copies.items() if filters.includes(rows, copy)}


def awaiting(session: Session, question: Question, user: User) -> list[int]:
    """The documents that need another opinion and lack this user's, oldest first."""
    if question.answers_needed == 1:
        return []
    outside = waiting_outside_limit(session, question)
    waiting = direct.run(session, _AWAITING, question=question.id, user=user.id).scalars()
    return [position for position in waiting if position not in outside]


def own_tally(session: Session, question: Question, user: User) -> OwnTally:
    """As the user's history shows them: a decision counts in place of their answer."""
    found = OwnTally(Counter(), Counter())
    rows = direct.run(session, _OWN, question=question.id, user=user.id)
    for kind, value, decided, count in rows:
        if decided:
            found.by_kind.update({kind: -1})
            found.by_value.update({value: -1} if value else {})
            kind, value = Kind.LABEL, decided
        found.by_kind[kind] += count
        if value is not None:
            found.by_value[value] += count
    return found
