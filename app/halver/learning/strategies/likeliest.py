"""Likeliest first: ask about the document with the highest score, to find every positive soon."""

from halver.learning.arrays import Rows
from halver.learning.strategies.base import Situation, smallest


class Likeliest:
    def choose(self, situation: Situation, count: int) -> Rows:
        return situation.candidates[smallest(-situation.scores, count)]
