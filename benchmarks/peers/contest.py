"""The pools and starting labels that every tool gets."""

import json
import math
import random
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from benchmarks import corpora
from halver.learning.arrays import Flags
from halver.learning.corpus import Corpus
from halver.learning.goals import GOALS, kernel_for
from halver.learning.learner import Label, Learner, Pool
from halver.learning.strategies import STRATEGIES

_FEWEST_POSITIVES = 25


class Outcome(NamedTuple):
    cells: list[str]
    ratios: dict[int, float]
    """By column, the figures of which the table ends with a geometric mean."""


class Run(NamedTuple):
    truth: Flags
    start: list[int]
    prompt: str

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
        rng, documents = np.random.default_rng(0), list(corpora.load(folder, name).documents)
        random.Random(0).shuffle(documents)
        keys = [" ".join(text.casefold().split()) for text in corpora.Corpus(documents).texts]
        # The last in this order, since the settings were chosen on the first.
        pool = corpora.Corpus(list(dict(zip(keys, documents, strict=True)).values())[-size:])
        labels = pool.commonest_labels()
        common = [each for each in labels if pool.truth(each).sum() >= _FEWEST_POSITIVES]
        labels = labels[-1:] if len(labels) <= 2 else common
        questions = folder / "questions.json"
        written = json.loads(questions.read_bytes()).get(name) if questions.exists() else None
        drawn = []
        for place in np.linspace(0, len(labels) - 1, runs, dtype=int):
            truth, words = pool.truth(labels[place]), re.sub(r"[\W_]", " ", labels[place])
            start = [int(rng.choice(np.flatnonzero(side))) for side in (truth, ~truth)]
            drawn.append(Run(truth, start, written or f"Is this about {words}?"))
        return cls(pool.texts, drawn)

    def give_to(self, python: Path, tool: str, budgets: Sequence[int] = ()) -> Any:
        runs = [
            {"truth": run.truth.tolist(), "start": run.start, "wanted": run.wanted}
            for run in self.runs
        ]
        job = json.dumps({"tool": tool, "texts": self.texts, "runs": runs, "budgets": budgets})
        command = [python.absolute(), Path(__file__).with_name("in_their_environment.py")]
        with TemporaryDirectory() as scratch:  # ASReview leaves a cache where it is started
            return json.loads(subprocess.check_output(command, input=job, text=True, cwd=scratch))


def halver_steps(corpus: Corpus, goal: str, run: Run) -> Iterator[Learner]:
    """The server's learner with the goal's defaults, after each label."""
    kernel, settings = kernel_for(corpus.features, goal)
    learner = Learner(Pool(kernel), settings, corpus.prior(run.prompt, goal))
    learner.teach(Label(row, bool(run.truth[row])) for row in run.start)
    while True:
        yield learner
        row = int(learner.choose(STRATEGIES[GOALS[goal].default_strategy].strategy)[0])
        learner.teach([Label(row, bool(run.truth[row]), queried=True)])
