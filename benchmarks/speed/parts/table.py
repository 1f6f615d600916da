"""Pages of the Documents table on a large project. Each address is timed at its first call."""

import time
from urllib.parse import urlencode

from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project
from benchmarks.speed.report import Report

_PAGE_SECONDS = 1
_LABELS = 200

_PAGES: dict[str, dict[str, str | list[str]]] = {
    "No filter": {},
    "Filter by two columns": {"where": ["source=web", "day>=2024-06"]},
    "Sort by a column of distinct numbers": {"sort": "-amount"},
    "The same, half-way through": {"sort": "-amount", "start": "500000"},
    "Filter by verdict, sort by score": {"where": "label_predicted=1", "sort": "-label_score"},
    "The model agrees": {"where": "label_disagrees=0"},
    "My answers, newest first": {"where": "label_mine!=", "sort": "-label_recent"},
    "Search for a word in half the rows": {"q": "please"},
    "Search with OR and a minus": {"q": "stolen OR lost -wallet"},
    "Search for a phrase in 1% of the rows": {"q": '"stolen card"'},
    "Search for a phrase in 25% of the rows": {"q": '"please help"'},
    "More like this": {"like": "7"},
    "Search by description": {"about": "my purse was stolen"},
}
_AFTER_A_LABEL: dict[str, dict[str, str | list[str]]] = {
    "Sort by score": {"sort": "label_score"},
    "Verdict, column and search": {"where": ["label_predicted=1", "source=phone"], "q": "lost"},
    "More like this": {"like": "8"},
    "Search by description": {"about": "the transfer is late"},
}


def run(bench: Bench) -> None:
    project = bench.new_project(bench.datasets.tickets(bench.scale.large))
    project.label_up_to(_LABELS)
    measure(bench.report, project)


def measure(report: Report, project: Project) -> None:
    service, path = project.server.service, f"{project.page_path()}/documents"

    def seconds(query: dict[str, str | list[str]]) -> tuple[float, float]:
        cpu, start = service.cpu_seconds(), time.perf_counter()
        page = project.server.pages.get(f"{path}?{urlencode(query, doseq=True)}")
        waited = time.perf_counter() - start
        if 'id="row-' not in page.text:
            raise RuntimeError(f"{query} lists no document.")
        service.wait_until_quiet()  # so that what it left to the background counts too
        return waited, service.cpu_seconds() - cpu

    def check(name: str, query: dict[str, str | list[str]]) -> None:
        waited, cpu = seconds(query)
        cells = name, f"{waited:.2f} s", f"{cpu:.2f} s"
        report.check(*cells, target=f"≤ {_PAGE_SECONDS} s", holds=waited <= _PAGE_SECONDS)

    service.wait_until_quiet()
    title = f"The Documents table, {len(project.dataset):,} documents"
    report.table(title, ("Page", "Wait", "Server's CPU"))
    report.row("The first, which loads the features", *(f"{s:.2f} s" for s in seconds({})))
    for name, query in _PAGES.items():
        check(name, query)
    for name, query in _AFTER_A_LABEL.items():
        project.answer(max(project.labelled) + 1)
        check(f"After a new label: {name.lower()}", query)
