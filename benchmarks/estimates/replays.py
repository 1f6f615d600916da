"""The slow part of the benchmark: labelling replayed on the corpora, and kept in a folder."""

import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import corpora
from halver import array_files
from halver.learning.arrays import Arrays, Flags, Floats, Rows
from halver.learning.corpus import featurize
from halver.learning.features.blocks import Features
from halver.learning.goals import GOALS, kernel_for
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES
from halver.learning.svm.kernels import Kernel
from halver.simulation.kernels import MatrixKernel

_SCREENED_SHARE = 0.8
"""Each run screens another random part of its corpus, so that runs are not near-copies."""
_BATCH_GROWTH = 0.06
_LARGEST_REVIEW = 2600
_TRAINING_LABELS = 200
_TRAINING_BATCH = 10


class Topic(NamedTuple):
    corpus: str
    label: str
    share: float | None = None
    """Positives are dropped at random until they make up this share."""


class Replays:
    def __init__(self, corpus_folder: Path, scratch: Path) -> None:
        self._folder, self._scratch = corpus_folder, scratch
        scratch.mkdir(parents=True, exist_ok=True)

    def screening(self, topic: Topic, run: int, whole: bool = False) -> Flags:
        """The answers of one review in reading order, from one + and one − to the last document."""

        def replay() -> Arrays:
            matrix, rng = _matrix(self._folder, topic.corpus), _rng(topic, run)
            truth = _truth(self._folder, topic)[: len(matrix)]
            rows = _thinned(truth, topic.share, rng)
            rows = rows if whole else rows[: round(_SCREENED_SHARE * len(rows))]
            return {"answers": _screen(MatrixKernel(matrix[np.ix_(rows, rows)]), truth[rows])}

        kind = "whole" if whole else "screening"
        return self._kept(f"{kind}-{_name(topic)}-{run}", replay)["answers"]

    def scores(self, topic: Topic, run: int) -> tuple[Floats, Flags]:
        """The unlabelled documents' scores after 200 labels, and their true classes."""

        def replay() -> Arrays:
            learner, truth = self.trained(topic, run)
            assert learner.svm is not None
            rest = np.setdiff1d(np.arange(len(truth)), list(learner.labels))
            return {"scores": learner.svm.scores[rest], "truth": truth[rest]}

        kept = self._kept(f"scores-{_name(topic)}-{run}", replay)
        return kept["scores"], kept["truth"]

    def trained(self, topic: Topic, run: int, size: int | None = None) -> tuple[Learner, Flags]:
        """A learner of 200 labels chosen by Simple, and the truth about its pool."""
        truth = _truth(self._folder, topic)
        rows = _thinned(truth, topic.share, _rng(topic, run))[:size]
        kernel, settings = kernel_for(self.features(topic.corpus).take(rows))
        truth = truth[rows]
        learner = Learner(Pool(kernel), settings)
        learner.teach(_starting_pair(truth))
        while len(learner.labels) < _TRAINING_LABELS:
            count = min(_TRAINING_BATCH, _TRAINING_LABELS - len(learner.labels))
            asked = learner.choose(STRATEGIES["simple"].strategy, count)
            learner.teach(Label(row, bool(truth[row]), queried=True) for row in asked.tolist())
        return learner, truth

    def corpus(self, name: str) -> corpora.Corpus:
        return _corpus(self._folder, name)

    def features(self, name: str) -> Features:
        def make() -> Arrays:
            return featurize(self.corpus(name).texts).features.to_arrays()

        return Features.from_arrays(self._kept(f"features-{name}", make))

    def _kept(self, name: str, make: Callable[[], Arrays]) -> Arrays:
        path = self._scratch / f"{name}.npz"
        if not path.exists():
            array_files.save(path, make())
        return array_files.load(path)


def _screen(kernel: Kernel, truth: Flags) -> Flags:
    """The product's loop, but refitted in batches that grow with the reading."""
    goal = GOALS["find-all"]
    learner = Learner(Pool(kernel), goal.settings)
    learner.teach(_starting_pair(truth))
    while sum(learner.labels.values()) < truth.sum():
        count = max(1, round(_BATCH_GROWTH * len(learner.labels)))
        asked = learner.choose(STRATEGIES[goal.default_strategy].strategy, count)
        learner.teach(Label(row, bool(truth[row]), queried=True) for row in asked.tolist())
    answers = np.zeros(len(truth), dtype=bool)  # whatever is left is a −, in any order
    answers[: len(learner.labels)] = list(learner.labels.values())
    return answers


def _starting_pair(truth: Flags) -> list[Label]:
    return [Label(int(truth.argmax()), True), Label(int(truth.argmin()), False)]


def _thinned(truth: Flags, share: float | None, rng: np.random.Generator) -> Rows:
    """In random order."""
    positives, negatives = rng.permutation(np.flatnonzero(truth)), np.flatnonzero(~truth)
    if share is not None:
        positives = positives[: round(len(negatives) * share / (1 - share))]
    return rng.permutation(np.concatenate([positives, negatives]))


@lru_cache(1)
def _corpus(folder: Path, name: str) -> corpora.Corpus:
    return corpora.load(folder, name)


@lru_cache(1)
def _matrix(folder: Path, name: str) -> Floats:
    texts = _corpus(folder, name).texts[:_LARGEST_REVIEW]
    rows = np.arange(len(texts))
    return kernel_for(featurize(texts).features, "find-all")[0].gram(rows, rows)


def _truth(folder: Path, topic: Topic) -> Flags:
    return _corpus(folder, topic.corpus).truth(topic.label)


def _name(topic: Topic) -> str:
    return "-".join(map(str, topic))


def _rng(topic: Topic, run: int) -> np.random.Generator:
    return np.random.default_rng([zlib.crc32(_name(topic).encode()), run])
