"""The advice to stop, which the labelling screen gets with every document."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy.orm import Session

from halver.learning.goals import FIND_ALL
from halver.learning.stopping import settling
from halver.results.stopping import batches, pick_history, screening
from halver.results.stopping.pick_history import PickConditions
from halver.results.stopping.screening import RecallStatus
from halver.selection.changes import Change
from halver.selection.question_model import Pick, QuestionModel
from halver.store.projects import Question
from halver.store.targets import Targets

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StopAdvice:
    conditions: PickConditions
    """What a pick made now depends on."""
    may_stop: bool
    recall: RecallStatus | None = None
    """For `find-all`."""
    avoid: Sequence[int] = ()
    """Documents that would bring the stop no nearer."""
    last_change: Change | None = None
    """For `classify`."""

    def pick(
        self,
        model: QuestionModel,
        question: Question,
        skipped: Collection[int],
        pending: Collection[int],
    ) -> Pick | None:
        """The model's pick. It is one to avoid only if no other is free."""
        wanted = model.pick(question, [*skipped, *self.avoid], pending) if self.avoid else None
        return wanted or model.pick(question, skipped, pending)

    def conditions_of(self, pick: Pick | None) -> PickConditions:
        if pick is None or pick.early_embedding_model is None:
            return self.conditions
        return self.conditions.model_copy(update={"embedding_model": pick.early_embedding_model})


def advise(
    session: Session, question: Question, model: QuestionModel, own_skips: Collection[int]
) -> StopAdvice:
    if question.follows:  # every document is read
        return StopAdvice(_conditions(question, model), may_stop=False)
    if question.goal != FIND_ALL:
        latest = changes(session, question, model, settling.WINDOW, wait=False)
        has_settled = settling.has_settled([change.kappa for change in latest])
        last = latest[-1] if latest else None
        return StopAdvice(_conditions(question, model), has_settled, last_change=last)

    status = screening.recall_status(session, question, model)
    merged_away = batches.repeats(session, question.project, model.corpus).merged_away
    conditions = _conditions(question, model, status.targets, merged_away)
    avoid = status.read_enough if conditions.gives_evidence else []
    if status.is_held_back and set(status.coverage.skipped) - set(model.originals(own_skips)):
        avoid = status.coverage.is_unread.nonzero()[0].tolist()
    return StopAdvice(conditions, status.test.may_stop, status, avoid)


def changes(
    session: Session, question: Question, model: QuestionModel, count: int, wait: bool = True
) -> list[Change]:
    """The model's latest changes, oldest first. Only picks made for today's task count."""
    if question.follows or model.corpus.representation is None or not model.askable.any():
        return []
    history, task = pick_history.load(session, question), _conditions(question, model).task
    periods = [n for n, then in enumerate(history.conditions) if then.task == task]
    entries = model.history.entries
    is_counted = entries["picked"] & np.isin(history.periods(entries["picked_at"]), periods)
    try:
        return [change for change in model.changes(is_counted, count, wait) if change.had_model]
    except (ArithmeticError, ValueError, MemoryError):
        log.exception("An earlier model of question %d could not be fitted.", question.id)
        return []


def _conditions(
    question: Question,
    model: QuestionModel,
    wanted: Targets | None = None,
    merged_away: Sequence[int] = (),
) -> PickConditions:
    features = model.corpus.representation
    return PickConditions(
        goal=question.goal,
        class_count=len(question.classes),
        is_named_pair=len(question.classes) == 2 and not question.classes.are_two,
        document_count=model.corpus.size,
        row_filter=question.row_filter,
        follows=question.follows,
        update_position=question.update_position,
        merged_away=list(merged_away),
        removed=model.corpus.removed_runs,
        strategy=question.strategy,
        had_model=features is not None and len(model.training.classes) > 1,
        embedding_model=features.embedding_model if features else None,
        hint_column=question.hint_column if model.hints() else None,
        recall=wanted.recall if wanted else None,
        trust=wanted.trust if wanted else None,
    )
