"""Eight people at once against one person, on questions with two classes."""

from pathlib import Path

import numpy as np

from benchmarks.tables import percent, print_table
from benchmarks.teams.sample import Sample
from halver.learning.strategies import DEFAULT_STRATEGY
from halver.simulation import Plan, simulate
from halver.simulation.results import Curve

CORPORA = {
    "agnews": 4,
    "reuters21578": 6,
    "zh-waimai": 1,
    "newsgroups": 6,
    "banking77": 6,
    "rt-polarity": 1,
    "de-germeval2018": 1,
}
"""How many of each one's commonest labels are asked about."""
RUNS = 12
"""For each corpus, shared among its questions."""


def compare_teams(folder: Path, times: int) -> None:
    pairs = {name: _curves(Sample(folder, name), n, RUNS * times) for name, n in CORPORA.items()}
    alone, team = zip(*pairs.values(), strict=True)
    pairs["all"] = Curve.of_runs(alone), Curve.of_runs(team)
    print_table(
        ["F1", "one at 160", "one at 200", "eight at 200", "eight less one at 160", "one needs"],
        ([name, *_cells(*pair)] for name, pair in pairs.items()),
    )


def _curves(sample: Sample, questions: int, runs: int) -> tuple[Curve, Curve]:
    alone: list[Curve] = []
    team: list[Curve] = []
    for seed, label in enumerate(sample.labelled.commonest_labels()[:questions]):
        for people, curves in (1, alone), (8, team):
            plan = Plan(
                strategies=[DEFAULT_STRATEGY],
                labels=200,
                people=people,
                runs=runs // questions,
                seed=seed,
                measure_at=range(20, 200, 20),
            )
            curves += simulate(sample, sample.labelled.truth(label), plan, jobs=1).curves.values()
    return Curve.of_runs(alone), Curve.of_runs(team)


def _cells(alone: Curve, team: Curve) -> list[str]:
    earlier, reached = alone.at("f1", 160), team.at("f1", 200)
    figures = earlier, alone.at("f1", 200), reached, reached - earlier
    return [*map(percent, figures), str(alone.labels_needed("f1", float(np.mean(reached))))]
