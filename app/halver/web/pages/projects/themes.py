"""The corpus's main themes, from which a lead makes classes."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from halver.documents import themes
from halver.projects import class_changes, first_labels, readiness
from halver.results.audits.class_lock import changing_classes
from halver.web.pages.dependencies import LeadQuestion, Me
from halver.web.pages.projects import classes
from halver.web.rendering import render
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}/themes")

_COUNTS = (2, 4, 6, 9, 12, 18, 24, 36, 48, 72, themes.MOST_THEMES)


@router.get("")
def show(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    count: Annotated[int, Query(ge=2, le=themes.MOST_THEMES)] = themes.USUAL_COUNT,
    waited: bool = False,
) -> Response:
    """`waited` is set by a page that was drawn before the embeddings were there."""
    features = readiness.of_features(site.workspace, question.project)
    found = themes.find(site.workspace, question, count)
    shown = len(found.themes) if found else 0
    with site.database.read() as session:
        context = classes.card(session, question)
    return render(
        request,
        "projects/themes.html",
        question=question,
        found=found,
        features=features,
        waited=waited,
        count=count,
        fewer=max((each for each in _COUNTS if each < shown), default=None),
        more=min((each for each in _COUNTS if each > count == shown), default=None),
        **context,
    )


@router.post("")
def make_class(
    request: Request,
    site: ThisSite,
    user: Me,
    asked: LeadQuestion,
    name: Annotated[str, Form()] = "",
    example: Annotated[list[int] | None, Form(max_length=first_labels.MOST_EXAMPLES)] = None,
) -> Response:
    """Several themes may be one class, so the name may be that of a class already."""
    with changing_classes(site.workspace, asked) as (session, question):
        if is_new := class_changes.called(question.classes, name) is None:
            class_changes.add(session, question, [name])
        first_labels.give(session, question, user, name, example or [])
        context = classes.card(session, question)
    return render(
        request,
        "projects/parts/theme_made.html",
        question=question,
        value=class_changes.called(question.classes, name),
        is_new=is_new,
        labelled=len(example or []),
        **context,
    )
