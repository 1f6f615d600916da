"""Measure verdicts from imported labels, and the labels that hints save."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.other_labels import hints, imported
from benchmarks.other_labels.sample import Sample

CORPORA = ["reuters21578", "newsgroups", "banking77", "agnews", "rt-polarity"]
PARTS = {"imported": imported.compare, "hints": hints.two_classes, "classes": hints.many_classes}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.other_labels", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--runs", type=int, default=6, help="for each corpus")
    parser.add_argument("--embeddings", help="`off` or a model, in place of the default")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    with threadpool_limits(1):
        samples = [Sample(args.corpora, name, args.embeddings) for name in CORPORA]
        for name in args.only:
            print(f"## {name}\n", flush=True)
            PARTS[name](samples, args.runs)


if __name__ == "__main__":
    main()
