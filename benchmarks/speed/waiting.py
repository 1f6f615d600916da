"""The rows about waits that several parts print, with their targets."""

from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project
from benchmarks.speed.turns import Waits

_TIMES_THE_FLOOR = 25
_TIMES_THE_SMALL = 3


def check(
    bench: Bench, project: Project, when: str, waits: Waits, small_p95: float | None = None
) -> None:
    """Holds the wait against the floor, or against the small project's if that is given."""
    floor = project.server.floor_ms()
    if small_p95 is None:
        limit, reason = _TIMES_THE_FLOOR * floor, f"{_TIMES_THE_FLOOR} × the floor"
    else:
        limit = _TIMES_THE_SMALL * small_p95
        reason = f"{_TIMES_THE_SMALL} × that at {bench.scale.small:,}"
    bench.report.check(
        f"Wait {when}",
        f"{waits}; floor {floor:.2f} ms",
        target=f"p95 ≤ {limit:,.1f} ms ({reason}), none stale",
        holds=waits.p95 <= limit and not waits.stale,
    )


def early(bench: Bench, project: Project, turns: int, small_p95: float | None = None) -> float:
    """Gives the p95."""
    waits = bench.waits(project, turns)
    check(bench, project, f"in the first {turns} picks", waits, small_p95)
    return waits.p95


def after(
    bench: Bench, project: Project, labels: int, turns: int, small_p95: float | None = None
) -> float:
    """Gives the p95."""
    project.label_up_to(labels)
    waits = bench.waits(project, turns)
    check(bench, project, f"after {labels:,} labels", waits, small_p95)
    return waits.p95
