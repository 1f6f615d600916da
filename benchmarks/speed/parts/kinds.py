"""The wait and the costs with sentence embeddings, and on long texts, at the small size."""

from benchmarks.speed import costs, waiting
from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project


def embeddings(bench: Bench) -> None:
    """The first run on a machine also times the model's download."""
    project = bench.new_project(bench.datasets.tweet_pairs(bench.scale.small), embeddings=True)
    # Without its model, Halver goes on with words alone.
    if "on sentence embeddings" not in project.server.pages.get(project.page_path()).text:
        raise RuntimeError("The project has no embeddings. Can the model be downloaded?")
    _measure(bench, "Embeddings on", project)


def long_texts(bench: Bench) -> None:
    dataset = bench.datasets.yes_or_no("imdb", bench.scale.small, "positive")
    _measure(bench, "Long texts (imdb)", bench.new_project(dataset))


def _measure(bench: Bench, kind: str, project: Project) -> None:
    scale = bench.scale
    bench.report.table(f"{kind}, {len(project.dataset):,} documents")
    bench.report.row("From upload to ready", f"{project.intake.seconds:,.1f} s")
    costs.cpu(bench, project)
    waiting.early(bench, project, scale.short_turns)
    waiting.after(bench, project, scale.late_labels, scale.short_turns)
    costs.space(bench, project)
