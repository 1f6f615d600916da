"""Moving the threshold, and seeing what that does."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from halver.annotation import labels
from halver.errors import ConflictError
from halver.learning.goals import FIND_ALL
from halver.results import chart_data, targets
from halver.results.audits.findings import Evidence
from halver.results.targets import FARTHEST_THRESHOLD, TargetSettings
from halver.store.audits import latest_with_threshold
from halver.store.classes import YES
from halver.web.charts.scores import histogram, trade_off
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import is_htmx, redirect, render
from halver.web.site import ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter(prefix="/questions/{question_id}/threshold")


@router.get("")
def show(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    threshold: Annotated[float | None, Query(ge=-FARTHEST_THRESHOLD, le=FARTHEST_THRESHOLD)] = None,
) -> Response:
    is_sorting = question.goal != FIND_ALL and question.project.document_count
    scores = chart_data.scores(site.workspace, question) if is_sorting else None
    if scores is None or scores.threshold is None:
        raise ConflictError("A threshold needs a model that sorts documents into two classes.")
    threshold = scores.threshold if threshold is None else threshold
    with site.database.read() as session:
        audit = latest_with_threshold(session, question)
        evidence = audit and Evidence.of_finished(session, audit)
    chart = None
    if not is_htmx(request):
        chart = trade_off(evidence, threshold) if evidence else histogram(site.workspace, question)
    return render(
        request,
        "results/parts/threshold_effect.html" if is_htmx(request) else "results/threshold.html",
        question=question,
        threshold=threshold,
        in_force=scores.threshold,
        above=int((scores.unlabelled > threshold).sum()),
        unlabelled=len(scores.unlabelled),
        audit=audit,
        figures=evidence and evidence.figures(YES, threshold),
        chart=chart,
    )


@router.post("")
def save(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    threshold: Annotated[float, Form(ge=-FARTHEST_THRESHOLD, le=FARTHEST_THRESHOLD)],
    seen: Seen = "",
) -> Response:
    with site.database.write() as session:
        labels.lock(session, question)
        refuse_if_changed(seen, targets.threshold(session, question))
        targets.change(session, question, TargetSettings(threshold=threshold))
    return redirect(request, f"/questions/{question.id}")
