"""The wait while the same server takes in another project: its upload, import and features."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

from benchmarks.speed import waiting
from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project
from benchmarks.speed.turns import Sitting, Turn, Waits


def run(bench: Bench) -> None:
    """Imports follow each other until there are enough turns, and the turns last as they do."""
    scale = bench.scale
    project = bench.tweets(scale.medium)
    sitting = Sitting(project)
    turns: list[Turn] = []
    is_labelling = True

    def keep_importing() -> None:
        numbers = count()
        while is_labelling and len(turns) < scale.short_turns:
            Project(project.server, f"other-{next(numbers)}", project.dataset).wait_until_ready()

    with ThreadPoolExecutor(1) as thread:
        importing = thread.submit(keep_importing)
        try:
            while not importing.done():
                turns.append(sitting.turn(scale.reading_seconds))
        finally:
            is_labelling = False
        importing.result()
    sitting.end()
    bench.report.table(f"Beside an import, {scale.medium:,} documents in each project")
    waiting.check(bench, project, "while the other project is imported", Waits(turns))
