"""Finding 5: the time of one query, and exact Ratio against two refits for every candidate."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from benchmarks.reproduction.bench import HARD_MARGIN_C, Bench
from benchmarks.tables import print_table
from halver.learning.arrays import Flags, Floats
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies.base import Strategy
from halver.learning.strategies.margins import Ratio
from halver.learning.strategies.simple import Simple
from halver.learning.svm.binary import SvmSettings
from halver.learning.svm.kernels import LinearKernel
from halver.simulation.results import half_width
from halver.simulation.tuning import with_c

_POOL = 500
_COUNTS = (2, 10, 100)
_REPEATS = 20
_SETTINGS = with_c(SvmSettings(bias=1, balanced=False), HARD_MARGIN_C)


class Timing(NamedTuple):
    simple: float
    ratio: float
    refits: float
    score_gap: float
    """How far apart the scores of Ratio's pick and of the refits' pick are."""


def time_per_query(bench: Bench) -> None:
    """One pool for each comp.* group, labelled in the order that Ratio asks."""
    topics = bench.newsgroups
    kernel = topics.documents.kernel("stems")
    assert isinstance(kernel, LinearKernel)
    timings: dict[int, list[Timing]] = {count: [] for count in _COUNTS}
    for seed, everyone in enumerate(topics.truths.values()):
        rows = np.random.default_rng(seed).permutation(len(everyone))[:_POOL]
        features, truth = kernel.features[rows], everyone[rows]
        # Columns that the pool never uses would only slow scikit-learn down.
        features = features[:, np.unique(features.indices)]
        learner = Learner(Pool(LinearKernel(features)), _SETTINGS)
        learner.teach([Label(int(truth.argmax()), True), Label(int(truth.argmin()), False)])
        for count in _COUNTS:
            while len(learner.labels) < count:
                row = int(learner.choose(Ratio())[0])
                learner.teach([Label(row, bool(truth[row]))])
            timings[count].append(_time(learner, features, truth))

    lines = []
    for count, pools in timings.items():
        simple, ratio, refits, gaps = np.array(pools).T
        times = [_milliseconds(seconds) for seconds in (simple, ratio, refits)]
        speedups = [f"{refits.sum() / ratio.sum():.0f}×", f"{(refits / ratio).min():.0f}×"]
        lines.append([count, *times, *speedups, f"{gaps.max():.0e}"])
    header = ["labels", "Simple (ms)", "Ratio (ms)", "refits (ms)", "speed-up", "on the worst pool"]
    print_table([*header, "largest gap in score"], lines)


def _time(learner: Learner, features: csr_array, truth: Flags) -> Timing:
    def pick(strategy: Strategy) -> int:
        """From nothing but the features and the labels, so the fit is timed too."""
        fresh = Learner(Pool(learner.pool.kernel), _SETTINGS)
        fresh.teach(Label(row, positive) for row, positive in learner.labels.items())
        return int(fresh.choose(strategy)[0])

    rows = list(learner.labels)
    candidates = [row for row in learner.pool.order.tolist() if row not in learner.labels]
    simple, _ = _cpu_time(lambda: pick(Simple()), _REPEATS)
    ratio, ours = _cpu_time(lambda: pick(Ratio(whole_pool=True)), _REPEATS)
    refits, theirs = _cpu_time(
        lambda: max(candidates, key=lambda row: _ratio(features, truth, rows, row, 1e-4))
    )
    # The timed refits stop at scikit-learn's default tolerance. The judge of both picks does not.
    scores = [_ratio(features, truth, rows, row, 1e-9) for row in (ours, theirs)]
    return Timing(simple, ratio, refits, abs(scores[0] - scores[1]))


def _ratio(features: csr_array, truth: Flags, rows: list[int], row: int, tolerance: float) -> float:
    examples, norms = features[[*rows, row]], []
    for answer in (True, False):
        signs = np.where(np.append(truth[rows], answer), 1, -1)
        model = LinearSVC(C=HARD_MARGIN_C, tol=tolerance, max_iter=100_000, random_state=0)
        weights, bias = model.fit(examples, signs).coef_[0], model.intercept_[0]
        slack = np.maximum(0, 1 - signs * (examples @ weights + bias))
        norms.append(weights @ weights + bias**2 + slack @ slack / _SETTINGS.nu)
    return float(np.sqrt(min(norms) / max(norms)))


def _cpu_time(pick: Callable[[], int], repeats: int = 1) -> tuple[float, int]:
    started = time.process_time()
    picks = [pick() for _ in range(repeats)]
    return (time.process_time() - started) / repeats, picks[0]


def _milliseconds(seconds: Floats) -> str:
    decimals = 1 if seconds.mean() < 0.1 else 0
    return f"{1000 * seconds.mean():.{decimals}f} ± {1000 * half_width(seconds):.{decimals}f}"
