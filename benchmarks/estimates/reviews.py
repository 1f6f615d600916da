"""How often the advice to stop comes too early, when it is asked for after every answer."""

from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.estimates.replays import Replays
from benchmarks.estimates.topics import HARD_SEARCHES, REVIEWS
from halver.learning.arrays import Flags, Floats
from halver.learning.stopping.recall import DEFAULT_TARGET, TRUSTS, Screening, recall_test

_GIVEN = 2
"""The starting pair was searched for, so it is no part of the sequence."""
_WHOLE_RUNS = 3
_MADE_UP_RUNS = 40
_MADE_UP_SIZE = 1600
_MADE_UP_MATCHES = (40, 60, 100, 200)


def table(replays: Replays, runs: int) -> Iterator[Sequence[str]]:
    yield ["reading order", "runs", *(f"{t}: too early; unread" for t in TRUSTS)]
    of_reviews = []
    for topic in REVIEWS:
        of_reviews.append(_outcomes([replays.screening(topic, run) for run in range(runs)]))
        yield _line(topic.corpus, of_reviews[-1])
    yield _line("**all reviews**", np.concatenate(of_reviews))
    whole = [replays.screening(topic, run, True) for topic in REVIEWS for run in range(_WHOLE_RUNS)]
    yield _line("the same reviews, whole", _outcomes(whole))
    hard = [replays.screening(topic, run) for topic in HARD_SEARCHES for run in range(runs // 2)]
    yield _line("short texts, poorly ranked", _outcomes(hard))
    rng = np.random.default_rng(0)
    for name, hidden in [("made up: random order", 1), ("made up: 10% of matches hidden", 0.1)]:
        made_up = [_made_up(matches, hidden, rng) for matches in _MADE_UP_MATCHES * _MADE_UP_RUNS]
        yield _line(name, _outcomes(made_up))


def stops(answers: Flags) -> list[int]:
    """After how many answers the advice first comes, at each level of trust."""

    def is_advised(count: int, trust: str) -> bool:
        found, unread = int(answers[:count].sum()), len(answers) - count
        screening = Screening.in_one_batch(answers[_GIVEN:count], found, unread)
        return recall_test(screening, trust=trust).may_stop

    count, found = _GIVEN, []
    for trust in reversed(TRUSTS):  # less credit never stops sooner, so each goes on from the last
        while count < len(answers) and not is_advised(count, trust):
            count += 1
        found.append(count)
    return found[::-1]


def _outcomes(orders: Sequence[Flags]) -> Floats:
    """Runs × trusts × (too early, share unread)."""
    return np.array(
        [
            [
                (answers[:at].sum() < DEFAULT_TARGET * answers.sum(), 1 - at / len(answers))
                for at in stops(answers)
            ]
            for answers in orders
        ]
    )


def _line(name: str, outcomes: Floats) -> list[str]:
    early, unread = outcomes[:, :, 0].sum(axis=0).astype(int), outcomes[:, :, 1].mean(axis=0)
    cells = [f"{count}; {share:.0%}" for count, share in zip(early, unread, strict=True)]
    return [name, str(len(outcomes)), *cells]


def _made_up(matches: int, hidden: float, rng: np.random.Generator) -> Flags:
    """Most matches come early, and the hidden share anywhere: the model cannot tell them."""
    places, ranked = rng.random(_MADE_UP_SIZE), round((1 - hidden) * matches)
    places[:ranked] = rng.exponential(0.03, ranked)
    return np.asarray(np.argsort(places) < matches)
