"""The usual recipe for many classes: word TF-IDF, LinearSVC and margin sampling."""

import warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from halver.learning.arrays import Rows
from halver.simulation.metrics import class_quality


def margin_sampling(
    features: csr_array, truth: Rows, pool: Rows, test: Rows, labels: int
) -> dict[str, float]:
    """Refit after every label, and ask where the two best classes are closest."""
    asked, of_pool, classes = [0, 1], features[pool], truth[pool]
    while len(asked) < labels:
        gaps = np.zeros(len(pool))  # with one class, the pool's random order decides
        if len(set(classes[asked])) > 1:
            svm, used = _fit(of_pool[asked], classes[asked])
            scores = svm.decision_function(of_pool[:, used])
            gaps = np.abs(scores) if scores.ndim == 1 else np.diff(np.sort(scores)[:, -2:])[:, 0]
        gaps[asked] = np.inf
        asked.append(int(gaps.argmin()))
    svm, used = _fit(of_pool[asked], classes[asked])
    found = len(set(classes[asked])) / len(set(classes))
    return class_quality(truth[test], svm.predict(features[test][:, used])) | {"found": found}


def _fit(features: csr_array, classes: Rows) -> tuple[LinearSVC, Rows]:
    """Only on the words in use: the others would get no weight, and take most of the time."""
    used = np.unique(features.indices)
    svm = LinearSVC(class_weight="balanced", random_state=0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        return svm.fit(features[:, used], classes), used
