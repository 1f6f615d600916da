"""The queue in which a lead settles disagreements."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.annotation import decisions, disputes, labels, progress
from halver.annotation.answers import StaleAnswerError
from halver.web.pages.annotation.answer_form import check_classes
from halver.web.pages.dependencies import PAGE_SIZE, Count, LeadQuestion, Me, RowId
from halver.web.rendering import render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}/disputes")


@router.get("")
def show(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    decided: bool = False,
    start: Count = 0,
    after: Count | None = None,
) -> Response:
    with site.database.read() as session:
        if decided:
            found = disputes.decided_ones(session, question, start, PAGE_SIZE + 1)
        else:
            found = disputes.open_ones(session, question, after, PAGE_SIZE + 1)
        tally = progress.tally(session, question)
    return render(
        request,
        "annotation/disputes.html",
        question=question,
        disputes=found[:PAGE_SIZE],
        has_more=len(found) > PAGE_SIZE,
        start=start,
        decided=decided,
        tally=tally,
    )


@router.post("/{position}")
def decide(
    request: Request,
    site: ThisSite,
    lead: Me,
    question: LeadQuestion,
    position: RowId,
    value: Annotated[str, Form()],
    seen: Annotated[int, Form()] = 0,
    classes: Annotated[str, Form()] = "",
) -> Response:
    problem = ""
    with site.database.write() as session:
        labels.lock(session, question)
        try:
            check_classes(question, classes)
            if not decisions.decide(session, question, lead, position, value, seen):
                problem = "This was decided after you opened the page. Choose again to change it."
        except StaleAnswerError as error:
            problem = str(error)
        [(document, _, decision)] = disputes.at(session, question, [position])
        shows_count = "/disputes" in request.headers.get("hx-current-url", "")
        tally = progress.tally(session, question) if shows_count else None
    context = {"document": document, "decision": decision, "problem": problem, "tally": tally}
    return render(request, "annotation/parts/decision_saved.html", question=question, **context)
