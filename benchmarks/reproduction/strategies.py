"""Findings 1 and 2: the active strategies on Reuters, against two kinds of random order."""

from dataclasses import replace

from benchmarks.reproduction.bench import Bench, averaged
from benchmarks.reproduction.report import print_curves, side_by_side
from benchmarks.tables import percent, print_table
from halver.simulation import Results
from halver.simulation.results import Curve

COUNTS = (10, 20, 50, 100)


def active_against_random(bench: Bench) -> None:
    found = bench.reuters.run(bench.plan, "ratio", "maxmin", "simple")
    found |= bench.reuters.run(replace(bench.plan, random_reach=10), "random")
    means = averaged(found)
    print_curves(means, "breakeven", COUNTS)
    print_curves(means, "accuracy", COUNTS)

    lines = [
        _catching_up(topic, ratio, found["random"][topic])
        for topic, ratio in found["ratio"].items()
    ]
    lines.append(_catching_up("mean curve", means["ratio"], means["random"]))
    header = ["Ratio at 10 labels", "breakeven (%)", "Random needs", "accuracy (%)", "Random needs"]
    print_table(header, lines)
    bench.save(side_by_side(means, "Reuters, mean of ten topics"), "strategies")


def _catching_up(name: str, ratio: Curve, random: Curve) -> list[object]:
    results = Results({"ratio": ratio, "random": random})
    line: list[object] = [name]
    for metric in ("breakeven", "accuracy"):
        line += [percent(ratio.at(metric, 10)), results.random_needs("ratio", 10, metric)]
    return line


def balanced_random(bench: Bench) -> None:
    means = averaged(bench.reuters.run(bench.plan, "ratio", "balanced-random", "random"))
    for metric in ("breakeven", "accuracy", "found"):
        print_curves(means, metric, COUNTS)
    # Does the gap hang on the bias? The paper's theory is of planes through the origin.
    unbiased = averaged(bench.reuters.run(replace(bench.plan, bias=0), "simple", "balanced-random"))
    for metric in ("breakeven", "accuracy"):
        print_curves({f"{name}, bias 0": curve for name, curve in unbiased.items()}, metric, COUNTS)
    bench.save(side_by_side(means, "Reuters, mean of ten topics"), "balanced-random")
