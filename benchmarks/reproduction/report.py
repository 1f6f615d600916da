"""Shows learning curves, as tables and side by side."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from benchmarks.tables import percent, print_table
from halver.simulation.plot import draw_curves, panels
from halver.simulation.results import Curve


def print_curves(curves: Mapping[str, Curve], metric: str, counts: Sequence[int]) -> None:
    print_table(
        [f"{metric} (%)", *(f"{count} labels" for count in counts)],
        ([name, *(percent(c.at(metric, n)) for n in counts)] for name, c in curves.items()),
    )


def print_gains(pairs: Mapping[str, tuple[Curve, Curve]], counts: Sequence[int]) -> None:
    """The first curve's breakeven less the second's. Runs share their draws, so they pair up."""
    print_table(
        ["gain in breakeven", *(f"{count} labels" for count in counts)],
        (
            [name, *(percent(new.at("breakeven", n) - old.at("breakeven", n)) for n in counts)]
            for name, (new, old) in pairs.items()
        ),
    )


def side_by_side(curves: Mapping[str, Curve], title: str) -> Figure:
    figure, axes = panels(2)
    figure.suptitle(title)
    for panel, metric in zip(axes, ("breakeven", "accuracy"), strict=True):
        draw_curves(panel, curves, metric)
    return figure
