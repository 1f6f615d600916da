"""Many annotators on one question, against one at the same pace, and against an earlier release.

Each has an account and a connection of their own, and starts at a random moment of the first beat.
Each run has a new question, on which one person first answers without a pause.
"""

import random
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import NamedTuple

from benchmarks.speed import accounts, turns
from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project
from benchmarks.speed.server import Server
from benchmarks.speed.turns import Sitting, Turn, Waits

_PACE_SECONDS = 2
_TIMES_ONE = 3
_RUNS = 3
_SHARE_OF_RELEASED = 0.5


class _Spell(NamedTuple):
    waits: Waits
    cpu_ms: float
    """Of all the server's processes, for one answer and the next pick."""


class _Team:
    def __init__(self, bench: Bench, server: Server) -> None:
        self._scale = scale = bench.scale
        self._project = project = Project(server, "crowd", bench.datasets.tweet_pairs(scale.medium))
        project.wait_until_ready()
        self._tokens = accounts.invite_annotators(
            server.pages, server.port, project.page_path(), scale.annotators
        )

    def begin(self, key: str) -> _Spell:
        self._project.ask_anew(key)
        with closing(self._project.light_client(self._tokens[0])) as annotator:
            annotator.pick()  # which may load the features
        self._project.server.service.wait_until_quiet()  # longer than a connection stays open
        with closing(self._project.light_client(self._tokens[0])) as annotator:
            return self._timed(lambda: turns.measure(annotator, self._scale.opening_turns, 0))

    def alone(self) -> Waits:
        return _work(self._project, self._tokens[:1], self._scale.lone_turns)

    def together(self) -> _Spell:
        return self._timed(lambda: _work(self._project, self._tokens, self._scale.crowd_turns))

    def _timed(self, work: Callable[[], Waits]) -> _Spell:
        service, labelled = self._project.server.service, self._project.labelled
        cpu_before, labels_before = service.cpu_seconds(), len(labelled)
        waits = work()
        cpu = service.cpu_seconds() - cpu_before
        return _Spell(waits, 1000 * cpu / (len(labelled) - labels_before))


def run(bench: Bench) -> None:
    scale, report = bench.scale, bench.report
    with ExitStack() as stack:
        team, released = _Team(bench, bench.new_server()), None
        if command := bench.programs.released:
            server = Server(command, bench.new_folder(), embeddings=False, is_released=True)
            stack.enter_context(closing(server)).sign_in()
            released = _Team(bench, server)
        for number in range(1, _RUNS + 1):
            report.table(f"Many annotators, {scale.medium:,} documents, run {number}")
            key = f"run{number}"
            _compare(bench, "alone", team.begin(key), released.begin(key) if released else None)
            alone = team.alone()
            report.row(f"Wait of one annotator who answers every {_PACE_SECONDS} s", str(alone))
            together, limit = team.together(), _TIMES_ONE * alone.p95
            report.check(
                f"Wait of {scale.annotators} such annotators",
                str(together.waits),
                target=f"p95 ≤ {limit:,.1f} ms ({_TIMES_ONE} × that of one), none stale",
                holds=together.waits.p95 <= limit and not together.waits.stale,
            )
            if earlier := released.together() if released else None:
                report.row("The same with the release", str(earlier.waits))
            _compare(bench, "in the crowd", together, earlier)


def _compare(bench: Bench, where: str, now: _Spell, released: _Spell | None) -> None:
    measure = f"The server's CPU for one answer, {where}"
    if released is None:
        return bench.report.row(measure, f"{now.cpu_ms:.1f} ms")
    share = now.cpu_ms / released.cpu_ms
    return bench.report.check(
        measure,
        f"{now.cpu_ms:.1f} ms, {share:.2f} of the release's {released.cpu_ms:.1f} ms",
        target=f"≤ {_SHARE_OF_RELEASED} of it",
        holds=share <= _SHARE_OF_RELEASED,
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
