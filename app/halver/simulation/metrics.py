"""How good a model's scores or verdicts are."""

import numpy as np
from sklearn.metrics import f1_score, matthews_corrcoef

from halver.learning.arrays import Flags, Floats, Rows

METRICS = {
    "accuracy": "Accuracy",
    "breakeven": "Breakeven",
    "f1": "F1",
    "mcc": "MCC",
    "found": "Positives found",
}
"""`found` is the recall over the documents read: the labelled share of the pool's positives."""
CLASS_METRICS = {"accuracy": "Accuracy", "f1": "Macro F1", "mcc": "MCC", "found": "Classes found"}
"""For many classes. `found` is the share of the pool's classes that have a label so far."""


def quality(truth: Flags, scores: Floats) -> dict[str, float]:
    """For two classes. A score above 0 calls the document positive."""
    return class_quality(truth, scores > 0, [True]) | {"breakeven": breakeven(truth, scores)}


def class_quality(
    truth: Rows | Flags, verdicts: Rows | Flags, classes: list[int] | None = None
) -> dict[str, float]:
    """F1 is the mean over `classes`, by default those that the documents truly have."""
    labels = classes or np.unique(truth)
    return {
        "accuracy": float(np.mean(truth == verdicts)),
        "f1": float(f1_score(truth, verdicts, labels=labels, average="macro")),
        "mcc": float(matthews_corrcoef(truth, verdicts)),
    }


def breakeven(truth: Flags, scores: Floats) -> float:
    """Precision where it equals recall. Documents that tie at the cut count in proportion."""
    positives = int(truth.sum())
    cut = np.partition(scores, -positives)[-positives]
    above = scores > cut
    hits = truth[above].sum() + (positives - above.sum()) * truth[scores == cut].mean()
    return float(hits / positives)
