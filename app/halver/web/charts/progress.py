"""Charts of how the labelling has gone."""

from typing import TYPE_CHECKING

import numpy as np

from halver.results import chart_data
from halver.store.projects import Question
from halver.web.charts.drawing import Chart, Palette
from halver.workspace import Workspace

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS = 40
_PIXELS = 800


def labels(workspace: Workspace, question: Question) -> Chart | None:
    moments, is_positive = chart_data.timeline(workspace, question)
    if len(moments) < 2:
        return None
    has_two = question.classes.are_two

    def draw(axes: "Axes", palette: Palette) -> None:
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num

        drawn = np.linspace(0, len(moments) - 1, min(len(moments), _PIXELS), dtype=int)
        days = date2num([moments[n] for n in drawn])  # type: ignore[no-untyped-call]
        axes.step(days, drawn + 1, where="post", color=palette.accent, label="labels")
        if has_two:
            positives = is_positive.cumsum()[drawn]
            axes.step(days, positives, "--", where="post", color=palette.yes, label="positives")
        ticks = AutoDateLocator(minticks=2, maxticks=6)  # type: ignore[no-untyped-call]
        axes.xaxis.set(major_locator=ticks, major_formatter=ConciseDateFormatter(ticks))  # type: ignore[no-untyped-call]
        axes.set(xlabel="time (UTC)", ylim=(0, None))
        axes.locator_params(axis="y", integer=True)

    positives = f", {is_positive.sum():,} of them positive" if has_two else ""
    since = f"since {moments[0]:%Y-%m-%d %H:%M} UTC"
    return Chart("Labels over time", f"{len(moments):,} labels {since}{positives}.", draw)


def changes(workspace: Workspace, question: Question) -> Chart | None:
    if not (found := chart_data.changes(workspace, question)):
        return None

    def draw(axes: "Axes", palette: Palette) -> None:
        percents = [100 * change.share for change in found]
        axes.plot([change.labels for change in found], percents, "o-", color=palette.accent)
        axes.set(xlabel="labels", ylabel="verdicts changed (%)", ylim=(0, None))
        axes.locator_params(axis="x", integer=True)

    steps = dict.fromkeys([found[0], found[-1]])
    said = ", and ".join(f"{step.share:.1%} at {step.labels:,} labels" for step in steps)
    return Chart("How much the model still changes", f"Verdicts that changed: {said}.", draw)


def matches(workspace: Workspace, question: Question) -> Chart | None:
    status = chart_data.recall(workspace, question)
    sequence, found, unread = (
        status.views[0].sequence,
        status.coverage.found,
        status.coverage.unread,
    )
    if not len(sequence):
        return None

    def draw(axes: "Axes", palette: Palette) -> None:
        curve = found - sequence.sum() + np.append(0, sequence.cumsum())
        axes.plot(curve, color=palette.yes)
        axes.axvspan(len(sequence), len(sequence) + unread, color=palette.line, label="unread")
        axes.set(xlabel="documents read in the model’s order", ylabel="matches found")
        axes.set(xlim=(0, len(sequence) + unread), ylim=(0, None))
        axes.locator_params(integer=True)

    recent = sequence[-100:]
    said = f"{found:,} found, {recent.sum()} of them among the last {len(recent)} documents read."
    return Chart("Recall curve", said, draw)


def recall(workspace: Workspace, question: Question) -> Chart | None:
    status = chart_data.recall(workspace, question)
    screening, wanted = max(status.views, key=status.assured_by), status.targets
    if not (picks := len(screening.sequence)):
        return None

    def draw(axes: "Axes", palette: Palette) -> None:
        counts = np.linspace(0, picks, _POINTS).astype(int).tolist()
        percents = [100 * status.assured_by(screening.after(count)) for count in counts]
        axes.plot(counts, percents, color=palette.accent, label="at least")
        axes.axhline(100 * wanted.recall, color=palette.quiet, linestyle="--", label="target")
        axes.set(xlabel="documents read in the model’s order", ylabel="recall (%)", ylim=(0, 102))

    said = f"At least {status.assured_recall:.0%} by the rule, against a target of"
    return Chart("Recall by the stopping rule", f"{said} {100 * wanted.recall:g}%.", draw)
