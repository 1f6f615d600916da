"""Measure the audit, the advice to stop and the transductive SVM, and print Markdown tables."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.estimates import audits, batches, groups, many_matches, reviews, transduction
from benchmarks.estimates.replays import Replays
from benchmarks.tables import print_table

TABLES = {
    "audits": (audits.table, 200),
    "many-classes": (audits.many_class_table, 1000),
    "groups": (groups.shares_table, 100),
    "grades": (groups.grades_table, 100),
    "reviews": (reviews.table, 12),
    "batches": (batches.table, 100),
    "many-matches": (many_matches.table, 1000),
    "transduction": (transduction.table, 2),
}
"""Each with its number of runs for a topic."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.estimates", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("scratch", type=Path, help="keeps replays; empty it when the model changes")
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    args = parser.parse_args()

    replays = Replays(args.corpora, args.scratch)
    for name in args.only:
        table, runs = TABLES[name]
        print(f"## {name}\n")
        with threadpool_limits(1):
            lines = table(replays, runs)
            print_table(next(lines), lines)


if __name__ == "__main__":
    main()
