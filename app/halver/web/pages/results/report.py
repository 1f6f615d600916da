"""A report to print, or to paste from into a paper."""

from fastapi import APIRouter, Request, Response

from halver.learning.stopping import recall
from halver.results.report import contents, methods_paragraph
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import render
from halver.web.site import ThisSite

router = APIRouter()


@router.get("/questions/{question_id}/report")
def show(request: Request, site: ThisSite, question: LeadQuestion) -> Response:
    found = contents.of(site.workspace, question)
    return render(
        request,
        "results/report.html",
        question=question,
        report=found,
        methods=methods_paragraph.write(question, found),
        level=recall.LEVEL,
    )
