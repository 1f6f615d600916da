"""The pools and starting labels that every tool gets."""

import json
import math
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks import corpora
from halver.learning.arrays import Flags
from halver.learning.goals import GOALS
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES
from halver.learning.svm.kernels import Kernel

_FEWEST_POSITIVES = 30


class Run(NamedTuple):
    truth: Flags
    start: list[int]

    @property
    def wanted(self) -> int:
        """A review's usual target: 95% of the positives."""
        return math.ceil(0.95 * int(self.truth.sum()))


@dataclass(frozen=True)
class Contest:
    texts: list[str]
    runs: list[Run]

    @classmethod
    def draw(cls, folder: Path, name: str, size: int, runs: int) -> "Contest":
        """Distinct texts. The runs ask about classes from the commonest to the rarest."""
        rng = np.random.default_rng(0)
        whole = corpora.load(folder, name)
        distinct = list(dict(zip(whole.texts, whole.documents, strict=True)).values())
        pool = corpora.Corpus([distinct[row] for row in rng.permutation(len(distinct))[:size]])
        labels = [
            each for each in pool.commonest_labels() if pool.truth(each).sum() >= _FEWEST_POSITIVES
        ]
        labels = labels[-1:] if len(labels) <= 2 else labels
        truths = [pool.truth(labels[n]) for n in np.linspace(0, len(labels) - 1, runs, dtype=int)]
        starts = [[int(rng.choice(np.flatnonzero(side))) for side in (t, ~t)] for t in truths]
        return cls(pool.texts, list(map(Run, truths, starts)))

    def give_to(self, python: Path, tool: str, budgets: Sequence[int] = ()) -> Any:
        runs = [
            {"truth": run.truth.tolist(), "start": run.start, "wanted": run.wanted}
            for run in self.runs
        ]
        job = json.dumps({"tool": tool, "texts": self.texts, "runs": runs, "budgets": budgets})
        command = [python.absolute(), Path(__file__).with_name("in_their_environment.py")]
        with TemporaryDirectory() as scratch:  # ASReview leaves a cache where it is started
            return json.loads(subprocess.check_output(command, input=job, text=True, cwd=scratch))


def halver_steps(kernel: Kernel, goal: str, run: Run) -> Iterator[Learner]:
    """The server's learner with the goal's defaults, after each label."""
    learner = Learner(Pool(kernel), GOALS[goal].settings)
    learner.teach(Label(row, bool(run.truth[row])) for row in run.start)
    while True:
        yield learner
        row = int(learner.choose(STRATEGIES[GOALS[goal].default_strategy].strategy)[0])
        learner.teach([Label(row, bool(run.truth[row]), queried=True)])
