"""Joachims's two experiments on 1,000 + 1,000 stories for acq: the perceptron, and varying C."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from sklearn.svm import SVC

from benchmarks.reproduction.bench import HARD_MARGIN_C, Bench
from benchmarks.tables import percent, print_table
from halver.learning.arrays import Floats
from halver.learning.model import fit
from halver.learning.pool import Pool
from halver.learning.svm.binary import SvmSettings
from halver.learning.training_set import TrainingSet
from halver.simulation.kernels import MatrixKernel
from halver.simulation.methods.perceptron import passes
from halver.simulation.plot import draw_band, panels
from halver.simulation.tuning import leave_one_out, with_c

_EACH_CLASS = 1000
_PASSES = range(1, 11)
_CS = (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 50)


class Sample(NamedTuple):
    gram: Floats
    signs: Floats
    test_gram: Floats
    test_signs: Floats

    def errors(self, weights: Floats, bias: float) -> tuple[float, float]:
        """On the training stories, and on the test stories."""
        training = np.mean((self.gram @ weights + bias) * self.signs <= 0)
        test = np.mean((self.test_gram @ weights + bias) * self.test_signs <= 0)
        return float(training), float(test)

    def plain_hinge_errors(self, c: float) -> tuple[float, float]:
        model = SVC(C=c, kernel="precomputed").fit(self.gram, self.signs)
        weights = np.bincount(model.support_, model.dual_coef_[0], len(self.signs))
        return self.errors(weights.astype(float), model.intercept_[0])


def perceptron(bench: Bench) -> None:
    errors = defaultdict(list)
    for sample in _samples(bench):
        each_pass = islice(passes(sample.gram + 1, sample.signs), len(_PASSES))
        training, test = np.array([sample.errors(w, w.sum()) for w in each_pass]).T
        errors["perceptron, training"].append(training)
        errors["perceptron, test"].append(test)
        _, widest = sample.plain_hinge_errors(HARD_MARGIN_C)
        errors["maximum margin, test"].append(np.full(len(_PASSES), widest))
    gaps = np.subtract(errors["perceptron, test"], errors["maximum margin, test"])[:, -1]
    print(f"In the end, the perceptron's test error is higher by {percent(gaps)} points.\n")
    figure = _report(errors, "Passes over the stories", _PASSES, "linear")
    figure.axes[0].set_ylim(bottom=-0.3)  # the early passes' wide bands reach below 0
    bench.save(figure, "perceptron")


def varying_c(bench: Bench) -> None:
    errors = defaultdict(list)
    for sample in _samples(bench):
        training, test = np.array([sample.plain_hinge_errors(c) for c in _CS]).T
        squared, estimated = np.array([_squared_hinge_errors(sample, c) for c in _CS]).T
        errors["plain hinge, training"].append(training)
        errors["plain hinge, test"].append(test)
        errors["squared hinge, test"].append(squared)
        errors["squared hinge, leave-one-out"].append(estimated)
    bench.save(_report(errors, "C", _CS, "log"), "varying-c")


def _squared_hinge_errors(sample: Sample, c: float) -> tuple[float, float]:
    """Halver's SVM: its test error, and what fast leave-one-out expects."""
    kernel, labels = MatrixKernel(sample.gram), dict(enumerate((sample.signs > 0).tolist()))
    settings = with_c(SvmSettings(bias=1, balanced=False), c)
    weights = fit(TrainingSet.of(labels), Pool(kernel), settings).svm.pulls
    _, test = sample.errors(weights, weights.sum())
    return test, float(np.mean(leave_one_out(kernel, labels, settings) <= 0))


def _samples(bench: Bench) -> Iterator[Sample]:
    reuters = bench.reuters
    assert reuters.is_test is not None
    kernel, truth = reuters.documents.kernel("stems"), reuters.truths["acq"]
    signs, test = np.where(truth, 1.0, -1.0), np.flatnonzero(reuters.is_test)
    sides = [np.flatnonzero(side & ~reuters.is_test) for side in (truth, ~truth)]
    for seed in range(bench.half_the_runs):
        rng = np.random.default_rng(seed)
        rows = rng.permutation(np.concatenate([rng.permutation(s)[:_EACH_CLASS] for s in sides]))
        yield Sample(kernel.gram(rows, rows), signs[rows], kernel.gram(test, rows), signs[test])


def _report(
    errors: Mapping[str, Sequence[Floats]], x_name: str, x: Sequence[float], scale: str
) -> Figure:
    runs = {name: np.array(values) for name, values in errors.items()}
    lines = ([value, *(percent(e[:, i]) for e in runs.values())] for i, value in enumerate(x))
    print_table([x_name, *runs], lines)
    figure, (axes,) = panels(1)
    for name, values in runs.items():
        draw_band(axes, name, x, 100 * values)
    axes.set(title="Reuters, acq", xlabel=x_name, xscale=scale, ylabel="Errors (%)")
    return figure
