"""The CPU time of a turn (a refit and a pick) on whole corpora, with the server's kernel."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.corpora import load
from benchmarks.tables import print_table
from halver.learning.corpus import text_kernel
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import DEFAULT_STRATEGY, strategy_for

CORPORA = "banking77", "newsgroups"
LABELS = 100, 1000, 5000


def time_picks(folder: Path, times: int) -> None:
    lines = []
    for name in CORPORA:
        corpus = load(folder, name)
        kernel, _ = text_kernel(corpus.texts)
        classes = np.unique([each.labels[0] for each in corpus.documents], return_inverse=True)[1]
        for truth, people in (classes, 1), (classes == 0, 1), (classes == 0, 8):
            cells = [
                _turns(Learner(Pool(kernel)), truth.tolist(), n, people, times) for n in LABELS
            ]
            lines.append([name, len(set(truth)), people, *cells])
    print_table(["corpus", "classes", "people", *(f"{n:,} labels" for n in LABELS)], lines)


def _turns(learner: Learner, truth: list[int], labels: int, people: int, times: int) -> str:
    """The median in ms, and in brackets the first turn, which is as after a restart."""
    strategy, pending = strategy_for(DEFAULT_STRATEGY, len(set(truth)) > 2), list[int]()
    given = [truth.index(1), *learner.pool.order[: labels - 1].tolist()]
    learner.teach(Label(row, truth[row]) for row in given)

    def turn() -> None:
        pending.extend(learner.choose(strategy, pending=pending).tolist())
        if len(pending) == people:
            learner.teach([Label(pending[0], truth[pending.pop(0)], queried=True)])

    first, *later = (_milliseconds(turn) for _ in range(people + 20 * times))
    return f"{np.median(later[people - 1 :]):.0f} ({first:.0f})"


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)
