"""The wait when the model has very many labels."""

from benchmarks.speed import waiting
from benchmarks.speed.bench import Bench


def run(bench: Bench) -> None:
    scale = bench.scale
    project = bench.tweets(scale.medium)
    bench.report.table(f"Many labels, {scale.medium:,} documents")
    waiting.after(bench, project, scale.most_labels, scale.short_turns)
