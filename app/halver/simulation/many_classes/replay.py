"""Plays the experts for a question with many classes, and measures the model."""

from collections.abc import Callable

import numpy as np

from halver.learning.arrays import Rows
from halver.learning.many_classes import ManyClassLearner
from halver.learning.many_classes.learner import HELD_LABELS
from halver.learning.many_classes.one_against_rest import OneAgainstRest
from halver.learning.many_classes.scheme import Scheme
from halver.simulation.many_classes.crammer_singer import CrammerSinger
from halver.simulation.many_classes.metrics import quality
from halver.simulation.many_classes.pairwise import Pairwise
from halver.simulation.many_classes.run import ClassRun
from halver.simulation.methods.svm import starting_settings
from halver.simulation.plan import BASELINE
from halver.simulation.results import Curve
from halver.simulation.team import Team

_DOCUMENTS_AT_ONCE = 5000
DEFAULT_METHOD = "one-against-rest"
METHODS: dict[str, Callable[[], Scheme]] = {
    DEFAULT_METHOD: OneAgainstRest,
    "pairwise": Pairwise,
    "crammer-singer": CrammerSinger,
    BASELINE: OneAgainstRest,
}


def replay(run: ClassRun, method: str) -> Curve:
    plan = run.plan
    learner = ManyClassLearner(
        run.pool, starting_settings(plan, run.pool.kernel), METHODS[method]()
    )
    team = Team(plan.people, lambda pending: learner.choose(pending=pending))
    # Past the labels that a learner holds, its model would no longer be that of them all.
    checkpoints, points = plan.checkpoints(method, min(len(run.rows), HELD_LABELS)), []
    for checkpoint in checkpoints:
        while (missing := checkpoint - len(learner.labels)) > 0:
            if not learner.labels:
                batch = list(range(plan.start_labels))
            elif method == BASELINE:
                batch = learner.choose(missing, at_random=True).tolist()
            elif plan.people > 1:
                batch = [team.next_answered()]
            else:
                batch = learner.choose(min(missing, plan.batch_size)).tolist()
            for row in batch:
                learner.teach(row, str(run.truth[row]))
        points.append(_measure(run, learner))
    return Curve.of_points(checkpoints, points)


def _measure(run: ClassRun, learner: ManyClassLearner) -> dict[str, float]:
    asked = list(learner.labels)
    found = {"found": len(set(run.truth[asked])) / len(set(run.truth))}
    if len(run.test):
        return quality(run.task.truth[run.test], _verdicts(run, learner, run.test)) | found
    # On the pool, as in an export, an answer overrules the model.
    verdicts = _verdicts(run, learner, run.rows)
    verdicts[asked] = run.truth[asked]
    return quality(run.truth, verdicts) | found


def _verdicts(run: ClassRun, learner: ManyClassLearner, documents: Rows) -> Rows:
    labelled, classes, model = learner.fitted
    codes = np.array([int(name) for name in classes])
    if model is None:
        return np.full(len(documents), codes[0])
    parts = np.array_split(documents, 1 + len(documents) // _DOCUMENTS_AT_ONCE)
    likenesses = (run.task.kernel.gram(part, run.rows[labelled]).T for part in parts)
    places = np.concatenate([model.values(each).argmax(axis=1) for each in likenesses])
    return np.asarray(codes[places])
