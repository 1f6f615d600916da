"""Simple (Tong & Koller, 2001): ask about the document nearest the boundary."""

from halver.learning.arrays import Rows
from halver.learning.strategies.base import Situation


class Simple:
    def choose(self, situation: Situation, count: int) -> Rows:
        return situation.candidates[situation.nearest(count)]
