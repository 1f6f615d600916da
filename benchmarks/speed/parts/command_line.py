"""`halver --help`, which must not load the heavy libraries."""

import statistics
import subprocess
import time

from benchmarks.speed.bench import Bench

_RUNS = 5
_LIMIT_SECONDS = 0.5


def run(bench: Bench) -> None:
    seconds = []
    for _ in range(_RUNS):
        start = time.perf_counter()
        subprocess.run([bench.programs.halver, "--help"], check=True, stdout=subprocess.DEVNULL)
        seconds.append(time.perf_counter() - start)
    bench.report.table("The command line")
    measure = f"`halver --help`, median of {_RUNS}"
    bench.report.at_most(measure, statistics.median(seconds), _LIMIT_SECONDS, "s")
