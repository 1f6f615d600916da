"""A question's labels at one revision, with the model and the picks that follow from them."""

import logging
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import NamedTuple, Self

import numpy as np
from sqlalchemy.orm import Session

from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.explanation import Pull, explain
from halver.learning.goals import GOALS
from halver.learning.hints import Hints
from halver.learning.lazy import lazy
from halver.learning.model import EXACT_LABELS, fit
from halver.learning.policy import Policy
from halver.learning.pool import Pool
from halver.learning.strategies import strategy_for
from halver.learning.strategies.base import Strategy
from halver.learning.strategies.random_order import Random
from halver.learning.svm.block_kernel import BlockKernel
from halver.learning.svm.linear_model import LinearModel
from halver.learning.svm.prior import Prior
from halver.learning.training_set import TrainingSet
from halver.selection import early_picks, hint_column
from halver.selection.changes import Change, Changes, compared_sets
from halver.selection.corpus import ProjectCorpus
from halver.selection.label_history import UNDECIDED, LabelHistory
from halver.store.classes import YES
from halver.store.projects import Question

log = logging.getLogger(__name__)

_BACKGROUND = ThreadPoolExecutor(2, "model")


class Pick(NamedTuple):
    position: int
    labels_used: int
    early_embedding_model: str | None = None
    """If it was picked among the documents that are embedded first."""


class Prediction(NamedTuple):
    """Document `n` is of the class `values[choices[n]]`, with the score `scores[n]`."""

    values: Sequence[str]
    choices: Rows
    scores: Floats


@dataclass(frozen=True, eq=False)
class QuestionModel:
    """It never changes, so any thread may use it. Later revisions share its caches."""

    corpus: ProjectCorpus
    covered: Flags
    """The documents that the question is about."""
    askable: Flags
    pool: Pool
    history: LabelHistory
    _shape: object
    _has_many_classes: bool
    _is_later_stage: bool
    """People read all of its documents, so nothing is learnt and there are no verdicts."""
    _policy: Policy
    _changes: Changes
    _prior: Callable[[], Prior | None]
    _early: early_picks.EarlyPicks
    hints: Callable[[], Hints | None]
    """None without a hint column, and where its hints have nothing to do with the texts."""
    _tasks: dict[str, Future[object]]

    @classmethod
    def without_labels(cls, session: Session, corpus: ProjectCorpus, question: Question) -> Self:
        covered, askable = corpus.scope(session, question)
        pool, many = Pool(corpus.kernel(question.goal), askable), not question.classes.are_two
        policy = Policy(pool, GOALS[question.goal].settings)
        embeddings = corpus.representation and corpus.representation.embedding_recipe
        changes = Changes(policy, corpus.folder, (question.goal, embeddings))
        words = "" if many else question.keywords or question.prompt
        early = early_picks.EarlyPicks(askable, words)
        caches = policy, changes, cache(partial(corpus.prior, words, question.goal)), early
        hints, shape = _hints(session, corpus, question, pool, covered), _shape(question)
        rows, is_later = (corpus, covered, askable, pool), bool(question.follows)
        return cls(*rows, LabelHistory(), shape, many, is_later, *caches, hints, {})

    def suits(self, session: Session, corpus: ProjectCorpus, question: Question) -> bool:
        if corpus is not self.corpus or _shape(question) != self._shape:
            return False
        # A later stage's documents come and go with the labels of the one before it.
        return not question.follows or np.array_equal(
            corpus.scope(session, question)[0], self.covered
        )

    def caught_up(self, session: Session, question: Question) -> Self:
        history = self.history.caught_up(session, question, self.corpus)
        return self if history is self.history else replace(self, history=history)

    @lazy
    def training(self) -> TrainingSet:
        entries = self.history.entries
        decided = (entries["code"] != UNDECIDED) & (not self._is_later_stage)
        rows, labels, queried = (entries[name][decided] for name in ("position", "code", "picked"))
        training = TrainingSet(rows, labels, queried, np.ones(len(rows)), hints=self.hints())
        return training.with_prior(self._prior())

    @lazy
    def labels(self) -> dict[int, str]:
        """What the model is trained on, in the order of the first answers."""
        rows, labels = self.training.rows.tolist(), self.training.labels.tolist()
        return dict(zip(rows, map(str, labels), strict=True))

    @property
    def has_question_prior(self) -> bool:
        return self._prior() is not None

    @property
    def is_slow_to_fit(self) -> bool:
        return len(self.training) * max(1, len(self.training.classes) - 1) > EXACT_LABELS

    def unanswered(self) -> Flags:
        """The askable documents that have no label yet, not even an undecided one. A new array."""
        is_left = self.askable.copy()
        is_left[self.history.entries["original"]] = False
        return is_left

    def originals(self, positions: Collection[int]) -> list[int]:
        return list(self.corpus.originals(positions).tolist())

    def pick(
        self, question: Question, avoid: Collection[int], pending: Collection[int] = ()
    ) -> Pick | None:
        """`pending` documents are on other people's screens. None when no other is left."""
        training, others = self.training, self.originals(pending)
        closed = np.append(self.corpus.originals(avoid), self.history.entries["original"])
        choose = partial(self._policy.choose, training, avoid=closed, pending=others)
        strategy = strategy_for(question.strategy, self._has_many_classes)
        chosen, labels_used = None, 0
        if self.corpus.representation is not None:
            try:
                if early := self._early_pick(question, strategy, closed, others):
                    return early
                chosen, labels_used = choose(strategy), len(training)
            except (ArithmeticError, ValueError, MemoryError):
                log.exception("The model of question %d failed. Labelling goes on.", question.id)
            if self._policy.uses_checkpoints(training, strategy):
                self._start("prefetch", partial(self._policy.checkpoint, training, strategy, True))
        chosen = choose(Random()) if chosen is None else chosen
        return Pick(int(chosen[0]), labels_used) if len(chosen) else None

    def predict(self, threshold: float = 0) -> Prediction | None:
        """None until two classes have an example. Only two classes have a threshold."""
        model = self._policy.model(self.training)
        if not model.svms:
            return None
        values = [str(label) for label in model.svms]
        if self._has_many_classes:
            return Prediction(values, *model.best_classes())
        return Prediction(values, (model.svm.scores > threshold).astype(np.intp), model.svm.scores)

    def linear_models(self, with_priors: bool = True) -> dict[str, LinearModel]:
        """The SVMs, by the class value that each stands for. Empty where `predict` gives None."""
        svms = self._policy.model(self.training).svms.items()
        return {
            str(label): svm.linear() if with_priors else svm.learnt()
            for label, svm in svms
            if self._has_many_classes or str(label) == YES
        }

    def explain(self, question: Question, text: str) -> list[Pull]:
        parts, training = self.corpus.representation, self.training
        if parts is None or self._has_many_classes or len(training.classes) < 2:
            return []
        strategy = strategy_for(question.strategy, many_classes=False)
        if len(training) > EXACT_LABELS and self._policy.uses_checkpoints(training, strategy):
            model = self._policy.checkpoint(training, strategy).model  # a fit would be a wait
        else:
            model = self._policy.model(training)
        if training.hints is None:
            linear = model.svm.linear()
        elif len(training) > EXACT_LABELS:
            linear = model.svm.learnt()
        else:  # annotators see the words, which would give the hint away
            plain = replace(training, hints=None)
            linear = fit(plain, self.pool, self._policy.settings, model).svm.linear()
        return explain(text, parts.featurizer, linear, self.corpus.embed(), pool=parts.features)

    def changes(self, is_counted: Flags, count: int, wait: bool = True) -> list[Change]:
        """How the model changed at its latest `count` comparisons, oldest first.

        `is_counted` marks the history's entries that count towards the next comparison.
        Without `wait`, slow fits go to the background, and the list ends one early meanwhile.
        """
        entries = self.history.entries
        sets = compared_sets(self.training, is_counted[entries["code"] != UNDECIDED], count + 2)
        latest = sets[-count - 1 :]
        if wait or not self.is_slow_to_fit or self._changes.has(latest):
            return self._changes.between(latest)
        self._start("changes", partial(self._changes.between, latest))
        return self._changes.between(sets[:-1]) if self._changes.has(sets[:-1]) else []

    def _early_pick(
        self, question: Question, strategy: Strategy, avoid: Rows, pending: Sequence[int]
    ) -> Pick | None:
        if question.goal != early_picks.GOAL or (sample := self.corpus.sample) is None:
            return None
        chosen = self._early.choose(sample, self.training, strategy, avoid, pending, self._start)
        return None if chosen is None else Pick(chosen, len(self.training), sample.recipe.name)

    def _start(self, name: str, work: Callable[[], object]) -> None:
        """Unless the last of its kind still runs. A failure is left for a request to meet."""
        if name not in self._tasks or self._tasks[name].done():
            self._tasks[name] = _BACKGROUND.submit(work)


def _hints(
    session: Session, corpus: ProjectCorpus, question: Question, pool: Pool, covered: Flags
) -> Callable[[], Hints | None]:
    """Reads the column now, and leaves the fit until it is needed."""
    if not question.hint_column or not isinstance(pool.kernel, BlockKernel):
        return lambda: None
    table = hint_column.read(session, question.project, question.hint_column, question.classes)
    is_used = np.isin(table.rows, np.flatnonzero(covered))
    table = table._replace(rows=table.rows[is_used], values=table.values[is_used])
    return cache(partial(Hints.fit, table, pool.kernel, GOALS[question.goal].hint_weight))


def _shape(question: Question) -> object:
    """The settings that a model cannot follow without starting again."""
    words = question.keywords or question.prompt
    hints = question.hint_column and (question.hint_column, question.classes.names)
    rows = question.row_filter, question.follows, question.update_position
    return question.goal, question.classes.are_two, rows, words, hints
