"""Plays the expert: answers a method's questions from the known labels, and measures it."""

from collections.abc import Mapping

import numpy as np

from halver.learning.arrays import Floats
from halver.learning.learner import Label
from halver.simulation.methods.base import Method
from halver.simulation.methods.svm import SvmStudent
from halver.simulation.metrics import quality
from halver.simulation.results import Curve
from halver.simulation.run import Run
from halver.simulation.team import Team


def replay(run: Run, name: str, method: Method) -> Curve:
    student = method.start(run)
    asked = list(range(min(run.plan.start_labels, len(run.rows))))
    student.teach([Label(row, bool(run.truth[row])) for row in asked])
    team = None
    if run.plan.people > 1 and not method.passive and isinstance(student, SvmStudent):
        team = Team(run.plan.people, student.choose_apart)
    checkpoints, points = run.plan.checkpoints(name, len(run.rows)), []
    for checkpoint in checkpoints:
        while (missing := checkpoint - len(asked)) > 0:
            # Picks that ignore the model are the same without a refit between them.
            count = missing if method.passive else min(missing, run.plan.batch_size)
            batch = [team.next_answered()] if team else student.choose(count).tolist()
            student.teach([Label(row, bool(run.truth[row]), queried=True) for row in batch])
            asked += batch
        points.append(_measure(run, student.scores(), asked))
    return Curve.of_points(checkpoints, points)


def _measure(run: Run, scores: Floats, asked: list[int]) -> Mapping[str, float]:
    found = {"found": float(run.truth[asked].sum() / run.truth.sum())}
    if len(run.test):
        return quality(run.task.truth[run.test], scores[run.test]) | found
    # On the pool, as in an export, an answer overrules the model.
    scores = scores[run.rows]
    scores[asked] = np.where(run.truth[asked], np.inf, -np.inf)
    return quality(run.truth, scores) | found
