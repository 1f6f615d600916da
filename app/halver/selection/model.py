"""One question's model, kept level with the labels in the database."""

import copy
import logging
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from sqlalchemy.orm import Session

from halver.learning.arrays import Floats, Rows
from halver.learning.learner import Learner, Pool
from halver.learning.svm.linear_model import LinearModel
from halver.selection.changes import COMPARED_DOCUMENTS, Change, Changes, checkpoints
from halver.selection.corpus import Corpus
from halver.selection.errand import REST_ALONE, Errand
from halver.selection.foresight import Foresight
from halver.selection.kept_verdicts import KeptVerdicts
from halver.selection.ledger import LabelChange, Ledger
from halver.store import filters
from halver.store.answers import LabelState, Origin
from halver.store.projects import Question

log = logging.getLogger(__name__)

_REST_IN_TEAM = 20  # any longer, and the comparisons would fall behind a large team


class Pick(NamedTuple):
    position: int
    labels_used: int


class Prediction(NamedTuple):
    """Document `n` is of the class `values[choices[n]]`, with the score `scores[n]`."""

    values: Sequence[str]
    choices: Rows
    scores: Floats


class Model(ABC):
    def __init__(self, session: Session, corpus: Corpus, question: Question) -> None:
        self.corpus = corpus
        self._shape = _shape(question)
        self.covered = np.ones(corpus.size, dtype=bool)
        """The documents that the question is about."""
        askable = corpus.askable
        if question.row_filter:
            rows = np.array(filters.matching(session, question.project, question.row_filter), int)
            self.covered = np.zeros(corpus.size, dtype=bool)
            self.covered[rows[rows < corpus.size]] = True
            through_copy = self.covered.copy()
            originals = [first for row, first in corpus.copies.items() if self.covered[row]]
            through_copy[originals] = True
            askable = askable & through_copy
        self.askable = askable
        self.pool = Pool(corpus.kernel(question.goal), askable)
        self.labels: dict[int, str] = {}
        """What the model is trained on, in the order of the first answers."""
        self.ledger = Ledger()
        self.revision = 0
        self._compared = np.sort(self.pool.order[:COMPARED_DOCUMENTS])
        self._changes, self._comparing = Changes(), Errand()
        self._kept = KeptVerdicts(corpus.representation, self._compared, self._shape)
        self._foresight: Foresight[Model] | None = None
        self._foreseen: tuple[object, Rows] | None = None
        # Answered documents that a learner would still ask about: disputed ones, and the
        # originals of answered copies. Each is listed under the position that was answered.
        self._closed: dict[int, int] = {}
        self._reopened: frozenset[int] = frozenset()
        """Documents whose answers were all taken back."""

    def suits(self, corpus: Corpus, question: Question) -> bool:
        return corpus is self.corpus and _shape(question) == self._shape

    def fork(self) -> Self:
        """A model that another thread can use. It shares what is fitted so far."""
        twin = copy.copy(self)
        twin.labels, twin._closed = self.labels.copy(), self._closed.copy()
        twin.ledger, twin._foresight = self.ledger.fork(), None
        return twin

    def take_fits(self, fork: Self) -> Self:
        """The one to go on with: the fork has fitted more, unless labels have come since."""
        if fork.pool is not self.pool or fork.revision != self.revision:
            return self
        fork._foresight = self._foresight
        return fork

    def after(self, changes: Sequence[LabelChange]) -> "Model":
        """The model to go on with: this one, or a fork that has foreseen the change."""
        if not changes:
            return self
        model, foresight, change = None, self._foresight, changes[0]
        if foresight:
            is_foreseen = len(changes) == 1 and change.position == foresight.position
            is_pick = change.origin is Origin.PICKED and change.position not in self.labels
            model = foresight.end(change.value if is_foreseen and is_pick else None)
        self._foresight = self._foreseen = None
        (model or self)._take_in(changes)
        return model or self

    def _take_in(self, changes: Sequence[LabelChange]) -> None:
        known = self.revision
        for since, position, state, value, origin, revision in changes:
            self.revision = max(self.revision, revision)
            if position >= self.corpus.size:
                continue
            was_answered = self._closed.pop(position, None) is not None or position in self.labels
            original = self.corpus.copies.get(position, position)
            if state is LabelState.OPEN:
                self.ledger.reopen(position)
                if was_answered and self.askable[original]:
                    self._reopened |= {original}
            else:
                self._reopened -= {original}
                self.ledger.write(since, position, original, value, origin is Origin.PICKED)
            if position in self.labels and (value is None or since > known):
                del self.labels[position]
                self._forget(position)
            if value is not None:
                self.labels[position] = value
                self._teach(position, value, origin is Origin.PICKED)
            if state is not LabelState.OPEN and (value is None or position in self.corpus.copies):
                self._closed[position] = original

    def pick(
        self, question: Question, avoid: Collection[int], pending: Collection[int] = ()
    ) -> Pick | None:
        """`pending` documents are on other people's screens. None when no other is left."""
        others = self.originals(pending)
        shunned = self._shunned([*avoid, *pending])
        chosen, labels_used = None, 0
        if self._foreseen and self._foreseen[0] == _pick_key(question, shunned, others):
            chosen, labels_used = self._foreseen[1], len(self.labels)
        elif self.corpus.representation is not None:
            try:
                chosen, labels_used = self._choose(question, shunned, others), len(self.labels)
            except (ArithmeticError, ValueError, MemoryError):
                log.exception("The model of question %d failed. Labelling goes on.", question.id)
        if chosen is None:
            chosen = Learner(self.pool).choose_varied(1, [*shunned, *self.labels])
        return Pick(int(chosen[0]), labels_used) if len(chosen) else None

    def prepare(
        self, question: Question, shown: int, avoid: Collection[int], pending: Collection[int]
    ) -> None:
        """Use the time in which a person reads the pick `shown`. This returns at once."""
        if pending or self.corpus.representation is None or shown >= self.corpus.size:
            return  # in a team, someone else's answer mostly comes first
        if self._foresight:
            if self._foresight.position == shown:
                return
            self._foresight.end()
        now, shunned = self.fork(), self._shunned(avoid)

        def outcome_of(value: str) -> Model:
            twin = now.fork()
            twin._teach(shown, value, queried=True)
            twin._foreseen = _pick_key(question, shunned, []), twin._choose(question, shunned, [])
            return twin

        self._foresight = Foresight(shown, lambda: now._likely_answers(question, shown), outcome_of)

    def changes(self, start: int, count: int) -> list[Change]:
        """How the model changed at its latest checkpoints, oldest first."""
        points = checkpoints(self.ledger.in_order(), start, count + 1)
        return self._changes.between(points, self._kept.around(self._verdicts_of))

    def changes_at_hand(self, start: int, count: int, in_team: bool) -> list[Change]:
        """The same without a wait: while a fit is being made, they end a checkpoint early."""
        points = checkpoints(self.ledger.in_order(), start, count + 2)
        latest = points[-count - 1 :]
        if len(known := self._changes.known(latest)) >= len(latest) - 1:
            return known
        if self._comparing.is_free(_REST_IN_TEAM if in_team else REST_ALONE):
            twin = self.fork()
            verdicts_of = self._kept.around(twin._verdicts_of)
            self._comparing.start(lambda: twin._changes.between(latest, verdicts_of))
        return self._changes.known(points[:-1])

    def _shunned(self, positions: Collection[int]) -> list[int]:
        return [*self.originals(positions), *self._closed.values()]

    def originals(self, positions: Collection[int]) -> list[int]:
        return [self.corpus.copies.get(p, p) for p in positions if p < self.corpus.size]

    @abstractmethod
    def is_heavy(self, in_team: bool) -> bool:
        """Whether an exact fit and a pass over the pool would keep people waiting."""

    @abstractmethod
    def predict(self, threshold: float = 0) -> Prediction | None:
        """None until two classes have an example. Only two classes have a threshold."""

    @abstractmethod
    def linear_models(self) -> dict[str, LinearModel]:
        """The SVMs, by the class value that each stands for. Empty where `predict` gives None."""

    @abstractmethod
    def _teach(self, position: int, value: str, queried: bool) -> None: ...

    @abstractmethod
    def _forget(self, position: int) -> None: ...

    @abstractmethod
    def _choose(self, question: Question, avoid: list[int], pending: list[int]) -> Rows: ...

    @abstractmethod
    def _likely_answers(self, question: Question, position: int) -> list[str]:
        """Likeliest first. Also does the work that all of them would need."""

    @abstractmethod
    def _verdicts_of(self, labels: Mapping[int, str]) -> Rows | None:
        """Each compared document's class value as a number, by a model of just these labels."""


def _pick_key(question: Question, shunned: Collection[int], pending: Collection[int]) -> object:
    """All that a pick depends on, beside the labels."""
    return question.strategy, question.keywords, question.prompt, set(shunned), set(pending)


def _shape(question: Question) -> object:
    """The settings that a model cannot follow without starting again."""
    return question.goal, question.classes.are_two, question.row_filter
