"""Finds suspected label errors: labels that a model of all the others clearly contradicts."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.linalg import inv

from halver.learning.svm.kernels import Kernel

LATEST_LABELS = 1500
"""The work grows with the cube of the labels, so only this many are looked at."""
_NU = 0.3
_CLEAR_LEAD = 1.0
"""On a scale where a sure verdict leads by 2."""


class LabelError(NamedTuple):
    row: int
    instead: str
    lead: float


def find_label_errors(kernel: Kernel, labels: Mapping[int, str]) -> list[LabelError]:
    """Strongest first. Each answer is judged by a least-squares SVM of all the others.

    For that machine, one inverse gives every class's leave-one-out score exactly.
    """
    rows = np.array(list(labels)[-LATEST_LABELS:], dtype=np.intp)
    classes, given = np.unique([labels[row] for row in rows.tolist()], return_inverse=True)
    if len(classes) < 2:
        return []
    signs = np.where(given[:, None] == np.arange(len(classes)), 1.0, -1.0)
    inverse = inv(kernel.gram(rows, rows) + 1 + _NU * np.eye(len(rows)))
    left_out = signs - inverse @ signs / inverse.diagonal()[:, None]

    each, best = np.arange(len(rows)), left_out.argmax(axis=1)
    leads = left_out[each, best] - left_out[each, given]
    # A common class leads on every hard document, so a lead alone would accuse the rare class.
    typical = np.array([np.quantile(left_out[given == c, c], 0.25) for c in range(len(classes))])
    suspected = np.flatnonzero((leads > _CLEAR_LEAD) & (left_out[each, best] >= typical[best]))
    found = [LabelError(int(rows[n]), str(classes[best[n]]), float(leads[n])) for n in suspected]
    return sorted(found, key=lambda error: -error.lead)
