"""Likeliest first: ask about the document with the highest score, to find every positive soon."""

from halver.learning.arrays import Floats, Rows
from halver.learning.model import Model
from halver.learning.strategies.base import Strategy


class Likeliest(Strategy):
    diverse = False

    def costs(self, model: Model, candidates: Rows) -> Floats:
        return -model.svm.scores_of(candidates)
