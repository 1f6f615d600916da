"""The methods for many classes against each other, random order and the usual recipe."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.tables import percent, print_table
from benchmarks.teams.recipe import margin_sampling
from benchmarks.teams.sample import Sample
from halver.simulation import Plan, simulate_classes
from halver.simulation.methods import DEFAULT_CLASS_METHOD
from halver.simulation.run import Experiment

LABELS = 200
RUNS = {"agnews": 8, "newsgroups": 6, "banking77": 3}
"""Fewer where there are more classes, since all but the default are slow there."""
_SHOWN = "accuracy", "f1", "found"


def compare_methods(folder: Path, times: int) -> None:
    print_table(
        ["corpus", "method", "accuracy", "macro F1", "classes found", "default's lead"],
        (line for name, runs in RUNS.items() for line in _lines(folder, name, runs * times)),
    )


def _lines(folder: Path, name: str, runs: int) -> Iterator[list[str]]:
    sample = Sample(folder, name, one_class_each=True)
    classes = [document.labels[0] for document in sample.labelled.documents]
    plan = Plan(labels=LABELS, runs=runs, measure_at=[LABELS], random_reach=1)
    team = replace(plan, people=8)
    curves = dict(simulate_classes(sample, classes, plan, jobs=1).curves)
    (curves["default, 8 people"],) = simulate_classes(
        sample, classes, team, [DEFAULT_CLASS_METHOD], jobs=1
    ).curves.values()
    figures = {how: {m: curve.at(m, LABELS) for m in _SHOWN} for how, curve in curves.items()}

    words = TfidfVectorizer(sublinear_tf=True).fit_transform(sample.texts)
    truth = np.unique(classes, return_inverse=True)[1]
    draws = map(Experiment(plan, truth, None, {}).draw, range(runs))
    usual = [margin_sampling(words, truth, run.rows, run.test, LABELS) for run in draws]
    figures["usual recipe"] = {m: np.array([run[m] for run in usual]) for m in _SHOWN}

    for how, values in figures.items():
        lead = figures[DEFAULT_CLASS_METHOD]["accuracy"] - values["accuracy"]
        cells = [percent(values[metric]) for metric in _SHOWN]
        yield [name, how, *cells, "" if how == DEFAULT_CLASS_METHOD else percent(lead)]
