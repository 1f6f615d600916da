"""Halver and ASReview LAB, one after the other, on the same terms.

- Both run with their default settings and look for every positive. So Halver's embeddings are
  on, and it may still be making them in the background while its wait is measured.
- Both have started and gone quiet before the clock does, and get the same file over HTTP.
- The first model pick is timed from the start of the upload. It includes the same two starting
  labels, and ends with the first document that a model of both has chosen.
- The wait is one answer saved plus the next document fetched, with the same HTTP client.
- Both get a second of reading. ASReview starts to train only after a second without an answer,
  so at the other parts' pace it would never learn.
"""

import statistics
import time
from contextlib import closing
from typing import NamedTuple

from benchmarks.speed import turns
from benchmarks.speed.asreview_lab import Lab, Review
from benchmarks.speed.bench import Bench
from benchmarks.speed.datasets import Dataset
from benchmarks.speed.polling import until
from benchmarks.speed.project import Project

_TIMES_FASTER = 5
_READING_SECONDS = 1
_PATIENCE_SECONDS = 600


class _Result(NamedTuple):
    first_pick_seconds: float
    waits: turns.Waits


def on_reuters(bench: Bench) -> None:
    _compare(bench, "Reuters", bench.datasets.yes_or_no("reuters21578", bench.scale.reuters, "acq"))


def on_tweets(bench: Bench) -> None:
    _compare(bench, "tweets", bench.datasets.tweet_pairs(bench.scale.medium))


def _compare(bench: Bench, name: str, dataset: Dataset) -> None:
    ours = _halver(bench, dataset)
    bench.stop_server()
    theirs, report = _asreview(bench, dataset), bench.report
    title = f"Beside ASReview LAB, {len(dataset):,} documents ({name})"
    report.table(title, ["Measure", "Halver", "ASReview"])
    report.check(
        "From upload to the first model pick",
        *(f"{each.first_pick_seconds:.1f} s" for each in (ours, theirs)),
        target="no longer than ASReview",
        holds=ours.first_pick_seconds <= theirs.first_pick_seconds,
    )
    limit = theirs.waits.p95 / _TIMES_FASTER
    report.check(
        "Wait",
        *(str(each.waits) for each in (ours, theirs)),
        target=f"p95 ≤ {limit:,.1f} ms (1/{_TIMES_FASTER} of ASReview's), none stale",
        holds=ours.waits.p95 <= limit and not ours.waits.stale,
    )
    report.row("Labels behind", _lag(ours.waits), _lag(theirs.waits))


def _halver(bench: Bench, dataset: Dataset) -> _Result:
    server = bench.new_server(embeddings=True)
    start = time.perf_counter()
    project = Project(server, "review", dataset, goal="find-all")
    until(project.is_imported, _PATIENCE_SECONDS)
    for row in dataset.starting_rows:
        project.answer(row)
    return _from_first_pick(bench, project, start)


def _asreview(bench: Bench, dataset: Dataset) -> _Result:
    assert bench.programs.asreview_python
    with closing(Lab(bench.programs.asreview_python, bench.new_folder())) as lab:
        lab.wait_until_up()
        start = time.perf_counter()
        return _from_first_pick(bench, Review(lab, dataset), start)


def _from_first_pick(bench: Bench, annotator: Project | Review, start: float) -> _Result:
    until(annotator.has_model_pick, _PATIENCE_SECONDS)
    seconds = time.perf_counter() - start
    return _Result(seconds, turns.measure(annotator, bench.scale.short_turns, _READING_SECONDS))


def _lag(waits: turns.Waits) -> str:
    behind = [turn.labels_behind for turn in waits.turns]
    return f"median {statistics.median(behind):g}, worst {max(behind)}"
