"""Whether a question's stopping rule is met. It is asked after every answer."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.labelling import targets
from halver.labelling.targets import FIND_ALL
from halver.learning.goals import GOALS
from halver.learning.stopping import settling
from halver.learning.stopping.recall import Advice, Reading, advise
from halver.selection.changes import Change
from halver.selection.model import Model
from halver.selection.reading import reading
from halver.store import direct
from halver.store.answers import Kind, Label, LabelState, Origin, Vote
from halver.store.projects import Question
from halver.store.targets import ReadingStart, Targets

log = logging.getLogger(__name__)

_NOT_YET = 2**62
_START = select(ReadingStart.revision).filter_by(
    question_id=bindparam("question"), conditions=bindparam("conditions")
)


@dataclass(frozen=True)
class Search:
    """Where a `find-all` question stands."""

    reading: Reading
    advice: Advice
    targets: Targets

    @property
    def is_held_back(self) -> bool:
        """Whether only the undecided documents stand in the way."""
        decided = self.reading._replace(undecided=0)
        if_decided = advise(decided, self.targets.recall, self.targets.trust)
        return if_decided.may_stop and not self.advice.may_stop


def may_stop(session: Session, question: Question, model: Model) -> bool:
    if question.goal != FIND_ALL:
        find = partial(model.changes, wait=False)
        latest = _changes(session, question, model, settling.WINDOW, find)
        return settling.has_settled([change.kappa for change in latest])
    wanted, start = targets.of(session, question), _start(session, question, model)
    # Skips can only hold the advice back, so until then they need not be looked up.
    advice = advise(reading(model, start), wanted.recall, wanted.trust)
    return advice.may_stop and search(session, question, model).advice.may_stop


def search(session: Session, question: Question, model: Model) -> Search:
    wanted = targets.of(session, question)
    found = reading(model, _start(session, question, model), _passed_over(session, question, model))
    advice = advise(found, wanted.recall, wanted.trust)
    return Search(found, advice, wanted)


def changes(session: Session, question: Question, model: Model, count: int) -> list[Change]:
    """The model's latest changes, oldest first."""
    return _changes(session, question, model, count, model.changes)


def _changes(
    session: Session,
    question: Question,
    model: Model,
    count: int,
    find: Callable[[int, int], list[Change]],
) -> list[Change]:
    if model.corpus.representation is None or not len(model.pool.order):
        return []
    try:
        found = find(_start(session, question, model), count)
        return [change for change in found if change.had_model]
    except (ArithmeticError, MemoryError):
        log.exception("An earlier model of question %d could not be fitted.", question.id)
        return []


def note_pick(session: Session, question: Question, model: Model, revision: int) -> None:
    """Start the sequence again if new documents or classes came, or the way of picking changed."""
    conditions = _conditions(question, model)
    if _start_under(session, question, conditions) is None:
        session.merge(
            ReadingStart(question_id=question.id, conditions=conditions, revision=revision)
        )


def suits_rule(question: Question) -> bool:
    """Picks near the boundary leave the likeliest matches unread, and so prove nothing."""
    return question.goal != FIND_ALL or question.strategy in (
        GOALS[FIND_ALL].default_strategy,
        "random",
    )


def _passed_over(session: Session, question: Question, model: Model) -> list[int]:
    """Skipped documents, and picks that were brought back or undone, while one of those is next."""
    skips = select(Vote.position).filter_by(question_id=question.id, kind=Kind.SKIP)
    picks = select(Label.position).filter_by(question_id=question.id, origin=Origin.PICKED)
    skipped = list(session.scalars(skips))
    returned = set(session.scalars(picks.filter_by(state=LabelState.OPEN))).difference(skipped)
    pick = model.pick(question, skipped) if returned else None
    is_due = pick is not None and pick.position in model.originals(returned)
    return [*skipped, *returned] if is_due else skipped


def _start(session: Session, question: Question, model: Model) -> int:
    start = _start_under(session, question, _conditions(question, model))
    return start if start is not None and suits_rule(question) else _NOT_YET


def _start_under(session: Session, question: Question, conditions: str) -> int | None:
    return direct.run(session, _START, question=question.id, conditions=conditions).scalar()


def _conditions(question: Question, model: Model) -> str:
    asked = question.row_filter, question.goal, len(question.classes)
    return json.dumps([model.corpus.size, *asked, suits_rule(question)], sort_keys=True)
