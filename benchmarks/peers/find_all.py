"""Reading wasted before 95% of the positives are found: Halver against ASReview."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from benchmarks.peers.contest import Contest, Outcome, Run, halver_steps
from benchmarks.peers.vectors import Embedded
from halver.learning.corpus import Corpus

COLUMNS = ["Halver", "ASReview", "Halver / ASReview", "Read by Halver", "Read by ASReview"]

_RECALLS = np.arange(5, 100, 5)


def compare(contest: Contest, embedded: Embedded, python: Path, panel: Axes) -> Outcome:
    corpus = embedded.corpus()
    orders = [[_halver(corpus, run) for run in contest.runs], contest.give_to(python, "asreview")]
    wastes, shares_read = [], []
    for name, of_tool in zip(COLUMNS, orders, strict=False):
        waste, read = [], []
        for run, order in zip(contest.runs, of_tool, strict=True):
            finds = np.flatnonzero(run.truth[order])
            waste.append(np.mean(finds - np.arange(len(finds))))
            read.append(1 + finds[np.ceil(_RECALLS / 100 * run.truth.sum()).astype(int) - 1])
        wastes.append(np.mean(waste))
        shares_read.append(np.mean(read, axis=0)[-1] / len(contest.texts))
        panel.plot(
            _RECALLS,
            np.mean(read, axis=0),
            label=name,
            marker="os"[len(panel.lines)],
            markersize=3.5,
        )
    panel.set(xlabel="Positives found (%)", ylabel="Documents read")
    panel.grid(visible=True, alpha=0.3)
    ratio = float(wastes[0] / wastes[1])
    cells = [*(f"{waste:.0f}" for waste in wastes), f"{ratio:.2f}"]
    return Outcome([*cells, *(f"{share:.0%}" for share in shares_read)], {2: ratio})


def _halver(corpus: Corpus, run: Run) -> list[int]:
    steps = halver_steps(corpus, "find-all", run)
    return list(next(each for each in steps if sum(each.labels.values()) == run.wanted).labels)
