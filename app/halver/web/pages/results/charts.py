"""The overview's plots and words. They load after the page, which therefore never waits."""

from typing import Literal

from fastapi import APIRouter, Request, Response

from halver.errors import NotFoundError
from halver.results import chart_data
from halver.results.targets import FIND_ALL
from halver.web.charts import drawing, progress, scores
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}")

_CHARTS = {
    "labels": progress.labels,
    "changes": progress.changes,
    "matches": progress.matches,
    "recall": progress.recall,
    "scores": scores.scores,
    "trade-off": scores.trade_off,
}


@router.get("/charts")
def charts(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    names = ["labels", "changes", "scores"]
    if question.goal == FIND_ALL:
        names = ["matches", "recall", "labels", "scores"]
    found, words = {}, {}
    if question.project.document_count:
        found = {n: chart for n in names if (chart := _CHARTS[n](site.workspace, question))}
        words = chart_data.top_words(site.workspace, question)
    return render(
        request, "results/parts/charts.html", question=question, charts=found, words=words
    )


@router.get("/charts/{name}")
def image(
    site: ThisSite, question: LeadQuestion, name: str, theme: Literal["light", "dark"] = "light"
) -> Response:
    is_known = name in _CHARTS and question.project.document_count
    if not is_known or (chart := _CHARTS[name](site.workspace, question)) is None:
        raise NotFoundError("There is no such plot yet.")
    return Response(drawing.png(chart, drawing.PALETTES[theme]), media_type="image/png")
