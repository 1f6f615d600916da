"""Hybrid (Tong & Koller, 2001): open with a strategy that looks ahead, then go on with Simple."""

from dataclasses import dataclass, field

from halver.learning.arrays import Rows
from halver.learning.model import Model
from halver.learning.strategies.base import Strategy
from halver.learning.strategies.margins import Ratio


@dataclass(frozen=True)
class Hybrid(Strategy):
    opening: Strategy = field(default_factory=Ratio)
    opening_queries: int = 10
    over_at_labels: int = 100
    """With this many labels the opening is over, however few of them were queries."""

    def rank(self, model: Model, candidates: Rows, count: int) -> Rows:
        training = model.training
        queries = training.queried[training.first_pair :].sum()
        if queries < self.opening_queries and len(training) < self.over_at_labels:
            return self.opening.rank(model, candidates, count)
        return super().rank(model, candidates, count)
