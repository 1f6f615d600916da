"""The labels that a model is fitted to."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from halver.learning.arrays import Flags, Floats, Rows
from halver.learning.hints import Hints
from halver.learning.lazy import lazy
from halver.learning.sampling import round_robin
from halver.learning.svm.prior import Prior


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The arrays have an entry for each label, in the order of labelling."""

    rows: Rows
    labels: Rows
    """Classes, as numbers. Of two classes, the higher is the +."""
    queried: Flags
    """Whether the learner asked for the label, as opposed to one searched for or imported."""
    weights: Floats
    """How much an error on each label costs. Each is above 0, and 1 is usual."""
    priors: Mapping[int, Prior] = field(default_factory=dict)
    """By class. Two classes have one SVM, which takes the prior of the +."""
    hints: Hints | None = None
    """Further priors, whose weight each fit takes from its labels."""

    @classmethod
    def of(cls, labels: Mapping[int, int], queried: Collection[int] = ()) -> "TrainingSet":
        rows = np.fromiter(labels, np.intp, len(labels))
        values = np.fromiter(labels.values(), np.intp, len(labels))
        return cls(rows, values, np.isin(rows, list(queried)), np.ones(len(rows)))

    def with_prior(self, prior: Prior | None) -> "TrainingSet":
        """For a question of + and −."""
        return replace(self, priors={1: prior}) if prior else self

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice | Rows) -> "TrainingSet":
        arrays = self.rows[part], self.labels[part], self.queried[part], self.weights[part]
        return TrainingSet(*arrays, self.priors, self.hints)

    @lazy
    def key(self) -> str:
        """Equal for equal training sets, so that what was fitted to one can be looked up."""
        priors = self.priors, self.hints.by_class if self.hints else {}
        keys = [{label: prior.key for label, prior in each.items()} for each in priors]
        digest = hashlib.sha256(ascii(keys).encode())
        for array in (self.rows, self.labels, self.queried, self.weights):
            digest.update(array.tobytes())
        return digest.hexdigest()

    @lazy
    def classes(self) -> list[int]:
        """Those with an example, sorted."""
        return list(np.unique(self.labels).tolist())

    @property
    def first_pair(self) -> int:
        """How many labels it took until two classes had an example."""
        return int(np.argmax(self.labels != self.labels[0])) + 1

    def latest_of_each_class(self, count: int) -> Rows:
        """The places of `count` labels. Classes take turns, so that a rare one keeps all it has."""
        return np.sort(len(self) - 1 - round_robin(self.labels[::-1], count))
