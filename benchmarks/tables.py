"""Prints figures as Markdown tables."""

from collections.abc import Iterable, Sequence
from itertools import chain

from halver.learning.arrays import Floats
from halver.simulation.results import half_width


def percent(runs: Floats) -> str:
    """The mean of the runs and its 95% interval."""
    return f"{100 * runs.mean():.1f} ± {100 * half_width(runs):.1f}"


def print_table(header: Sequence[object], lines: Iterable[Sequence[object]]) -> None:
    """Each line shows as soon as it is ready, since one may take minutes."""
    for cells in chain([header, ["---"] * len(header)], lines):
        print_line(cells)
    print(flush=True)


def print_line(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
