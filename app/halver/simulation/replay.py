"""Answers a method's queries from the known labels, and measures its model."""

from collections.abc import Iterator, Mapping

import numpy as np

from halver.learning.learner import Label
from halver.learning.model import EXACT_LABELS
from halver.simulation.methods.base import Method, SimulatedLearner
from halver.simulation.metrics import class_quality, quality
from halver.simulation.results import Curve
from halver.simulation.run import Run


def replay(run: Run, name: str, method: Method) -> Curve:
    learner, size = method.start(run), len(run.rows)
    most = min(size, EXACT_LABELS) if run.experiment.has_many_classes else size
    counts = run.plan.checkpoints(name, most)
    points = [
        _measure(run, learner, asked) for asked in annotate(run, learner, counts, method.passive)
    ]
    return Curve(counts, {key: np.array([[each[key] for each in points]]) for key in points[0]})


def annotate(
    run: Run, learner: SimulatedLearner, counts: list[int], passive: bool = False
) -> Iterator[list[int]]:
    """The rows labelled so far, at each of these counts. People answer in the order asked."""
    plan, truth = run.plan, run.truth.tolist()
    asked, pending = list(range(plan.start_labels)), list[int]()
    learner.teach([Label(row, truth[row]) for row in asked])
    for count in counts:
        while (missing := count - len(asked)) > 0:
            if passive:  # picks that ignore the model are the same without a refit between them
                batch = learner.choose(missing).tolist()
            elif plan.people == 1:
                batch = learner.choose(min(missing, plan.batch_size)).tolist()
            else:
                for _ in range(plan.people - len(pending)):
                    pending += learner.choose(1, pending).tolist()
                batch = [pending.pop(0)]
            learner.teach([Label(row, truth[row], queried=True) for row in batch])
            asked += batch
        yield asked


def _measure(run: Run, learner: SimulatedLearner, asked: list[int]) -> Mapping[str, float]:
    """On the test documents or else the pool, where an answer overrules the model as in exports."""
    rows, answered = (run.test, []) if len(run.test) else (run.rows, asked)
    truth, output, given = run.experiment.truth[rows], learner.scores()[rows], run.truth[asked]
    if run.experiment.has_many_classes:
        output = output.argmax(axis=1)
        output[answered] = truth[answered]
        return class_quality(truth, output) | {"found": len(set(given)) / len(set(run.truth))}
    output[answered] = np.where(truth[answered], np.inf, -np.inf)
    return quality(truth, output) | {"found": float(given.sum() / run.truth.sum())}
