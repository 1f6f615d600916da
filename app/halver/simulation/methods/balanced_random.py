"""BalancedRandom (Tong & Koller, 2001): random picks, equally many of each class."""

from dataclasses import dataclass

import numpy as np

from halver.learning.arrays import Flags, Rows
from halver.learning.model import Model
from halver.learning.strategies.base import Strategy, smallest


@dataclass(frozen=True, eq=False)
class BalancedRandom(Strategy):
    """It peeks at the truth. Once one class is used up, it goes on with the other."""

    truth: Flags

    uses_model = diverse = False

    def rank(self, model: Model, candidates: Rows, count: int) -> Rows:
        positive, labels = self.truth[candidates], model.training.labels
        # A candidate's turn is the size that its class has reached when it joins.
        turns = np.where(
            positive,
            np.sum(labels == 1) + np.cumsum(positive),
            np.sum(labels == 0) + np.cumsum(~positive),
        )
        return candidates[smallest(turns.astype(float), count)]
