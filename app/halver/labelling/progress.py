"""How far the work has come."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from halver.store import direct
from halver.store.answers import Kind, Label, LabelState, Vote
from halver.store.people import User
from halver.store.projects import Question

_OWN = (
    select(Vote.kind, Vote.value, func.count())
    .filter_by(question_id=bindparam("question"), user_id=bindparam("user"))
    .group_by(Vote.kind, Vote.value)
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
    query = select(Label.state, Label.value, func.count()).filter_by(question_id=question.id)
    found = Tally(Counter(), Counter(), set())
    for state, value, count in session.execute(query.group_by(Label.state, Label.value)):
        found.by_state[state] += count
        if value is not None:
            found.trained_classes.add(value)
            found.by_value[value] += count if state is LabelState.SETTLED else 0
    return found


def own_tally(session: Session, question: Question, user: User) -> OwnTally:
    found = OwnTally(Counter(), Counter())
    for kind, value, count in direct.run(session, _OWN, question=question.id, user=user.id):
        found.by_kind[kind] += count
        if value is not None:
            found.by_value[value] += count
    return found
