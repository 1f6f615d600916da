"""What every strategy is given, and what it must do."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.lazy import lazy
from halver.learning.svm.binary import Svm
from halver.learning.svm.gram_cache import HeldGram

TIE_DECIMALS = 9
"""Values that agree to this many decimals are tied, so that rounding noise decides nothing."""


@dataclass(frozen=True)
class Situation:
    svm: Svm
    candidates: Rows
    """The documents that may be asked about, in the order that breaks ties."""
    queries: int
    """How many picks were answered since both classes first had an example."""
    held: HeldGram | None = None
    """Remembers the candidates' likeness to the labelled documents from one pick to the next."""
    listed_scores: Floats | None = None
    """The candidates' scores, where the whole pool is not scored."""

    @lazy
    def scores(self) -> Floats:
        """Of the candidates."""
        listed = self.listed_scores
        return self.svm.scores[self.candidates] if listed is None else listed

    def nearest(self, count: int) -> Rows:
        """Where the candidates nearest the boundary stand among them all, nearest first."""
        return smallest(np.abs(self.scores), count)


class Strategy(Protocol):
    def choose(self, situation: Situation, count: int) -> Rows:
        """The `count` best candidates, best first, or all where there are fewer."""


def smallest(values: Floats, count: int) -> Rows:
    """The indices of the `count` smallest values, in order. Of tied values, the first wins."""
    values = values.round(TIE_DECIMALS)
    contenders = np.arange(len(values))
    if count < len(values):
        contenders = np.flatnonzero(values <= np.partition(values, count)[count])
    return contenders[np.argsort(values[contenders], kind="stable")[:count]]
