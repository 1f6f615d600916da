"""MaxMin and Ratio (Tong & Koller, 2001): judge a document by the margin after either answer."""

import heapq
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.model import EXACT_LABELS, Model
from halver.learning.strategies.base import TIE_DECIMALS, Strategy, smallest
from halver.learning.svm.lookahead import Bounds, Lookahead

_SETTLED = 1e-12


def candidate_limit(labels: int) -> int:
    """How many documents can be looked ahead from without keeping a person waiting."""
    return min(30_000, 1_500_000 // labels, 150_000_000 // labels**2)


@dataclass(frozen=True)
class MarginStrategy(Strategy):
    whole_pool: bool = False
    """Never narrow the search to the candidates nearest the boundary, however long it takes."""

    @abstractmethod
    def best_case(self, plus: Bounds, minus: Bounds) -> Floats:
        """The highest score that is possible while W⁺ and W⁻ lie in these intervals."""

    def rank(self, model: Model, candidates: Rows, count: int) -> Rows:
        if not self.whole_pool:
            if len(model.training) > EXACT_LABELS:
                return super().rank(model, candidates, count)
            limit = max(count, candidate_limit(len(model.training)))
            candidates = candidates[np.sort(smallest(self.costs(model, candidates), limit))]
        lookahead = Lookahead(model.svm, candidates, model.pool.gram(candidates, model.rows))
        return candidates[self._search(lookahead, count)]

    def _search(self, lookahead: Lookahead, count: int) -> list[int]:
        """Keep refitting the candidate with the best bound, until that bound is an exact score."""
        sides = {sign: lookahead.bounds(sign) for sign in (1, -1)}

        def costs(part: slice) -> list[float]:
            plus, minus = (Bounds(side.low[part], side.high[part]) for side in sides.values())
            return list((-self.best_case(plus, minus)).round(TIE_DECIMALS).tolist())

        queue = [(cost, index) for index, cost in enumerate(costs(slice(None)))]
        heapq.heapify(queue)
        chosen: list[int] = []
        while queue and len(chosen) < count:
            _, index = heapq.heappop(queue)
            width, sign = max((s.high[index] - s.low[index], sign) for sign, s in sides.items())
            if width <= _SETTLED * sides[sign].low[index]:
                chosen.append(index)
            else:
                sides[sign].low[index] = sides[sign].high[index] = lookahead.exact(index, sign)
                heapq.heappush(queue, (costs(slice(index, index + 1))[0], index))
        return chosen


class MaxMin(MarginStrategy):
    """The largest min(m⁺, m⁻)."""

    def best_case(self, plus: Bounds, minus: Bounds) -> Floats:
        return np.asarray(np.maximum(plus.low, minus.low) ** -0.5)


class Ratio(MarginStrategy):
    """The largest min(m⁻/m⁺, m⁺/m⁻)."""

    def best_case(self, plus: Bounds, minus: Bounds) -> Floats:
        return np.sqrt(np.minimum(1, np.minimum(plus.high / minus.low, minus.high / plus.low)))
