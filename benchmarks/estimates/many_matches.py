"""Early stops in the test's worst case: rare matches that the ranking cannot tell from the rest."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from halver.learning.stopping.recall import DEFAULT_TARGET, Screening, recall_test

_DOCUMENTS_PER_MATCH = 15
_MATCHES = (21, 41, 101, 401, 1001)
"""Just above a multiple of 20, where rounding leaves the target no slack."""


def table(_replays: object, runs: int) -> Iterator[Sequence[str]]:
    yield ["matches", "runs", "stopped too early"]
    for matches in _MATCHES:
        rng = np.random.default_rng(matches)
        early = np.mean([stops_too_early(matches, rng) for _ in range(runs)])
        yield [f"{matches:,}", f"{runs:,}", f"{early:.1%}"]


def stops_too_early(matches: int, rng: np.random.Generator) -> bool:
    """The p-value only falls between matches, so it is tested before each late one."""
    answers = rng.permutation(_DOCUMENTS_PER_MATCH * matches) < matches
    places = np.flatnonzero(answers).tolist()
    return any(
        recall_test(Screening.in_one_batch(answers[:read], found, len(answers) - read)).may_stop
        for found, read in enumerate(places[: math.ceil(DEFAULT_TARGET * matches)])
        if found >= 0.85 * matches
    )
