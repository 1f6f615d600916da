"""How well people agree beyond chance: Krippendorff's alpha and Cohen's kappa, for nominal classes.

Both are 1 − observed disagreement / disagreement by chance. The intervals come from the delta
method over documents. As in Agresti and Coull's interval for a proportion, a few imagined documents
are added first: a plain interval, or a bootstrap, would call five agreements out of five certain.
"""

from collections.abc import Hashable, Mapping
from itertools import combinations
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from halver.learning.arrays import Floats

Document = TypeVar("Document", bound=Hashable)
Person = TypeVar("Person", int, str)

_Z = 1.96
_IMAGINED = 1.5
"""How many documents with agreement are imagined, and how many with disagreement."""
_MISSING = -1


class Agreement(NamedTuple):
    value: float
    low: float
    high: float
    """From `low` to `high` is a 95% interval."""
    documents: int
    """How many documents it rests on: those with two answers to compare."""


def krippendorff_alpha(answers: Mapping[Document, Mapping[Person, str]]) -> Agreement | None:
    """None unless the documents with several answers show at least two classes."""
    _, codes = _coded(answers)
    people, documents = np.nonzero(codes != _MISSING)
    size, classes = codes.shape[1], int(codes.max(initial=0)) + 1
    if classes < 2:
        return None
    cells = documents * classes + codes[people, documents]
    counts = np.bincount(cells, minlength=size * classes).reshape(size, classes)
    value, _ = _alpha(counts, np.ones(size))

    same = np.eye(classes)
    padded = np.vstack([counts, 2 * same, same + np.roll(same, 1, axis=1)])
    weights = np.append(np.ones(size), np.full(2 * classes, _IMAGINED / classes))
    return _estimate(value, *_alpha(padded, weights), size)


def pairwise_kappa(
    answers: Mapping[Document, Mapping[Person, str]],
) -> dict[tuple[Person, Person], Agreement]:
    """Each pair once, in sorted order, unless their shared documents show under two classes."""
    people, codes = _coded(answers)
    classes, answered = int(codes.max(initial=0)) + 1, codes != _MISSING
    estimates = {}
    for first, second in combinations(range(len(people)), 2):
        shared = answered[first] & answered[second]
        cells = codes[first][shared] * classes + codes[second][shared]
        table = np.bincount(cells, minlength=classes**2).reshape(classes, classes)
        used = table.any(axis=0) | table.any(axis=1)
        if (count := int(used.sum())) >= 2:
            seen = table[used][:, used].astype(np.float64)
            imagined = np.where(np.eye(count), 1, 1 / (count - 1)) * _IMAGINED / count
            estimates[people[first], people[second]] = _estimate(
                _kappa(seen)[0], *_kappa(seen + imagined), len(cells)
            )
    return estimates


def _coded(
    answers: Mapping[Document, Mapping[Person, str]],
) -> tuple[list[Person], NDArray[np.int32]]:
    """The people, and their classes as numbers: people × documents with several answers."""
    shared = [given for given in answers.values() if len(given) >= 2]
    people = sorted({person for given in shared for person in given})
    classes = sorted({answer for given in shared for answer in given.values()})
    line_of = {person: line for line, person in enumerate(people)}
    code_of = {answer: code for code, answer in enumerate(classes)}
    codes = np.full((len(people), len(shared)), _MISSING, dtype=np.int32)
    for column, given in enumerate(shared):
        codes[[line_of[person] for person in given], column] = [code_of[a] for a in given.values()]
    return people, codes


def _alpha(counts: NDArray[np.number], weights: Floats) -> tuple[float, float]:
    """Alpha and its standard error, from how often each document was given each class."""
    sizes = counts.sum(axis=1)
    total = weights @ sizes
    shares = weights @ counts / total
    clashes = (sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1)
    observed = weights @ clashes / total
    by_chance = (1 - shares @ shares) * total / (total - 1)
    ratio = observed / by_chance
    pulls = clashes - observed * sizes + 2 * ratio * (counts @ shares - sizes * (shares @ shares))
    return float(1 - ratio), float(np.sqrt(weights @ pulls**2) / (total * by_chance))


def _kappa(table: Floats) -> tuple[float, float]:
    """Kappa and its standard error, from how often each pair of classes was given."""
    shares = table / table.sum()
    first, second = shares.sum(axis=1), shares.sum(axis=0)
    by_chance = 1 - first @ second
    ratio = (1 - np.trace(table) / table.sum()) / by_chance
    pulls = 1 - np.eye(len(table)) + ratio * np.add.outer(second, first)
    variance = (shares * (pulls - (shares * pulls).sum()) ** 2).sum() / table.sum()
    return float(1 - ratio), float(np.sqrt(variance) / by_chance)


def _estimate(value: float, centre: float, error: float, documents: int) -> Agreement:
    low, high = max(-1.0, centre - _Z * error), min(1.0, centre + _Z * error)
    return Agreement(value, min(low, value), max(high, value), documents)
