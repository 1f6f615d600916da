"""A report to print, or to paste from into a paper."""

from fastapi import APIRouter, Request, Response
from markupsafe import Markup

from halver.learning.stopping import recall
from halver.results.report import contents, flow_diagram, methods_paragraph
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import render
from halver.web.site import ThisSite

router = APIRouter()


@router.get("/questions/{question_id}/report")
def show(request: Request, site: ThisSite, asked: LeadQuestion) -> Response:
    with site.database.read() as session:
        question = contents.subject(session, asked)
    found = contents.of(site.workspace, question)
    return render(
        request,
        "results/report.html",
        question=question,
        report=found,
        methods=methods_paragraph.write(question, found),
        diagram=found.flow and Markup(flow_diagram.svg(found.flow)),
        level=recall.LEVEL,
    )
