"""Charts of the model's scores, and of where the threshold cuts them."""

from itertools import pairwise

import numpy as np

from halver.learning.goals import FIND_ALL
from halver.results import chart_data
from halver.results.audits.findings import Evidence
from halver.store.classes import YES
from halver.store.projects import Question
from halver.web.charts.chart import Chart, Series
from halver.web.document_links import verdict_query
from halver.web.rendering import tone
from halver.workspace import Workspace

_NEAR = 0.25
_BINS = 40
_MOST_COLOURS = 10
_RARE = 0.05
"""A verdict this rare would vanish on a linear scale."""
_THRESHOLDS = np.linspace(-1, 1, 21).round(1).tolist()


def histogram(workspace: Workspace, question: Question) -> Chart | None:
    if (found := chart_data.scores(workspace, question)) is None:
        return None
    values, cut, classes = found.unlabelled, found.threshold or 0.0, question.classes
    width = round(max(float(np.ptp(values)), 1.0) / _BINS / 0.02) * 0.02
    bins = np.ceil((values - cut) / width).astype(np.intp)  # a score at the threshold is a no
    edges = (cut + width * np.arange(bins.min() - 1, bins.max() + 1)).round(6)
    bins -= bins.min()

    def series(name: str, value: str | None) -> Series:
        own = bins if value is None else bins[found.verdicts == int(value)]
        score = f"{question.key}_score"
        return Series(
            name=name,
            values=[count or None for count in np.bincount(own, minlength=len(edges) - 1).tolist()],
            tone=tone(classes, value),
            links=[
                verdict_query(question, value, f"{score}>={low:g}", f"{score}<={high:g}")
                for low, high in pairwise(edges)
            ],
        )

    above = int((values > cut).sum())
    total = f"of the {len(values):,}"
    said = f"{len(values) - above:,} {total} score below 0, where no class clearly claims them"
    if classes.are_two:
        near = (np.abs(values - cut) < _NEAR).sum()
        said = f"{above:,} {total} lie above the threshold, and {near:,} within {_NEAR} of it"
    if question.goal == FIND_ALL:
        said += ". For this goal only their order counts"
    shown = classes if len(classes) <= _MOST_COLOURS else [(None, "Documents")]
    return Chart(
        title="Scores of the unlabelled documents",
        description=f"{said}.",
        kind="bar",
        x=(edges[1:] - width / 2).round(6).tolist(),
        x_title="Score" if classes.are_two else "Score of the best class",
        y_title="Documents",
        series=[series(name, value) for value, name in shown],
        is_log=classes.are_two and min(above, len(values) - above) < _RARE * len(values),
        mark=(cut, "Threshold") if classes.are_two else None,
    )


def trade_off(evidence: Evidence, threshold: float) -> Chart:
    found = [evidence.figures(YES, each) for each in _THRESHOLDS]
    return Chart(
        title="What the threshold trades",
        description="Precision and recall of the audited model, with 95% intervals.",
        kind="line",
        x=_THRESHOLDS,
        x_title="Threshold",
        y_title="Precision and recall",
        series=[
            Series.of("Precision", (each.precision for each in found)),
            Series.of("Recall", (each.recall for each in found), "tone-4"),
        ],
        is_share=True,
        mark=(threshold, "Threshold"),
    )
