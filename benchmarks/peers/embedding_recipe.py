"""The strongest simple rival: centred embeddings, a balanced linear SVM, uncertainty sampling."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from benchmarks.peers.contest import Run
from halver.learning.arrays import Flags, Vectors


def verdicts(
    vectors: Vectors, run: Run, budgets: Sequence[int]
) -> Iterator[tuple[list[int], Flags]]:
    """At each budget, the rows asked about and the verdict on every row."""
    points, asked = normalize(vectors - vectors.mean(axis=0)).astype(float), list(run.start)
    while len(asked) <= budgets[-1]:
        svm = LinearSVC(class_weight="balanced", random_state=0)
        scores = svm.fit(points[asked], run.truth[asked]).decision_function(points)
        if len(asked) in budgets:
            yield list(asked), scores > 0
        scores[asked] = np.inf
        asked.append(int(np.abs(scores).argmin()))
