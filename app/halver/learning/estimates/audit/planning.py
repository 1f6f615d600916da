"""How close an audit of a given size will come, said before it starts."""

import numpy as np

from halver.learning.arrays import Floats, Rows
from halver.learning.estimates.audit import design
from halver.learning.estimates.audit.estimates import Interval, Sample, figures, share

ASSUMED_QUALITY = 0.8
"""Nothing is known of the model yet, so the plan supposes that this much of it is right."""


def margins_by_score(
    scores: Floats, threshold: float, size: int, labelled: int = 0
) -> dict[str, float]:
    """Half the expected width of the intervals. `labelled` rows narrow only that of the share."""
    sample, predicted = _sample(design.by_score(scores, threshold, size)), scores > threshold
    misses = (1 - ASSUMED_QUALITY) * max(1, predicted.sum())
    # Misses thin out with the distance from the threshold.
    rank = np.empty(len(scores))
    rank[np.argsort(-scores)] = np.arange(len(scores)) - predicted.sum()
    near = np.where(predicted, 0, np.exp(-np.maximum(0, rank) / (5 * misses)))
    chances = np.where(predicted, ASSUMED_QUALITY, misses * near / max(near.sum(), 2 * misses))
    of_stratum = np.bincount(sample.strata, chances) / np.bincount(sample.strata)
    found = figures(sample, predicted, of_stratum[sample.strata[sample.rows]], (0, labelled))
    return {name: _margin(getattr(found, name)) for name in ("precision", "recall", "share")}


def margins_by_class(verdicts: Rows, size: int, labelled: int = 0) -> dict[str, float]:
    """The share is that of the commonest verdict, whose interval is the widest."""
    sample, counts = _sample(design.by_class(verdicts, size)), np.bincount(verdicts)
    others = len(verdicts) - counts.max()
    # As many documents are missed as are wrongly taken. Verdicts that are all alike say nothing.
    errors = (1 - ASSUMED_QUALITY) * min(counts.max(), others)
    chances = np.full(len(sample.rows), 0.5)
    if others:
        is_it = verdicts[sample.rows] == counts.argmax()
        chances = np.where(is_it, 1 - errors / counts.max(), errors / others)
    return {
        "accuracy": _margin(share(sample, np.full(len(sample.rows), ASSUMED_QUALITY))),
        "share": _margin(share(sample, chances, (0, labelled))),
    }


def _sample(planned: design.Design) -> Sample:
    rows = planned.draw(np.random.default_rng(0))
    return Sample(planned.strata, rows, np.ones(len(rows), dtype=bool))


def _margin(interval: Interval) -> float:
    return round((interval.high - interval.low) / 2, 3)
