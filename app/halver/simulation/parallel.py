"""Spreads the runs of a simulation over the cores."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from threadpoolctl import threadpool_limits

from halver.errors import UserError
from halver.learning.svm.dual import FitError
from halver.simulation.results import Curve

Draw = TypeVar("Draw")


def replay_runs(
    start: Callable[[int], Draw],
    replays: Mapping[str, Callable[[Draw], Curve]],
    runs: int,
    jobs: int,
    on_progress: Callable[[int, int], None],
) -> dict[str, Curve]:
    """Every replay on every draw, which `start` makes from the run's number."""
    # The replays of a run share its kernel matrix, unless that would leave cores idle.
    together = runs >= effective_n_jobs(jobs)
    groups = [replays] if together else [{name: each} for name, each in replays.items()]
    calls = [delayed(_replay_all)(start, run, group) for run in range(runs) for group in groups]
    found: dict[str, list[Curve]] = {name: [] for name in replays}
    on_progress(0, len(calls))
    # Copy-on-write, because SciPy may sort a shared sparse matrix in place.
    for done, curves in enumerate(Parallel(jobs, return_as="generator", mmap_mode="c")(calls), 1):
        for name, curve in curves.items():
            found[name].append(curve)
        on_progress(done, len(calls))
    return {name: Curve.of_runs(curves) for name, curves in found.items()}


def _replay_all(
    start: Callable[[int], Draw], number: int, replays: Mapping[str, Callable[[Draw], Curve]]
) -> dict[str, Curve]:
    # With one thread, sums are taken in the same order however many cores there are.
    with threadpool_limits(1):
        run = start(number)
        try:
            return {name: replay(run) for name, replay in replays.items()}
        except FitError as error:
            raise UserError(f"The SVM could not be fitted ({error}); try a lower C.") from error
