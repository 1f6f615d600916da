"""How many more picks the recall test needs, if none of them is a match."""

from bisect import bisect_left
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from halver.learning.stopping.recall import RecallTest, Screening, recall_test


class _Review(NamedTuple):
    """All that a further non-match leaves as it is, so one forecast serves until the next match."""

    matches: tuple[tuple[int, ...], ...]
    """For each batch, which of its picks were matches."""
    sizes: tuple[int, ...]
    """Each batch's picks and unread documents."""
    found: int
    undecided: int
    target: float
    trust: str

    def test(self, picks: list[int]) -> RecallTest:
        """As it would come out after this many picks from each batch."""
        runs = [np.zeros(count, dtype=bool) for count in picks]
        for run, places in zip(runs, self.matches, strict=True):
            run[list(places)] = True
        batches, unread = np.repeat(np.arange(len(picks)), picks), np.subtract(self.sizes, picks)
        screening = Screening(np.concatenate(runs), batches, unread, self.found, self.undecided)
        return recall_test(screening, self.target, self.trust)


def picks_to_stop(screening: Screening, target: float, trust: str) -> int | None:
    """For a review that may not stop yet. None where no amount of reading would do.

    With one batch it is exact. With several, each is read until it passes, as the picks are, and
    the order in which the model takes them can move the stop a little.
    """
    runs = [screening.sequence[screening.batches == n] for n in range(len(screening.unread))]
    picks = [len(run) for run in runs]
    matches = tuple(tuple(np.flatnonzero(run).tolist()) for run in runs)
    sizes = tuple((screening.unread + picks).tolist())
    needed = _needed(_Review(matches, sizes, screening.found, screening.undecided, target, trust))
    return max(1, int(np.subtract(needed, picks).clip(0).sum())) if needed else None


def others_to_stop(screening: Screening, target: float, trust: str) -> int | None:
    """The same for documents that are no evidence, and only leave fewer unread."""
    total = int(screening.unread.sum())

    def may_stop(read: int) -> bool:
        unread = -(screening.unread * (read - total) // max(total, 1))
        return recall_test(screening._replace(unread=unread), target, trust).may_stop

    read = bisect_left(range(total + 1), True, key=may_stop)
    return read if read <= total else None


@lru_cache(maxsize=256)
def _needed(review: _Review) -> tuple[int, ...]:
    """Each batch's picks at the stop. Empty if even reading everything does not reach it."""
    if not review.test(list(review.sizes)).may_stop:
        return ()
    picks = [at[-1] + 1 if at else 0 for at in review.matches]

    def is_enough(batch: int, count: int) -> bool:
        test = review.test([count if n == batch else read for n, read in enumerate(picks)])
        return test.may_stop or batch in test.passed_batches

    while not (test := review.test(picks)).may_stop:
        left = [n for n, size in enumerate(review.sizes) if picks[n] < size]
        batch = next((n for n in left if n not in test.passed_batches), left[0])
        counts = range(review.sizes[batch])
        picks[batch] = bisect_left(counts, True, picks[batch] + 1, key=partial(is_enough, batch))
    return tuple(picks)
