"""The Overview's cards that need the model. They load after the page, which so never waits."""

from fastapi import APIRouter, Request, Response

from halver.errors import NotFoundError
from halver.learning.goals import FIND_ALL
from halver.results import chart_data, question_status, suspected_errors
from halver.web.charts import progress, scores
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}")

_LABELS = {"labels": ("Over time", progress.labels)}
_SCORES = {"scores": ("Scores", scores.histogram)}
_SORTING = {**_SCORES, "changes": ("Settling", progress.changes), **_LABELS}
_FINDING = {
    "matches": ("Found", progress.matches),
    "recall": ("Recall", progress.recall),
    **_SCORES,
    **_LABELS,
}


@router.get("/charts")
def charts(
    request: Request, site: ThisSite, question: LeadQuestion, name: str | None = None
) -> Response:
    """The chart of this name, or else the first that has something to show."""
    offered = _FINDING if question.goal == FIND_ALL else _SORTING
    offered = _LABELS if question.follows else offered
    if name and name not in offered:
        raise NotFoundError("This question has no such chart.")
    chart, shown = None, name
    for shown in [name] if name else offered:
        if chart := offered[shown][1](site.workspace, question):
            break
    return render(
        request,
        "results/parts/charts.html",
        question=question,
        chart=chart,
        shown=shown,
        tabs={key: title for key, (title, _) in offered.items()},
    )


@router.get("/class-counts")
def class_counts(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    status = question_status.of(site.workspace, question, wait=False)
    found = chart_data.scores(site.workspace, question) if status.tally.has_model else None
    return render(
        request,
        "results/parts/class_counts.html",
        question=question,
        status=status,
        verdicts=found.counts if found else {},
    )


@router.get("/words")
def telling_words(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    words = chart_data.top_words(site.workspace, question)
    return render(request, "results/parts/words.html", question=question, words=words)


@router.get("/suspected-errors")
def label_errors(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    suspected = suspected_errors.listed(site.workspace, question)
    return render(
        request, "results/parts/suspected_errors.html", question=question, suspected=suspected
    )
