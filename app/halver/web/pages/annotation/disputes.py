"""The queue in which a lead settles disagreements."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.annotation import decisions, disputes, labels, progress
from halver.annotation.answers import StaleAnswerError
from halver.annotation.reasons import MissingReasonError
from halver.store.classes import NO
from halver.web.pages.annotation.answer_form import check_classes, check_reason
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
    reasons: bool = False,
    start: Count = 0,
    after: Count | None = None,
) -> Response:
    with site.database.read() as session:
        differing = disputes.with_different_reasons(session, question)
        if decided:
            found = disputes.decided(session, question, start, PAGE_SIZE + 1)
        elif reasons:
            later = [position for position in differing if after is None or position > after]
            found = disputes.at(session, question, later[: PAGE_SIZE + 1])
        else:
            found = disputes.undecided(session, question, after, PAGE_SIZE + 1)
        tally = progress.tally(session, question)
    return render(
        request,
        "annotation/disputes.html",
        question=question,
        disputes=found[:PAGE_SIZE],
        has_more=len(found) > PAGE_SIZE,
        start=start,
        view="decided" if decided else "reasons" if reasons else "open",
        differing=len(differing),
        tally=tally,
    )


@router.post("/{position}")
def decide(
    request: Request,
    site: ThisSite,
    lead: Me,
    question: LeadQuestion,
    position: RowId,
    value: Annotated[str, Form()] = "",
    reason: Annotated[str | None, Form()] = None,
    seen: Annotated[int, Form()] = 0,
    classes: Annotated[str, Form()] = "",
) -> Response:
    problem, value = "", NO if reason else value
    with site.database.write() as session:
        revision = labels.lock(session, question)
        try:
            check_classes(question, classes)
            check_reason(question, reason)
            if not decisions.store(
                session, question, lead, position, value, reason, revision, seen
            ):
                problem = "This was decided after you opened the page. Choose again to change it."
        except (StaleAnswerError, MissingReasonError) as error:
            problem = str(error)
        [(document, _, decision, reason)] = disputes.at(session, question, [position])
        shows_count = "/disputes" in request.headers.get("hx-current-url", "")
        tally = progress.tally(session, question) if shows_count else None
    context = {"document": document, "decision": decision, "reason": reason, "problem": problem}
    return render(
        request, "annotation/parts/decision_saved.html", question=question, tally=tally, **context
    )
