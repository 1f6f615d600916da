"""The CPU time of a refit and a pick, without a server, beside that of the work that a pick skips.

Half of the labels are the corpus's first. With two classes, the rest lie nearest their boundary.
"""

import csv
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.speed.bench import Bench
from benchmarks.speed.datasets import TEXT_COLUMN
from halver.learning.corpus import text_kernel
from halver.learning.policy import Policy
from halver.learning.pool import Pool
from halver.learning.strategies import strategy_for
from halver.learning.strategies.base import Strategy
from halver.learning.strategies.simple import Simple
from halver.learning.training_set import TrainingSet

_LABELS = 100, 1000, 5000, 20_000
_TURNS = 15


def run(bench: Bench) -> None:
    bench.stop_server()
    datasets = bench.datasets
    cases = [
        ("agnews", datasets.yes_or_no("agnews", 7600, "business"), ["reach", "ratio"]),
        ("tweets", datasets.tweet_pairs(bench.scale.medium), ["reach"]),
        ("newsgroups", datasets.many_classes("newsgroups", bench.scale.reuters), ["reach"]),
        ("banking77", datasets.many_classes("banking77", bench.scale.reuters), ["reach"]),
    ]
    columns = "Documents", "Strategy", "Labels", "Alone", "With 7 pending", "First", "Full refit"
    bench.report.table("CPU time of a pick (ms)", columns)
    for name, dataset, strategies in cases:
        with dataset.file.open(newline="", encoding="utf-8") as file:
            kernel, settings = text_kernel([row[TEXT_COLUMN] for row in csv.DictReader(file)])
        truth = np.unique(dataset.answers, return_inverse=True)[1].tolist()
        for key in strategies:
            strategy = strategy_for(key, many_classes=dataset.classes is not None)
            for count in (each for each in _LABELS if each < 0.7 * len(truth)):
                with threadpool_limits(1):  # idle BLAS threads would count as CPU time
                    times = _times(Policy(Pool(kernel), settings), strategy, truth, count)
                what = f"{name}, {len(truth):,}, {max(truth) + 1} classes", type(strategy).__name__
                bench.report.row(*what, f"{count:,}", *(f"{each:.0f}" for each in times))


def _times(policy: Policy, strategy: Strategy, truth: list[int], count: int) -> list[float]:
    labels = {row: truth[row] for row in [truth.index(0), truth.index(1), *range(count // 2)]}
    other, missing = Policy(policy.pool, policy.settings), count - len(labels)
    rest = other.choose(TrainingSet.of(labels), _filler(strategy), missing).tolist()
    labels |= {row: truth[row] for row in rest}

    def turn(pending: list[int]) -> None:
        (row,) = policy.choose(TrainingSet.of(labels, labels), strategy, pending=pending).tolist()
        labels[row] = truth[row]

    def median(pending: list[int]) -> float:
        return float(np.median([_milliseconds(partial(turn, pending)) for _ in range(_TURNS)]))

    first = _milliseconds(partial(turn, []))
    alone, in_team = median([]), median(policy.pool.order[-7:].tolist())
    other.model(TrainingSet.of(labels)[:-1])
    return [alone, in_team, first, _milliseconds(partial(other.model, TrainingSet.of(labels)))]


def _filler(strategy: Strategy) -> Strategy:
    return strategy_for("random", many_classes=True) if strategy.many_classes else Simple()


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)
