"""Would a transductive SVM give better final verdicts than the ordinary one?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import f1_score

from benchmarks.estimates.replays import Replays, Topic
from benchmarks.estimates.topics import AUDITED
from halver.simulation.kernels import precomputed
from halver.simulation.transduction import transduce

_POOL = 1500
_RAREST = 0.04
"""In so small a pool, 200 labels leave too few positives of a rarer topic to measure on."""


def table(replays: Replays, runs: int) -> Iterator[Sequence[str]]:
    yield ["topic", "SVM", "TSVM, the SVM's share", "TSVM, the labels' share", "TSVM, true share"]
    means = []
    for topic in AUDITED:
        if replays.scores(topic, 0)[1].mean() >= _RAREST:
            means.append(np.mean([_f1s(replays, topic, run) for run in range(runs)], axis=0))
            yield [f"{topic.corpus}: {topic.label}", *(f"{f1:.3f}" for f1 in means[-1])]
    yield ["**mean F1**", *(f"{f1:.3f}" for f1 in np.mean(means, axis=0))]


def _f1s(replays: Replays, topic: Topic, run: int) -> list[float]:
    """The TSVM must be told the share of positives. The product could know only the first two."""
    learner, truth = replays.trained(topic, run, _POOL)
    assert learner.svm is not None
    svm, rows = replace(learner.svm, kernel=precomputed(learner.svm.kernel)), np.arange(len(truth))
    rest, scores = np.setdiff1d(rows, svm.rows), [svm.scores]
    for is_positive in (svm.scores[rest] > 0, svm.signs > 0, truth[rest]):
        weights = transduce(svm, round(len(rest) * float(is_positive.mean())))
        scores.append(svm.kernel.combine(rows, weights) + svm.bias * weights.sum())
    return [float(f1_score(truth[rest], each[rest] > 0, zero_division=1)) for each in scores]
