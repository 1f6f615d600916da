"""Random: the baseline that ignores the model."""

from halver.learning.arrays import Rows
from halver.learning.model import Model
from halver.learning.strategies.base import Strategy


class Random(Strategy):
    uses_model = diverse = False
    many_classes = True

    def rank(self, model: Model, candidates: Rows, count: int) -> Rows:
        return candidates[:count]  # they come shuffled
