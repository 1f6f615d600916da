"""Time real servers as their users would. Markdown tables go to standard output.

The exit status is 1 if a target is missed. `large` is held against `small` if both are run.
"""

import argparse
import os
import shutil
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import postgres
from benchmarks.speed.bench import Bench, Programs
from benchmarks.speed.features import timing
from benchmarks.speed.parts import (
    beside_import,
    browser,
    command_line,
    crowd,
    idle,
    kinds,
    large_project,
    many_classes,
    many_labels,
    pick,
    race,
    restart,
    shortlist,
    sizes,
    table,
    two_servers,
)
from benchmarks.speed.scale import FULL, QUICK

# In the order of running. Neighbours that need the same size share one project and its labels.
STEPS: list[tuple[str, Callable[[Bench], None]]] = [
    ("help", command_line.run),
    ("idle", idle.begin),
    ("small", sizes.small),
    ("medium", sizes.medium),
    ("browser", browser.run),
    ("crowd", crowd.run),
    ("import", beside_import.run),
    ("labels", many_labels.run),
    ("large", sizes.large),
    ("pages", large_project.run),
    ("restart", restart.run),
    ("adding", restart.adding),
    ("stand-in", restart.with_embeddings),
    ("servers", two_servers.run),
    ("classes", many_classes.run),
    ("table", table.run),
    *((f"new-{group}", partial(timing.run, group)) for group in timing.GROUPS),
    ("embeddings", kinds.embeddings),
    ("imdb", kinds.long_texts),
    ("asreview-13k", race.on_reuters),
    ("asreview-100k", race.on_tweets),
    ("pick", pick.run),
    ("shortlist", shortlist.run),
    ("idle", idle.end),
]
_NEEDS = {"asreview-13k": "asreview", "asreview-100k": "asreview", "servers": "postgres"}


def _arguments() -> argparse.Namespace:
    parts = list(dict.fromkeys(part for part, _ in STEPS))
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("--asreview", type=_program, help="the Python that has ASReview")
    parser.add_argument(
        "--halver",
        type=_program,
        default=str(Path(sys.executable).with_name("halver")),
        help="the command to measure; default: the one beside this Python",
    )
    parser.add_argument(
        "--released", type=_program, help="the command of an earlier release, to compare with"
    )
    parser.add_argument("--postgres", help=postgres.HELP)
    parser.add_argument("--large", type=int, help="the largest size; default: a million documents")
    parser.add_argument("--chromium", default="chromium", help="the browser's command")
    parser.add_argument(
        "--only", nargs="+", choices=parts, help="the parts to run; default: all that can run"
    )
    parser.add_argument(
        "--quick", action="store_true", help="tiny sizes, to see that it runs; targets may miss"
    )
    args = parser.parse_args()
    lacking = {part: option for part, option in _NEEDS.items() if not getattr(args, option)}
    args.only = args.only or [part for part in parts if part not in lacking]
    for part in lacking.keys() & args.only:
        parser.error(f"the part {part} needs --{lacking[part]}")
    if "browser" in args.only and not shutil.which(args.chromium):
        parser.error("name Chromium with --chromium, or leave it out with --only")
    return args


def _program(name: str) -> Path:
    if not (found := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()  # not resolved, which would lead out of a virtual environment


def main() -> None:
    args = _arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped
    programs = Programs(
        args.halver, args.asreview, shutil.which(args.chromium), args.released, args.postgres
    )
    scale = QUICK if args.quick else FULL
    scale = scale._replace(large=args.large or scale.large)
    memory, load = psutil.virtual_memory().total / 1e9, os.getloadavg()[0]
    print(f"{os.cpu_count()} cores, {memory:.0f} GB of memory, load {load:.1f} at the start.")
    with (
        TemporaryDirectory(prefix="halver-speed-") as scratch,
        closing(Bench(args.corpora, Path(scratch), programs, scale)) as bench,
    ):
        for part, step in STEPS:
            if part not in args.only:
                continue
            start = time.perf_counter()
            try:
                step(bench)
            except Exception as error:  # the other steps are still worth having
                traceback.print_exc()
                bench.report.broke(part, error)
            print(f"<!-- {part}: {time.perf_counter() - start:.0f} s -->", file=sys.stderr)
    holds = bench.report.conclude()
    sys.exit(0 if holds or (args.quick and not bench.report.has_broken) else 1)


if __name__ == "__main__":
    main()
