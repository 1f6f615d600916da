"""Run Halver beside another tool: a table goes to standard output, and a plot to a folder."""

import argparse
import math
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.peers import classify, find_all
from benchmarks.peers.contest import Contest
from benchmarks.tables import print_line
from halver.simulation.plot import panels

# For each goal: its comparison, the largest pool, and the runs on each corpus.
GOALS = {"classify": (classify, 2000, 6), "find-all": (find_all, 5000, 2)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("python", type=Path, help="the Python that has the other tools")
    parser.add_argument("--goals", nargs="+", choices=GOALS, default=list(GOALS))
    parser.add_argument("--plots", type=Path, default=Path("docs/images"))
    args = parser.parse_args()

    everything = sorted(path.name.split(".")[0] for path in args.corpora.glob("*.jsonl.gz"))
    for goal in args.goals:
        comparison, size, runs = GOALS[goal]
        names = [name for name in everything if name.startswith("review-") == (goal == "find-all")]
        figure, axes = panels(3, math.ceil(len(names) / 3))
        print_line(["Corpus", *comparison.COLUMNS])
        print_line(["---", *["---:"] * len(comparison.COLUMNS)])
        for name, panel in zip(names, axes, strict=False):
            with threadpool_limits(1):
                cells = comparison.compare(
                    Contest.draw(args.corpora, name, size, runs), args.python, panel
                )
            panel.set_title(name)
            print_line([name, *cells])
        for unused in axes[len(names) :]:
            unused.axis("off")
        axes[0].legend()
        figure.savefig(args.plots / f"comparison-{goal}.png")


if __name__ == "__main__":
    main()
