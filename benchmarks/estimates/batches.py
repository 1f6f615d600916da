"""Early stops where the documents come in batches and the ranking is no better than chance."""

from collections.abc import Iterator, Sequence

import numpy as np

from halver.learning.stopping.recall import DEFAULT_TARGET, Screening, recall_test

_SIZE = 600
_MATCHES = (40, 100, 300)


def table(_replays: object, runs: int) -> Iterator[Sequence[str]]:
    yield ["batches", "runs each", *(f"{m} matches: too early; unread" for m in _MATCHES)]
    for batches in (1, 2, 5):
        rng = np.random.default_rng(batches)
        outcomes = [review(_SIZE, matches, batches, rng) for matches in _MATCHES * runs]
        means = np.reshape(outcomes, (runs, len(_MATCHES), 2)).mean(axis=0)
        yield [str(batches), str(runs), *(f"{early:.1%}; {unread:.0%}" for early, unread in means)]


def review(size: int, matches: int, count: int, rng: np.random.Generator) -> tuple[bool, float]:
    """Whether it stopped too early, and the share left unread. Every answer is tested.

    The batches differ in size and in their share of matches, and are uploaded at random times in
    the first half of the reading. As in the product, the picks since the last upload are also
    tested as one batch.
    """
    is_match, shares = np.arange(size) < matches, rng.dirichlet([3] * count, size=2)
    batch_of = np.where(is_match, *(rng.choice(count, size, p=each) for each in shares))
    uploads = np.append(0, rng.integers(size // 2, size=count - 1))
    is_unread, read, passed = np.ones(size, dtype=bool), list[int](), list[int]()
    while True:
        candidates = np.flatnonzero(is_unread)
        is_due = uploads <= max(len(read), uploads[batch_of[candidates]].min())
        is_due[passed] = False
        read.append(rng.choice(candidates[is_due[batch_of[candidates]]]))
        is_unread[read[-1]] = False
        if len(read) < uploads.max():
            continue
        sequence, unread = is_match[read], np.bincount(batch_of[is_unread], minlength=count)
        found = int(sequence.sum())
        test = recall_test(Screening(sequence, batch_of[read], unread, found))
        as_one = Screening.in_one_batch(sequence[uploads.max() :], found, int(unread.sum()))
        if test.may_stop or (count > 1 and recall_test(as_one).may_stop):
            return found < DEFAULT_TARGET * matches, float(is_unread.mean())
        passed = list(test.passed_batches)
