"""The first pick after a restart, and private memory, on the largest project.

The system still has the files in its cache, as after an upgrade or a crash. After a reboot they
must be read from the disk first.
"""

import csv
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice

from benchmarks import stand_in_model
from benchmarks.speed import memory, waiting
from benchmarks.speed.bench import Bench
from benchmarks.speed.polling import until
from benchmarks.speed.project import Project
from benchmarks.speed.server import Server
from benchmarks.speed.turns import Sitting, Waits

_RESTARTS = 3
_SHARE_OF_RELEASED = 1 / 3
_ADDED = 1000
_DIMENSIONS = 384  # as both default models have
_TEXTS_KNOWN = 20_000


def run(bench: Bench) -> None:
    project = _labelled(bench, "A restart")
    figures = _restarts(bench, project, "")
    if command := bench.programs.released:
        with closing(Server(command, bench.new_folder(), False, is_released=True)) as server:
            server.sign_in()
            released = Project(server, "measured", project.dataset)
            released.wait_until_ready()
            released.label_up_to(len(project.labelled))
            earlier = _restarts(bench, released, "The release: ")
            bench.report.row(
                "The release: private memory", f"{server.service.private_mb()[0]:,.0f} MB"
            )
        for name, now, then in zip(("start", "answering"), figures, earlier, strict=True):
            measure = f"From {name} to the first pick, against the release"
            bench.report.at_most(measure, now / then, round(_SHARE_OF_RELEASED, 2), "×")
    _labelling(bench, project)


def adding(bench: Bench) -> None:
    project = _labelled(bench, "Adding documents")
    sitting, turns = Sitting(project), []
    with (
        memory.watching(bench.report, project.server.service, f"while {_ADDED:,} are added"),
        ThreadPoolExecutor(1) as thread,
    ):
        added = thread.submit(project.add, bench.datasets.addition(project.dataset, _ADDED))
        while not added.done():
            turns.append(sitting.turn(bench.scale.reading_seconds))
        added.result()
        turns.append(sitting.turn(0))  # which loads the new features
    sitting.end()
    bench.report.row("Wait meanwhile", f"{Waits(turns)}, the longest {max(turns).ms:,.0f} ms")


def with_embeddings(bench: Bench) -> None:
    """A real model takes hours. The stand-in's vectors are as large and as costly to use."""
    project = _labelled(bench, "Stand-in embeddings")
    with project.dataset.file.open(encoding="utf-8", newline="") as file:
        texts = [row[1] for row in islice(csv.reader(file), _TEXTS_KNOWN)]
    server = project.server
    model = stand_in_model.write(bench.new_folder(), texts, 0, _DIMENSIONS)
    server.service.stop()
    server.start_again(HALVER_EMBEDDINGS=str(model))
    until(lambda: not project.is_busy(), 4 * 3600)
    if "on sentence embeddings" not in server.pages.get(project.page_path()).text:
        raise RuntimeError("The project has no embeddings.")
    bench.report.row("CPU time to make them", f"{server.service.cpu_seconds():,.0f} s")
    bench.report.row("Disk, all features", f"{server.disk_bytes('cache/**/*') / 1e6:,.0f} MB")
    _restarts(bench, project, "")
    _labelling(bench, project)
    bench.stop_server()


def _labelled(bench: Bench, title: str) -> Project:
    project = bench.tweets(bench.scale.large)
    project.label_up_to(bench.scale.late_labels)
    size, labels = len(project.dataset), len(project.labelled)
    bench.report.table(f"{title}, {size:,} documents, {labels:,} labels")
    return project


def _restarts(bench: Bench, project: Project, whose: str) -> tuple[float, float]:
    """Gives the seconds to the first pick from the start, and from when the server answers."""
    server, runs = project.server, []
    for _ in range(_RESTARTS):
        server.service.stop()
        start = time.perf_counter()
        server.start_again()
        ready, ready_cpu = time.perf_counter(), server.service.own_cpu_seconds()
        row, labels_used = project.pick()
        end, cpu = time.perf_counter(), server.service.own_cpu_seconds()
        if labels_used != len(project.labelled):
            raise RuntimeError("The first pick was not the model's.")
        project.answer(row)  # or the next start would hand out this reservation
        runs.append((end - start, cpu, end - ready, cpu - ready_cpu))
    whole, whole_cpu, pick, pick_cpu = map(statistics.median, zip(*runs, strict=True))
    for measure, seconds, cpu in (
        ("Start and first pick", whole, whole_cpu),
        ("Pick", pick, pick_cpu),
    ):
        figures = f"{seconds:.2f} s, {cpu:.2f} CPU-seconds of the serving process"
        bench.report.row(f"{whose}{measure}, median of {_RESTARTS}", figures)
    return whole, pick


def _labelling(bench: Bench, project: Project) -> None:
    service, turns = project.server.service, bench.scale.turns
    with memory.watching(bench.report, service, "while labelling"):
        before = service.own_cpu_seconds()
        waits = bench.waits(project, turns)
        cpu = service.own_cpu_seconds() - before
    waiting.check(bench, project, "after the restart", waits)
    bench.report.row("Its CPU for a turn, background included", f"{1000 * cpu / turns:.0f} ms")
