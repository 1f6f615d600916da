"""What else a lead waits for: pages and exports. Each is timed at its first call."""

import re
import time

from benchmarks.speed.bench import Bench
from benchmarks.speed.parts.sizes import check_peak_memory
from benchmarks.speed.project import Project

_PAGE_SECONDS = 1
_WHOLE_OVERVIEW_SECONDS = 5
_LABELLED_EXPORT_SECONDS = 5
_WHOLE_EXPORT_SECONDS = 60


def run(bench: Bench) -> None:
    project = bench.tweets(bench.scale.large)
    project.label_up_to(bench.scale.late_labels)
    size, labels = len(project.dataset), len(project.labelled)
    bench.report.table(f"Pages and exports, {size:,} documents, {labels:,} labels")
    _pages(bench, project)
    _exports(bench, project)
    check_peak_memory(bench, project)


def _pages(bench: Bench, project: Project) -> None:
    client, question = project.server.pages, project.page_path()
    start = time.perf_counter()
    page = client.get(question).raise_for_status()
    bench.report.at_most("Overview", time.perf_counter() - start, _PAGE_SECONDS, "s")
    for path in re.findall(r'hx-get="([^"]+)" hx-trigger="load"', page.text):
        client.get(path, headers={"HX-Request": "true"}).raise_for_status()
    seconds = time.perf_counter() - start
    bench.report.at_most("Overview with all that it loads", seconds, _WHOLE_OVERVIEW_SECONDS, "s")


def _exports(bench: Bench, project: Project) -> None:
    labelled = _export_seconds(project, False, len(project.labelled))
    bench.report.at_most("Export of the labelled rows", labelled, _LABELLED_EXPORT_SECONDS, "s")
    whole = _export_seconds(project, True, len(project.dataset))
    bench.report.at_most("Export of all rows", whole, _WHOLE_EXPORT_SECONDS, "s")


def _export_seconds(project: Project, everything: bool, rows: int) -> float:
    start = time.perf_counter()
    url = f"{project.path}/export"
    with project.server.api.stream("GET", url, params={"all": everything}) as response:
        lines = sum(chunk.count(b"\n") for chunk in response.iter_bytes())
    if lines != rows + 1:  # these texts have no line breaks
        raise RuntimeError(f"The export has {lines - 1} rows, not {rows}.")
    return time.perf_counter() - start
