"""Many annotators on one question, against one at the same pace.

Each has an account and a connection of their own, and starts at a random moment of the first beat.
"""

import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.speed import accounts
from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project
from benchmarks.speed.turns import Sitting, Turn, Waits

_PACE_SECONDS = 2
_TIMES_ONE = 3


def run(bench: Bench) -> None:
    scale = bench.scale
    project = bench.tweets(scale.medium)
    server = project.server
    tokens = accounts.invite_annotators(
        server.pages, server.port, project.page_path(), scale.annotators
    )
    labels = len(project.labelled)
    bench.report.table(f"Many annotators, {scale.medium:,} documents, after {labels:,} labels")
    alone = _work(project, tokens[:1], scale.lone_turns)
    bench.report.row(f"Wait of one annotator who answers every {_PACE_SECONDS} s", str(alone))
    together = _work(project, tokens, scale.crowd_turns)
    limit = _TIMES_ONE * alone.p95
    bench.report.check(
        f"Wait of {len(tokens)} such annotators",
        str(together),
        target=f"p95 ≤ {limit:,.1f} ms ({_TIMES_ONE} × that of one), none stale",
        holds=together.p95 <= limit and not together.stale,
    )


def _work(project: Project, tokens: Sequence[str], turns_each: int) -> Waits:
    rng, start = random.Random(0), time.monotonic()
    arrivals = [start + rng.uniform(0, _PACE_SECONDS) for _ in tokens]

    def annotate(token: str, arrival: float) -> list[Turn]:
        # By the clock, so that a slow server does not lighten its own load.
        def seconds_until(beat: int) -> float:
            return max(0, arrival + beat * _PACE_SECONDS - time.monotonic())

        with closing(project.light_client(token)) as annotator:
            time.sleep(seconds_until(0))
            sitting = Sitting(annotator)
            turns = [sitting.turn(seconds_until(beat + 1)) for beat in range(turns_each)]
            time.sleep(seconds_until(turns_each + 1))
            sitting.end()
        return turns

    with ThreadPoolExecutor(len(tokens)) as threads:
        return Waits([turn for turns in threads.map(annotate, tokens, arrivals) for turn in turns])
