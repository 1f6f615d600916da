"""Picks by meaning among a random sample, while the rest of a large corpus is being embedded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from halver.learning.arrays import Flags, Rows, Vectors
from halver.learning.description import description_prior
from halver.learning.features.blocks import Features
from halver.learning.goals import kernel_for
from halver.learning.policy import Policy
from halver.learning.pool import Pool
from halver.learning.strategies.base import Strategy
from halver.learning.svm.prior import Prior
from halver.learning.training_set import TrainingSet
from halver.selection.embedders import embed_with
from halver.selection.feature_cache import EmbeddedSample

GOAL = "classify"
"""To find every match, a pick must be the likeliest of the whole corpus."""
_FEWEST_CANDIDATES = 200
_QUICK_TO_EMBED = 5
_MOST_LABELS = 5000


@dataclass(frozen=True, eq=False)
class _SmallPool:
    sample: EmbeddedSample
    rows: Rows
    """The sample's documents and the labelled ones, in rising order."""
    policy: Policy
    by_meaning: Prior | None
    """What the embeddings add to the prior of the question's words."""

    def places(self, rows: Rows | Sequence[int]) -> Rows:
        """In this pool, of those that are in it."""
        return np.searchsorted(self.rows, np.compress(np.isin(rows, self.rows), rows))

    def narrowed(self, training: TrainingSet) -> TrainingSet:
        priors = {label: Prior(each.scores[self.rows]) for label, each in training.priors.items()}
        if self.by_meaning:
            priors[1] = priors[1] + self.by_meaning if 1 in priors else self.by_meaning
        hints = training.hints and training.hints.of_rows(self.rows)
        return replace(training, rows=self.places(training.rows), priors=priors, hints=hints)


class EarlyPicks:
    def __init__(self, askable: Flags, description: str) -> None:
        self._askable, self._description = askable, description
        self._outside: dict[int, Vectors] = {}
        """The embeddings of labelled documents that are not in the sample."""
        self._pool: _SmallPool | None = None

    def choose(
        self,
        sample: EmbeddedSample,
        training: TrainingSet,
        strategy: Strategy,
        avoid: Rows,
        pending: Sequence[int],
        in_background: Callable[[str, Callable[[], object]], None],
    ) -> int | None:
        """None where the words of the whole corpus have to serve."""
        if not strategy.uses_model or len(training) > _MOST_LABELS:
            return None
        is_open = self._askable[sample.rows] & ~np.isin(sample.rows, np.append(avoid, pending))
        if is_open.sum() < _FEWEST_CANDIDATES:
            return None
        outside = np.setdiff1d(training.rows, sample.rows).tolist()
        missing = [row for row in outside if row not in self._outside]
        if len(missing) > _QUICK_TO_EMBED:
            in_background("embed", partial(self._embed, sample, missing))
            return None
        if missing and not self._embed(sample, missing):
            return None
        pool = self._pool
        if pool is None or pool.sample is not sample or not np.isin(outside, pool.rows).all():
            pool = self._pool = self._small_pool(sample, outside)
        closed, others = pool.places(avoid), pool.places(pending).tolist()
        policy, training = pool.policy, pool.narrowed(training)
        chosen = policy.choose(training, strategy, 1, closed, others)
        if policy.uses_checkpoints(training, strategy):
            in_background("prefetch", partial(policy.checkpoint, training, strategy, True))
        return int(pool.rows[chosen[0]])

    def _embed(self, sample: EmbeddedSample, rows: list[int]) -> bool:
        if embed := embed_with(sample.recipe):
            for row, text in zip(rows, sample.read_texts(rows), strict=True):
                self._outside[row] = embed([text])[0]  # on one core, since people are waiting
        return embed is not None

    def _small_pool(self, sample: EmbeddedSample, outside: list[int]) -> _SmallPool:
        rows, order = np.unique([*sample.rows, *outside], return_index=True)
        vectors = np.vstack([sample.vectors, *(self._outside[row] for row in outside)])[order]
        featurizer = sample.words.featurizer.centred_on(sample.vectors)
        words = sample.words.features.take(rows)
        features = Features(words.sparse, {**words.dense, "embedding": featurizer.centre(vectors)})
        kernel, settings = kernel_for(features, GOAL)
        both, alone = (
            description_prior(self._description, GOAL, featurizer, features, embed)
            for embed in (embed_with(sample.recipe), None)
        )
        policy = Policy(Pool(kernel, self._askable[rows]), settings)
        return _SmallPool(sample, rows, policy, both + alone.opposite if both and alone else both)
