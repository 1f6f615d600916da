"""Measure many classes and people who label at once. Tables go to standard output."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.teams import classes, people

PARTS = {
    "classes": classes.compare_methods,
    "people": people.compare_teams,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.teams", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--times", type=int, default=1, help="multiplies the number of runs")
    args = parser.parse_args()
    if args.times < 1:
        parser.error("--times must be at least 1")
    for name in args.only:
        print(f"## {name}\n", flush=True)
        with threadpool_limits(1):  # idle BLAS threads would count as CPU time
            PARTS[name](args.corpora, args.times)


if __name__ == "__main__":
    main()
