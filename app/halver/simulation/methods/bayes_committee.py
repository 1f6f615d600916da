"""Query by a committee of naive Bayes classifiers, weighted by density (McCallum & Nigam, 1998)."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr, expit
from sklearn.preprocessing import normalize

from halver.learning.arrays import Floats, Rows
from halver.learning.learner import Label
from halver.learning.strategies.base import smallest
from halver.simulation.run import Run

_MEMBERS = 3
_SHARPNESS = 3.0


class BayesCommittee:
    def __init__(self, run: Run) -> None:
        self._rng = np.random.default_rng(run.seed)
        # Smoothing over words that the pool never uses would drown the few that were seen.
        self._corpus = run.counts[:, np.unique(run.counts[run.rows].indices)]
        self._pool = self._corpus[run.rows]
        self._log_density = log_density(self._pool)
        self._is_open = np.ones(len(run.rows), dtype=bool)
        # The Dirichlet posteriors, with a line for − and one for +, from Laplace's prior.
        self._words = np.ones((2, self._pool.shape[1]))
        self._classes = np.ones(2)

    def teach(self, labels: Sequence[Label]) -> None:
        for row, positive, _ in labels:
            self._words[int(positive)] += self._pool[[row]].toarray()[0]
            self._classes[int(positive)] += 1
            self._is_open[row] = False

    def choose(self, count: int, pending: Sequence[int] = ()) -> Rows:
        draws = (self._rng.gamma(self._words) for _ in range(_MEMBERS))
        beliefs = np.array([expit(self._log_odds(self._pool, words)) for words in draws])
        worth = np.log(np.maximum(disagreement(beliefs), 1e-300)) + self._log_density
        candidates = np.flatnonzero(self._is_open)
        return candidates[smallest(-worth[candidates], count)]

    def scores(self) -> Floats:
        return self._log_odds(self._corpus, self._words)

    def _log_odds(self, counts: csr_array, words: Floats) -> Floats:
        minus, plus = np.log(words / words.sum(axis=1, keepdims=True))
        return np.asarray(counts @ (plus - minus) + np.log(self._classes[1] / self._classes[0]))


def disagreement(beliefs: Floats) -> Floats:
    """The members' mean KL divergence from their mean, from a line of P(+) for each member."""

    def entropy(positive: Floats) -> Floats:
        return np.asarray(entr(positive) + entr(1 - positive))

    return np.asarray(entropy(beliefs.mean(axis=0)) - entropy(beliefs).mean(axis=0))


def log_density(counts: csr_array) -> Floats:
    """Up to a constant: minus the mean KL divergence of the pool's documents from each one,
    whose words are mixed half and half with the pool's."""
    shares = csr_array(normalize(counts, norm="l1"))
    background = counts.sum(axis=0) / counts.sum()
    lift = shares.copy()
    lift.data = np.log1p(shares.data / background[shares.indices])
    return np.asarray(_SHARPNESS * (lift @ shares.mean(axis=0)))
