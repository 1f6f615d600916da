"""Adding, renaming, merging and removing classes. Each change draws the card in Settings again."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from halver.annotation import progress
from halver.projects import class_changes, class_merges
from halver.results.audits.class_lock import changing_classes
from halver.store.projects import Question
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import is_htmx, redirect, render
from halver.web.site import Site, ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter(prefix="/questions/{question_id}/classes")

_Text = Annotated[str, Form()]
_Flag = Annotated[bool, Form()]


def card(session: Session, question: Question) -> dict[str, Any]:
    return {
        "class_sizes": progress.tally(session, question).by_value,
        "has_placeholders": class_changes.has_placeholders(session, question),
    }


@contextmanager
def _changing(site: Site, asked: Question, seen: str = "") -> Iterator[tuple[Session, Question]]:
    with changing_classes(site.workspace, asked) as (session, question):
        refuse_if_changed(seen, question.classes.names)
        yield session, question


def _drawn(request: Request, site: Site, question: Question, done: str) -> Response:
    if not is_htmx(request):
        return redirect(request, f"/questions/{question.id}/settings")
    with site.database.read() as session:
        context = card(session, question)
    template = "projects/parts/settings_classes.html"
    return render(request, template, question=question, done=done, **context)


@router.post("")
def add(
    request: Request,
    site: ThisSite,
    asked: LeadQuestion,
    name: _Text = "",
    keep_yes_and_no: _Flag = False,
    labelling: _Flag = False,
) -> Response:
    names = [line for line in name.splitlines() if line.strip()]
    with _changing(site, asked) as (session, question):
        class_changes.add(session, question, names, keep_yes_and_no)
    if labelling:
        return redirect(request, f"/questions/{question.id}/label")
    return _drawn(request, site, question, "Added.")


@router.get("/{value}")
def choices(request: Request, site: ThisSite, question: LeadQuestion, value: str) -> Response:
    class_changes.require(question.classes, value)
    return render(request, "projects/parts/class_choices.html", question=question, value=value)


@router.post("/{value}/rename")
def rename(
    request: Request,
    site: ThisSite,
    asked: LeadQuestion,
    value: str,
    seen: Seen = "",
    name: _Text = "",
) -> Response:
    with _changing(site, asked, seen) as (session, question):
        class_changes.rename(session, question, value, name)
    return _drawn(request, site, question, "Renamed.")


@router.post("/{value}/merge")
def merge(
    request: Request,
    site: ThisSite,
    asked: LeadQuestion,
    value: str,
    seen: Seen = "",
    into: _Text = "",
) -> Response:
    with _changing(site, asked, seen) as (session, question):
        class_merges.merge(session, question, value, into)
    return _drawn(request, site, question, "Merged.")


@router.post("/{value}/remove")
def remove(
    request: Request, site: ThisSite, asked: LeadQuestion, value: str, seen: Seen = ""
) -> Response:
    with _changing(site, asked, seen) as (session, question):
        class_merges.remove(session, question, value)
    return _drawn(request, site, question, "Removed.")


@router.post("/{value}/restore")
def restore(request: Request, site: ThisSite, asked: LeadQuestion, value: str) -> Response:
    with _changing(site, asked) as (session, question):
        class_merges.restore(session, question, value)
    return _drawn(request, site, question, "Brought back.")
