"""Runs a plan on every core."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from halver.errors import UserError
from halver.learning.goals import DEFAULT_GOAL
from halver.learning.model import EXACT_LABELS
from halver.learning.svm.dual import FitError
from halver.simulation.documents import Documents
from halver.simulation.methods import CLASS_METHODS, OTHER_LEARNERS, method_named
from halver.simulation.methods.base import Method
from halver.simulation.metrics import CLASS_METRICS
from halver.simulation.plan import Plan, require_known
from halver.simulation.replay import replay
from halver.simulation.results import Curve, Results
from halver.simulation.run import Experiment
from halver.simulation.tuning import ESTIMATES

OnProgress = Callable[[int, int], None]


def simulate(
    texts: Sequence[str] | Documents,
    truth: ArrayLike,
    plan: Plan | None = None,
    *,
    is_test: ArrayLike | None = None,
    jobs: int = -1,
    on_progress: OnProgress = lambda done, total: None,
) -> Results:
    """Replay texts and their classes (true for +). The result does not depend on `jobs`."""
    plan = plan or Plan()
    methods = {name: method_named(name) for name in plan.strategies}
    if plan.people > 1 and any(n in OTHER_LEARNERS and not m.passive for n, m in methods.items()):
        raise UserError("The committees cannot hand documents to several people at once.")
    if not np.isin(truth, (0, 1)).all():
        raise UserError("`truth` needs one true or false value for each text.")
    flags = np.asarray(truth, dtype=bool)
    return Results(_curves(texts, flags, is_test, plan, methods, jobs, on_progress))


def simulate_classes(
    texts: Sequence[str] | Documents,
    classes: Sequence[str],
    plan: Plan | None = None,
    methods: Sequence[str] = tuple(CLASS_METHODS),
    *,
    is_test: ArrayLike | None = None,
    jobs: int = -1,
    on_progress: OnProgress = lambda done, total: None,
) -> Results:
    """Replay texts and the class of each. `methods` take the place of the plan's strategies."""
    plan = plan or Plan()
    for name in methods:
        require_known("a method", name, CLASS_METHODS)
    if plan.goal != DEFAULT_GOAL or plan.prompt or plan.balanced or plan.c in ESTIMATES:
        raise UserError(
            "Another goal, a prompt, class weights and a search for C need two classes: "
            "name one with --positive."
        )
    if plan.labels > EXACT_LABELS:
        raise UserError(f"With many classes, a run can have at most {EXACT_LABELS} labels.")
    truth = np.unique(classes, return_inverse=True)[1]
    chosen = {name: CLASS_METHODS[name] for name in methods}
    return Results(_curves(texts, truth, is_test, plan, chosen, jobs, on_progress), CLASS_METRICS)


def _curves(
    texts: Sequence[str] | Documents,
    truth: ArrayLike,
    is_test: ArrayLike | None,
    plan: Plan,
    methods: Mapping[str, Method],
    jobs: int,
    on_progress: OnProgress,
) -> dict[str, Curve]:
    documents = texts if isinstance(texts, Documents) else Documents(texts)
    if not methods:
        raise UserError("Name at least one strategy or method.")
    if any(np.shape(each) != (len(documents),) for each in (truth, is_test) if each is not None):
        raise UserError("The classes and `is_test` need one value for each text.")
    if is_test is not None and not np.isin(is_test, (0, 1)).all():
        raise UserError("`is_test` needs one true or false value for each text.")
    held_out = None if is_test is None else np.asarray(is_test, dtype=bool)
    experiment = Experiment(plan, np.asarray(truth), held_out, {})
    experiment.draw(0)  # a split that cannot work is refused before the slow features are made
    kernels = {
        p: documents.kernel(plan.features, plan.kernel, p, plan.goal)
        for p in plan.kernel_parameters
    }
    counts = documents.counts if any(each.needs_counts for each in methods.values()) else None
    experiment = replace(experiment, kernels=kernels, counts=counts)
    if plan.has_prior and not experiment.has_many_classes:
        experiment = replace(experiment, prior=documents.corpus.prior(plan.prompt, plan.goal))

    # The replays of a run share its kernel matrix, unless that would leave cores idle.
    together = plan.runs >= effective_n_jobs(jobs)
    groups = [methods] if together else [{name: each} for name, each in methods.items()]
    calls = [delayed(_replay_all)(experiment, n, each) for n in range(plan.runs) for each in groups]
    found: dict[str, list[Curve]] = {name: [] for name in methods}
    on_progress(0, len(calls))
    # Copy-on-write, because SciPy may sort a shared sparse matrix in place.
    for done, curves in enumerate(Parallel(jobs, return_as="generator", mmap_mode="c")(calls), 1):
        for name, curve in curves.items():
            found[name].append(curve)
        on_progress(done, len(calls))
    return {name: Curve.of_runs(curves) for name, curves in found.items()}


def _replay_all(
    experiment: Experiment, number: int, methods: Mapping[str, Method]
) -> dict[str, Curve]:
    # With one thread, sums are taken in the same order however many cores there are.
    with threadpool_limits(1):
        run = experiment.draw(number)
        try:
            return {name: replay(run, name, method) for name, method in methods.items()}
        except FitError as error:
            raise UserError(f"The SVM could not be fitted ({error}); try a lower C.") from error
