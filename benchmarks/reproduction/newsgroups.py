"""Finding 4: on the comp.* newsgroups, Simple sometimes goes astray and the others do not."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.stats import binomtest

from benchmarks.reproduction.bench import Bench, ByTopic, averaged
from benchmarks.tables import percent, print_table
from halver.learning.learner import Label
from halver.learning.strategies.margins import Ratio
from halver.learning.strategies.simple import Simple
from halver.simulation import Plan
from halver.simulation.methods.svm import SvmLearner
from halver.simulation.plot import draw_curves, panels
from halver.simulation.run import Experiment

HARD_GROUPS = ("comp.sys.ibm.pc.hardware", "comp.os.ms-windows.misc")
_LABELS = 50
_ASTRAY = 0.5
"""A run has gone astray if its accuracy at `_LABELS` is worse than tossing a coin."""


def going_astray(bench: Bench) -> None:
    plan = replace(bench.plan, pool_size=500)
    found = bench.newsgroups.run(plan, "ratio", "maxmin", "simple", "hybrid", "random")
    _print_astray(found | _other_biases(bench, plan))
    _print_agreement(bench, plan)

    figure, axes = panels(2)
    draw_curves(axes[0], averaged(found), "accuracy")
    axes[0].set_title("Mean of the five groups")
    for place, name in enumerate(found):
        runs = 100 * np.concatenate([found[name][g].at("accuracy", _LABELS) for g in HARD_GROUPS])
        axes[1].plot(place + np.linspace(-0.25, 0.25, len(runs)), runs, ".")
    axes[1].set_xticks(range(len(found)), list(found))
    axes[1].set(title="Each run on the two hard groups", ylabel=f"Accuracy at {_LABELS} labels (%)")
    bench.save(figure, "newsgroups")


def _other_biases(bench: Bench, plan: Plan) -> dict[str, ByTopic]:
    """Is it the bias that keeps Simple on course? With 100, the offset is all but free."""
    hard = bench.newsgroups.only(HARD_GROUPS)
    return {
        f"simple, bias {bias}": hard.run(replace(plan, bias=bias), "simple")["simple"]
        for bias in (0, 100)
    }


def _print_agreement(bench: Bench, plan: Plan) -> None:
    """Simple can only stray from Ratio where the two would ask about different documents."""
    topics, shares = bench.newsgroups, []
    kernels = {parameter: topics.documents.kernel("stems") for parameter in plan.kernel_parameters}
    for group, number in product(HARD_GROUPS, range(plan.runs)):
        run = Experiment(plan, topics.truths[group], topics.is_test, kernels).draw(number)
        student, same = SvmLearner(run, Simple()), []
        student.teach([Label(0, True), Label(1, False)])
        for _ in range(_LABELS - 2):
            row = int(student.choose(1)[0])
            same.append(row == student.learner.choose(Ratio())[0])
            student.teach([Label(row, bool(run.truth[row]), queried=True)])
        shares.append(np.mean(same))
    print(f"Ratio would have made {percent(np.array(shares))}% of Simple's picks too.\n")


def _print_astray(found: Mapping[str, ByTopic]) -> None:
    lines = []
    for name, by_group in found.items():
        runs = np.concatenate([by_group[group].at("accuracy", _LABELS) for group in HARD_GROUPS])
        astray = int((runs < _ASTRAY).sum())
        low, high = binomtest(astray, len(runs)).proportion_ci()
        share = f"{astray} of {len(runs)} ({100 * low:.0f} to {100 * high:.0f}%)"
        lines.append([name, share, f"{100 * runs.min():.1f}", percent(runs)])
    print_table(["two hard groups", "runs astray", "worst accuracy (%)", "mean (%)"], lines)
