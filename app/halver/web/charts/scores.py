"""Charts of the model's scores, and of where the threshold cuts them."""

from typing import TYPE_CHECKING

import numpy as np

from halver.results import chart_data
from halver.results.audits import sample
from halver.results.audits.findings import Evidence
from halver.results.targets import FIND_ALL
from halver.store.classes import YES
from halver.store.projects import Question
from halver.web.charts.drawing import Chart, Palette
from halver.workspace import Workspace

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NEAR = 0.25
_BINS = 40
_THRESHOLDS = np.linspace(-1, 1, 21)


def scores(workspace: Workspace, question: Question) -> Chart | None:
    if (found := chart_data.scores(workspace, question)) is None:
        return None
    values, cut = found.unlabelled, found.threshold or 0.0

    def draw(axes: "Axes", palette: Palette) -> None:
        width = max(float(np.ptp(values)), 1.0) / _BINS
        first, last = np.floor((np.array([values.min(), values.max()]) - cut) / width)
        edges = (cut + width * np.arange(first, last + 2)).tolist()
        if found.threshold is None:
            axes.hist(values, edges, log=True, color=palette.accent)
        else:
            sides, colours = (
                [values[values <= cut], values[values > cut]],
                [palette.no, palette.yes],
            )
            axes.hist(sides, edges, stacked=True, log=True, color=colours, label=["−", "+"])
            axes.axvline(cut, color=palette.quiet, linestyle="--", label="threshold")
        axes.set(xlabel="score", ylabel="documents", ylim=(0.7, None))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.minorticks_off()

    if found.threshold is None:
        said = f"{(values <= 0).sum():,} score below 0, where no class clearly claims them"
    else:
        near = (np.abs(values - cut) < _NEAR).sum()
        said = (
            f"{(values > cut).sum():,} lie above the threshold, and {near:,} within {_NEAR} of it"
        )
    if question.goal == FIND_ALL:
        said += ". For this goal only their order counts"
    return Chart("Scores of the unlabelled documents", f"Of {len(values):,}, {said}.", draw)


def trade_off(workspace: Workspace, question: Question) -> Chart | None:
    with workspace.database.read() as session:
        audit = sample.latest_with_threshold(session, question)
        if audit is None:
            return None
        evidence = Evidence.of_finished(session, audit)

    def draw(axes: "Axes", palette: Palette) -> None:
        found = [evidence.figures(YES, threshold) for threshold in _THRESHOLDS]
        for name, colour, style in [
            ("precision", palette.accent, "-"),
            ("recall", palette.no, "--"),
        ]:
            each = [getattr(figures, name) for figures in found]
            values, lows, highs = 100 * np.array([(e.value, e.low, e.high) for e in each], float).T
            axes.plot(_THRESHOLDS, values, style, color=colour, label=name)
            axes.fill_between(_THRESHOLDS, lows, highs, color=colour, alpha=0.18, linewidth=0)
        axes.set(xlabel="threshold", ylabel="%", ylim=(0, 102))
        axes.locator_params(axis="x", nbins=5)

    said = "Precision and recall of the audited model at each threshold, with 95% intervals."
    return Chart("What the threshold trades", f"{said} The slider gives the figures.", draw)
