"""The rows about what a document costs, from which a larger corpus's needs can be worked out.

Each is a total over the count of documents. So it includes fixed costs, such as starting a helper
process and fitting the vocabulary, and only the largest size comes near the cost of one more.
"""

import statistics

from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project
from benchmarks.speed.service import MEGABYTE

_PASSES = 3


def cpu(bench: Bench, project: Project) -> None:
    """All of the server's processes, split at the moment when the import is reported done."""
    intake, size = project.intake, len(project.dataset)
    for stage, seconds in [
        ("upload and import", intake.import_cpu_seconds),
        ("features", intake.features_cpu_seconds),
    ]:
        figures = f"{seconds:,.1f} s, {1e6 * seconds / size:,.0f} µs a document"
        bench.report.row(f"CPU time of the {stage}", figures)


def scoring(bench: Bench, project: Project) -> None:
    """Call it while the labels are few, so that the fit counts for little."""
    seconds = statistics.median(project.scoring_seconds() for _ in range(_PASSES))
    measure = (
        f"A fit of {len(project.labelled)} labels and a pass over the pool, median of {_PASSES}"
    )
    bench.report.row(measure, f"{1000 * seconds:,.0f} ms")


def space(bench: Bench, project: Project) -> None:
    server, dataset = project.server, project.dataset
    grown = MEGABYTE * (server.service.own_mb() - server.empty_mb)
    for measure, total in [
        (
            f"Memory of the serving process, above the {server.empty_mb:,.0f} MB it began with",
            grown,
        ),
        ("The uploaded file", dataset.file.stat().st_size),
        ("Disk, the database", server.database_bytes()),
        ("Disk, its write-ahead log", server.disk_bytes("halver.sqlite-wal")),
        ("Disk, the features", server.disk_bytes("cache/**/*")),
    ]:
        figures = f"{total / MEGABYTE:,.1f} MB, {total / len(dataset):,.0f} bytes a document"
        bench.report.row(measure, figures)
