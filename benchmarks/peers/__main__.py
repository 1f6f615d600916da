"""Run Halver beside another tool: a table goes to standard output, and a plot to a folder."""

import argparse
import math
from pathlib import Path
from statistics import geometric_mean
from tempfile import gettempdir

from threadpoolctl import threadpool_limits

from benchmarks.peers import classify, find_all
from benchmarks.peers.contest import Contest
from benchmarks.peers.vectors import Embedded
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
    parser.add_argument("--vectors", type=Path, default=Path(gettempdir()) / "halver-vectors")
    args = parser.parse_args()
    args.vectors.mkdir(exist_ok=True)

    everything = sorted(path.name.split(".")[0] for path in args.corpora.glob("*.jsonl.gz"))
    for goal in args.goals:
        comparison, size, runs = GOALS[goal]
        names = [name for name in everything if name.startswith("review-") == (goal == "find-all")]
        figure, axes = panels(3, math.ceil(len(names) / 3))
        print_line(["Corpus", *comparison.COLUMNS])
        print_line(["---", *["---:"] * len(comparison.COLUMNS)])
        ratios = []
        for name, panel in zip(names, axes, strict=False):
            with threadpool_limits(1):
                contest = Contest.draw(args.corpora, name, size, runs)
                embedded = Embedded(contest.texts, args.vectors)
                outcome = comparison.compare(contest, embedded, args.python, panel)
            panel.set_title(name.removeprefix("review-"))
            print_line([name.removeprefix("review-"), *outcome.cells])
            ratios.append(outcome.ratios)
        means = {n: f"**{geometric_mean(each[n] for each in ratios):.2f}**" for n in ratios[0]}
        print_line(["**Geometric mean**", *(means.get(n, "") for n in range(len(outcome.cells)))])
        for unused in axes[len(names) :]:
            unused.axis("off")
        axes[0].legend()
        figure.savefig(args.plots / f"comparison-{goal}.png")


if __name__ == "__main__":
    main()
