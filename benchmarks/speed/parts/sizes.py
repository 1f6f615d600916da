"""How the import, the wait, memory and disk grow with the corpus, on words alone."""

from benchmarks.speed import costs, waiting
from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project

_IMPORT_GROWTH = 1.5
_MEMORY_MB = 3000


def small(bench: Bench) -> None:
    bench.small_p95 = _measure(bench, bench.scale.small)


def medium(bench: Bench) -> None:
    _measure(bench, bench.scale.medium)


def large(bench: Bench) -> None:
    _measure(bench, bench.scale.large, bench.small_p95)


def check_peak_memory(bench: Bench, project: Project) -> None:
    peak = project.server.service.peak_mb()
    bench.report.at_most("Memory of all processes, peak so far", peak, _MEMORY_MB, "MB", 0)


def _measure(bench: Bench, size: int, small_p95: float | None = None) -> float:
    """Gives the worse p95 of the two sittings."""
    project, scale = bench.tweets(size), bench.scale
    bench.report.table(f"{size:,} documents")
    _import_time(bench, project)
    costs.cpu(bench, project)
    early = waiting.early(bench, project, scale.turns, small_p95)
    costs.scoring(bench, project)
    late = waiting.after(bench, project, scale.late_labels, scale.turns, small_p95)
    total = project.server.service.total_mb()
    bench.report.at_most("Memory of all processes", total, _MEMORY_MB, "MB", 0)
    check_peak_memory(bench, project)
    costs.space(bench, project)
    return max(early, late)


def _import_time(bench: Bench, project: Project) -> None:
    seconds = project.intake.seconds
    rate = seconds / len(project.dataset)
    cells = "From upload to ready", f"{seconds:,.1f} s, {1e6 * rate:,.0f} µs a document"
    if bench.import_rates:
        limit = _IMPORT_GROWTH * min(bench.import_rates)
        target = f"≤ {1e6 * limit:,.0f} µs ({_IMPORT_GROWTH} × the best at a smaller size)"
        bench.report.check(*cells, target=target, holds=rate <= limit)
    else:
        bench.report.row(*cells)
    bench.import_rates.append(rate)
