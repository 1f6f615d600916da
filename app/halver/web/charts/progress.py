"""Charts of how the labelling has gone."""

import numpy as np

from halver.learning.arrays import Rows
from halver.results import chart_data
from halver.store.projects import Question
from halver.web.charts.chart import Chart, Series
from halver.workspace import Workspace

_POINTS = 200
_TESTS = 40
"""Each point of the recall chart takes many tests."""


def labels(workspace: Workspace, question: Question) -> Chart | None:
    moments, is_positive = chart_data.timeline(workspace, question)
    if len(moments) < 2:
        return None
    drawn, yes = _spread(len(moments) - 1, _POINTS), question.class_names[0]
    series, said = [Series(name="Labels", values=(drawn + 1).tolist())], ""
    if question.classes.are_two:
        series.append(Series(name=yes, values=is_positive.cumsum()[drawn].tolist(), tone="yes"))
        said = f", {is_positive.sum():,} of them {yes}"
    return Chart(
        title="Labels over time",
        description=f"{len(moments):,} labels since {moments[0]:%Y-%m-%d %H:%M} UTC{said}.",
        kind="line",
        x=[1000 * moments[n].timestamp() for n in drawn],
        y_title="Labels",
        series=series,
        is_over_time=True,
    )


def changes(workspace: Workspace, question: Question) -> Chart | None:
    if not (found := chart_data.changes(workspace, question)):
        return None
    steps = dict.fromkeys([found[0], found[-1]])
    said = ", and ".join(f"{step.share:.1%} at {step.labels:,} labels" for step in steps)
    return Chart(
        title="How much the model still changes",
        description=f"Verdicts that changed: {said}.",
        kind="line",
        x=[float(change.labels) for change in found],
        x_title="Labels",
        y_title="Verdicts changed",
        series=[Series(name="Verdicts changed", values=[change.share for change in found])],
        is_share=True,
    )


def matches(workspace: Workspace, question: Question) -> Chart | None:
    status = chart_data.recall(workspace, question)
    sequence, found = status.views[0].sequence, status.coverage.found
    if not len(sequence):
        return None
    read, end = _spread(len(sequence), _POINTS), len(sequence) + status.coverage.unread
    earlier, recent = found - sequence.sum(), sequence[-100:]
    curve = earlier + np.append(0, sequence.cumsum())[read]
    by_chance = earlier + (sequence.sum() * read / end).round(1)
    return Chart(
        title="Recall curve",
        description=f"{found:,} found, {recent.sum()} of them among the last {len(recent)} read.",
        kind="line",
        x=read.tolist(),
        x_title="Documents read in the model’s order",
        y_title="Matches found",
        series=[
            Series(name="Found", values=curve.tolist(), tone="yes"),
            Series(name="The same in random order", values=by_chance.tolist(), is_guide=True),
        ],
        x_end=end,
        mark=(len(sequence), "Read so far") if status.coverage.unread else None,
    )


def recall(workspace: Workspace, question: Question) -> Chart | None:
    status = chart_data.recall(workspace, question)
    screening, target = max(status.views, key=status.assured_by), status.targets.recall
    if not (picks := len(screening.sequence)):
        return None
    read = _spread(picks, _TESTS).tolist()
    return Chart(
        title="Recall by the stopping rule",
        description=f"At least {status.assured_recall:.0%}, against a target of {100 * target:g}%.",
        kind="line",
        x=read,
        x_title="Documents read in the model’s order",
        y_title="Recall",
        series=[
            Series(name="At least", values=[status.assured_by(screening.after(n)) for n in read]),
            Series(name="Target", values=[target] * len(read), is_guide=True),
        ],
        is_share=True,
    )


def _spread(last: int, most: int) -> Rows:
    return np.linspace(0, last, min(last + 1, most)).round().astype(np.intp)
