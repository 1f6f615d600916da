"""The CPU time of a pick on whole corpora, with the server's kernel and nothing precomputed."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.corpora import load
from benchmarks.tables import print_table
from halver.learning.corpus import text_kernel
from halver.learning.learner import Label, Learner, Pool
from halver.learning.many_classes import ManyClassLearner
from halver.learning.spread import choose_apart
from halver.learning.strategies.simple import Simple
from halver.learning.svm.binary import SvmSettings

CORPORA = "banking77", "newsgroups"


def time_picks(folder: Path, times: int) -> None:
    columns = []
    for name in CORPORA:
        corpus = load(folder, name)
        kernel, settings = text_kernel(corpus.texts)
        pool, truth = Pool(kernel), [document.labels[0] for document in corpus.documents]
        columns.append(_many(pool, settings, truth, 10 * times) | _apart(pool, truth, 10 * times))
    print_table(
        ["CPU time (ms)", *CORPORA],
        ([what, *(f"{column[what]:.0f}" for column in columns)] for what in columns[0]),
    )


def _many(pool: Pool, settings: SvmSettings, truth: list[str], repeats: int) -> dict[str, float]:
    learner = ManyClassLearner(pool, settings)

    def answer() -> None:
        (row,) = learner.choose().tolist()
        learner.teach(row, truth[row])

    picks = [_milliseconds(answer) for _ in range(300)]
    figures = {
        "pick, median of the first 100": float(np.median(picks[:100])),
        "pick, median of the next 200": float(np.median(picks[100:])),
        "pick, slowest of those 300": max(picks),
    }
    for labels in 300, 5000:
        rows = [*learner.labels, *learner.choose(labels - 300, at_random=True).tolist()]
        learner = ManyClassLearner(pool, settings)
        for row in rows[:labels]:
            learner.teach(row, truth[row])
        figures[f"{labels} labels: first pick after a restart"] = _milliseconds(answer)
        figures[f"{labels} labels: median of the next picks"] = _median(answer, repeats)
        figures[f"{labels} labels: scores of the whole pool"] = _milliseconds(learner.scores)
    return figures


def _apart(pool: Pool, truth: list[str], repeats: int) -> dict[str, float]:
    learner = Learner(pool)
    learner.teach(Label(row, truth[row] == truth[0]) for row in range(200))
    pending = learner.choose(Simple(), 50).tolist()
    return {
        f"two classes, model ready: pick with {count} pending": _median(
            partial(choose_apart, learner, Simple(), (), pending[:count]), repeats
        )
        for count in (0, 7, 50)
    }


def _median(work: Callable[[], object], repeats: int) -> float:
    return float(np.median([_milliseconds(work) for _ in range(repeats)]))


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)
