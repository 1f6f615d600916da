"""A sample in which a rare class keeps all that it has."""

import numpy as np

from halver.learning.arrays import Rows


def round_robin(classes: Rows, count: int) -> Rows:
    """The places of `count` entries: the first of each class, then the second, and so on."""
    by_class = np.argsort(classes, kind="stable")
    grouped, rounds = classes[by_class], np.empty(len(classes), dtype=np.intp)
    rounds[by_class] = np.arange(len(classes)) - np.searchsorted(grouped, grouped)
    return np.argsort(rounds, kind="stable")[:count]
