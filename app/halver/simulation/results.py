"""Learning curves, their confidence intervals, and the labels that they save."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import t as student_t

from halver.learning.arrays import Floats
from halver.simulation.metrics import METRICS
from halver.simulation.plan import BASELINE


def half_width(runs: Floats) -> Floats:
    """Of the 95% interval for the mean over the first axis. One run gives none: NaN."""
    if len(runs) < 2:
        return np.full(runs.shape[1:], np.nan)
    error = runs.std(axis=0, ddof=1) / np.sqrt(len(runs))
    return np.asarray(student_t.ppf(0.975, len(runs) - 1) * error)


class Needed(NamedTuple):
    labels: float
    reached: bool
    """If not, the curve ended at `labels`, and more than that are needed."""

    def __str__(self) -> str:
        return f"{'' if self.reached else '>'}{self.labels:.0f}"


@dataclass(frozen=True)
class Curve:
    labels: Sequence[int]
    values: Mapping[str, Floats]
    """For each metric, a line for each run and a column for each count of labels."""

    @staticmethod
    def of_runs(curves: Sequence["Curve"]) -> "Curve":
        stacked = {m: np.vstack([curve.values[m] for curve in curves]) for m in curves[0].values}
        return Curve(curves[0].labels, stacked)

    def at(self, metric: str, labels: int) -> Floats:
        """Each run's value."""
        return self.values[metric][:, self.labels.index(labels)]

    def mean(self, metric: str) -> Floats:
        return np.asarray(self.values[metric].mean(axis=0))

    def labels_needed(self, metric: str, target: float) -> Needed:
        """Where the mean curve first reaches `target`, interpolated on a log scale of labels."""
        means = self.mean(metric)
        reaching = np.flatnonzero(means >= target - 1e-12)
        if not len(reaching):
            return Needed(self.labels[-1], reached=False)
        around = slice(max(0, reaching[0] - 1), reaching[0] + 1)
        logarithm = np.interp(target, means[around], np.log(self.labels[around]))
        return Needed(float(np.exp(logarithm)), reached=True)


@dataclass(frozen=True)
class Results:
    curves: Mapping[str, Curve]
    """By strategy."""
    metrics: Mapping[str, str] = field(default_factory=METRICS.copy)
    """What was measured, and the title of each."""

    def random_needs(self, strategy: str, labels: int, metric: str = "breakeven") -> Needed:
        """How many labels random order takes to match this strategy at `labels`."""
        target = float(self.curves[strategy].at(metric, labels).mean())
        return self.curves[BASELINE].labels_needed(metric, target)

    def write_csv(self, path: Path | str) -> None:
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["strategy", "metric", "labels", "mean", "low", "high", "runs"])
            for name, curve in self.curves.items():
                for metric, runs in curve.values.items():
                    columns = zip(curve.labels, curve.mean(metric), half_width(runs), strict=True)
                    for labels, mean, half in columns:
                        values = (mean, mean - half, mean + half)
                        cells = ["" if np.isnan(value) else f"{value:.5f}" for value in values]
                        writer.writerow([name, metric, labels, *cells, len(runs)])
