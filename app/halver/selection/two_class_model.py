"""The model of a question that is answered with + or −."""

from collections import deque
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Self

import numpy as np
from sqlalchemy.orm import Session

from halver.learning.arrays import Rows
from halver.learning.explanation import Pull, explain
from halver.learning.goals import GOALS
from halver.learning.learner import Label, Learner
from halver.learning.shortlist import Shortlist
from halver.learning.spread import choose_apart, choose_apart_in
from halver.learning.strategies import STRATEGIES
from halver.learning.strategies.base import Strategy
from halver.learning.svm.binary import EXACT_LABELS
from halver.learning.svm.linear_model import LinearModel
from halver.selection.corpus import Corpus
from halver.selection.errand import REST_ALONE, Errand
from halver.selection.model import Model, Prediction
from halver.store.classes import NO, YES
from halver.store.projects import Question

SCORED_WHOLE = 20_000
"""Up to this many documents, a person who labels alone gets picks from the whole pool."""
_RECENT_ANSWERS = 20
_REST_IN_TEAM = 60
_WEAR_WITHOUT_REST = 0.25  # so that a new list is there before a request has to draw one


class TwoClassModel(Model):
    def __init__(self, session: Session, corpus: Corpus, question: Question) -> None:
        super().__init__(session, corpus, question)
        self.learner = Learner(self.pool, GOALS[question.goal].settings)
        self._description = ""
        self._shortlist: Shortlist | None = None
        self._drawing = Errand()
        self._drawn: deque[Shortlist] = deque(maxlen=1)  # the background's, shared with forks

    def fork(self) -> Self:
        self._take_drawn()
        twin = super().fork()
        twin.learner = self.learner.fork()
        return twin

    def prepare(
        self, question: Question, shown: int, avoid: Collection[int], pending: Collection[int]
    ) -> None:
        super().prepare(question, shown, avoid, pending)
        self._take_drawn()
        listed, strategy = self._shortlist, STRATEGIES[question.strategy].strategy
        is_in_use = self.is_heavy(bool(pending)) and self.learner.has_both_classes
        if not (listed and is_in_use and listed.is_aged(self.learner)):
            return
        rest = _REST_IN_TEAM if pending and not listed.is_surprised(self.learner) else REST_ALONE
        if self._drawing.is_free(0 if listed.wear(self.learner) > _WEAR_WITHOUT_REST else rest):
            learner, closed, drawn = self.learner.fork(), self._shunned([]), self._drawn
            self._drawing.start(lambda: drawn.append(Shortlist.draw(learner, strategy, closed)))

    def predict(self, threshold: float = 0) -> Prediction | None:
        if (svm := self.learner.svm) is None:
            return None
        return Prediction([NO, YES], (svm.scores > threshold).astype(np.intp), svm.scores)

    def linear_models(self) -> dict[str, LinearModel]:
        return {} if self.learner.svm is None else {YES: LinearModel.of(self.learner.svm)}

    def explain(self, text: str) -> list[Pull]:
        parts = self.corpus.representation
        if parts is None or not self.learner.has_both_classes:
            return []
        listed = self._shortlist
        if listed and listed.has_followed(self.learner) and not self.learner.is_fitted:
            linear = listed.model  # it picked this document, and a fit would be a wait
        else:
            linear = self.linear_models()[YES]
        return explain(text, parts.featurizer, linear, self.corpus.embed())

    def _teach(self, position: int, value: str, queried: bool) -> None:
        self.learner.teach([Label(position, value == YES, queried)])

    def _forget(self, position: int) -> None:
        self.learner.forget(position)

    def _likely_answers(self, question: Question, position: int) -> list[str]:
        if self.learner.has_both_classes and self.is_heavy(in_team=False):
            self._listed(STRATEGIES[question.strategy].strategy)
        else:
            _ = self.learner.svm
        recent = list(islice(reversed(self.labels.values()), _RECENT_ANSWERS))
        return sorted([NO, YES], key=recent.count, reverse=True)

    def is_heavy(self, in_team: bool) -> bool:
        return in_team or self.pool.size > SCORED_WHOLE

    def _verdicts_of(self, labels: Mapping[int, str]) -> Rows | None:
        parts = self.corpus.representation
        if parts is None or len(set(labels.values())) < 2:
            return None
        svm = self.learner.fit_other({row: value == YES for row, value in labels.items()})
        if self.pool.size <= SCORED_WHOLE:  # a pick has mostly scored it already
            return (svm.scores[self._compared] > 0).astype(np.intp)
        return (LinearModel.of(svm).scores(parts.features.take(self._compared)) > 0).astype(np.intp)

    def _choose(self, question: Question, avoid: list[int], pending: list[int]) -> Rows:
        # Random is the baseline, and stays random from its first pick.
        description = "" if question.strategy == "random" else question.keywords or question.prompt
        if description != self._description and YES not in self.labels.values():
            self.learner.relevance = self.corpus.relevance(description)
            self._description = description
        learner, strategy = self.learner, STRATEGIES[question.strategy].strategy
        if learner.has_both_classes and self.is_heavy(bool(pending)):
            refit = len(learner.labels) <= EXACT_LABELS
            if situation := self._listed(strategy).situation(learner, avoid, refit):
                return choose_apart_in(situation, strategy, pending)
        return choose_apart(learner, strategy, avoid, pending)

    def _listed(self, strategy: Strategy) -> Shortlist:
        self._take_drawn()
        if not (self._shortlist and self._shortlist.serves(self.learner, strategy)):
            self._shortlist = Shortlist.draw(self.learner, strategy, self._shunned([]))
        listed = self._shortlist.following(self.learner)
        self._shortlist = listed.including(self.learner, self._reopened)
        return self._shortlist

    def _take_drawn(self) -> None:
        for drawn in self._drawn.copy():
            earliest = self._shortlist.drawn_at + 1 if self._shortlist else 0
            if earliest <= drawn.drawn_at <= len(self.learner.journal):
                self._shortlist = drawn
                self.learner.take_over(drawn.svm, drawn.drawn_at)
