"""A whole turn with the 77 classes of the banking questions, against the same texts in two."""

from contextlib import ExitStack, closing
from itertools import cycle, islice

import numpy as np

from benchmarks.speed import accounts
from benchmarks.speed.bench import Bench
from benchmarks.speed.datasets import Dataset
from benchmarks.speed.project import Project
from benchmarks.speed.turns import Sitting

_TEAMS = 1, 4
_TIMES_TWO_CLASSES = 2


def run(bench: Bench) -> None:
    many = bench.datasets.many_classes("banking77", bench.scale.reuters)
    classes = sorted(many.classes or [])
    halves = [str(classes.index(answer) % 2) for answer in many.answers]
    of_two, of_many = _measure(bench, Dataset(many.file, halves)), _measure(bench, many)
    columns = "Labels, people", "Median wait: 2 classes", "Many", "Mean CPU: 2 classes", "Many"
    bench.report.table(f"A turn with {len(classes)} classes, in ms", columns)
    for case, (wait, cpu) in of_many.items():
        two_wait, two_cpu = of_two[case]
        bench.report.check(
            case,
            *(f"{ms:.0f}" for ms in (two_wait, wait, two_cpu, cpu)),
            target=f"both ≤ {_TIMES_TWO_CLASSES} × those of two",
            holds=max(wait / two_wait, cpu / two_cpu) <= _TIMES_TWO_CLASSES,
        )


def _measure(bench: Bench, dataset: Dataset) -> dict[str, tuple[float, float]]:
    project, figures = bench.new_project(dataset), {}
    server, path = project.server, project.page_path()
    tokens = accounts.invite_annotators(server.pages, server.port, path, max(_TEAMS))
    for labels in bench.scale.class_labels:
        project.label_up_to(labels)
        for people in _TEAMS:
            figures[f"{labels:,}, {people}"] = _turns(project, tokens[:people], bench.scale.turns)
    return figures


def _turns(project: Project, tokens: list[str], count: int) -> tuple[float, float]:
    """People answer in turn, each with a document on the screen. Background CPU counts too."""
    service = project.server.service
    with ExitStack() as stack:
        sittings = [Sitting(stack.enter_context(closing(project.light_client(t)))) for t in tokens]
        service.wait_until_quiet()
        before = service.own_cpu_seconds()
        waits = [sitting.turn(0).ms for sitting in islice(cycle(sittings), count)]
        service.wait_until_quiet()
        cpu = service.own_cpu_seconds() - before
        for sitting in sittings:
            sitting.end()
    return float(np.median(waits)), 1000 * cpu / count
