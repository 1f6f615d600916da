"""The model of a question with more than two classes."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from sqlalchemy.orm import Session

from halver.learning.arrays import Rows
from halver.learning.goals import GOALS
from halver.learning.many_classes import ManyClassLearner
from halver.learning.svm.linear_model import LinearModel
from halver.selection.corpus import Corpus
from halver.selection.model import Model, Prediction
from halver.store.projects import Question

_ANSWERS_FORESEEN = 4
_QUICK_TO_COMPARE = 2000


class ManyClassModel(Model):
    def __init__(self, session: Session, corpus: Corpus, question: Question) -> None:
        super().__init__(session, corpus, question)
        self.learner = ManyClassLearner(self.pool, GOALS[question.goal].settings)

    def fork(self) -> Self:
        twin = super().fork()
        twin.learner = self.learner.fork()
        return twin

    def predict(self, threshold: float = 0) -> Prediction | None:
        if (scores := self.learner.scores()) is None:
            return None
        return Prediction(scores.classes, scores.values.argmax(axis=1), scores.values.max(axis=1))

    def linear_models(self) -> dict[str, LinearModel]:
        return self.learner.linear_models()

    def _teach(self, position: int, value: str, queried: bool) -> None:
        self.learner.teach(position, value)

    def _forget(self, position: int) -> None:
        self.learner.forget(position)

    def _likely_answers(self, question: Question, position: int) -> list[str]:
        likely = [*self.learner.likeliest_classes(position), *question.classes.names]
        return list(dict.fromkeys(likely))[:_ANSWERS_FORESEEN]

    def is_heavy(self, in_team: bool) -> bool:
        return self.pool.size > _QUICK_TO_COMPARE

    def _verdicts_of(self, labels: Mapping[int, str]) -> Rows | None:
        learner, parts = self.learner, self.corpus.representation
        if labels != self.labels:
            learner = ManyClassLearner(self.pool, learner.settings)
            for row, value in labels.items():
                learner.teach(row, value)
        if parts is None or not (models := learner.linear_models()):
            return None
        features = parts.features.take(self._compared)
        best = np.argmax([model.scores(features) for model in models.values()], axis=0)
        return np.asarray(np.take([int(value) for value in models], best))

    def _choose(self, question: Question, avoid: list[int], pending: list[int]) -> Rows:
        return self.learner.choose(1, avoid, pending, at_random=question.strategy == "random")
