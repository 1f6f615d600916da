"""Hiding, deleting, bringing back and purging a project's questions."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy.orm import Session

from halver.cleanup import deleting_questions
from halver.errors import UserError
from halver.projects import questions
from halver.projects.questions import QuestionSettings
from halver.results.audits import findings
from halver.store.projects import Project
from halver.web.pages.dependencies import LeadQuestion
from halver.web.rendering import redirect
from halver.web.site import ThisSite

router = APIRouter(prefix="/questions/{question_id}")

_Text = Annotated[str, Form()]


def card(session: Session, project: Project) -> dict[str, Any]:
    every = questions.of_project(session, project, with_deleted=True)
    return {"answer_counts": {q: deleting_questions.answer_count(session, q) for q in every}}


@router.post("/hide")
def hide(
    request: Request, site: ThisSite, asked: LeadQuestion, hidden: Annotated[bool, Form()] = False
) -> Response:
    with site.database.write() as session:
        question = questions.locked(session, asked)
        questions.configure(session, question, QuestionSettings(hidden=hidden))
    return redirect(request, f"/questions/{asked.id}/settings")


@router.post("/delete")
def delete(request: Request, site: ThisSite, asked: LeadQuestion) -> Response:
    findings.up_to_date(site.workspace, asked)
    with site.database.write() as session:
        deleting_questions.delete_question(session, asked)
        first = questions.asked(session, asked.project)[0]
    return redirect(request, f"/questions/{first.id}/settings#questions")


@router.post("/deleted/undelete")
def bring_back(request: Request, site: ThisSite, shown: LeadQuestion, key: _Text = "") -> Response:
    with site.database.write() as session:
        deleting_questions.bring_back(session, shown.project, key)
        question = questions.with_key(session, shown.project, key)
    return redirect(request, f"/questions/{question.id}/settings")


@router.post("/deleted/purge")
def purge(
    request: Request, site: ThisSite, shown: LeadQuestion, key: _Text = "", typed: _Text = ""
) -> Response:
    if typed.strip() != key:
        raise UserError("That is not the question's column name. Nothing was purged.")
    with site.database.write() as session:
        deleting_questions.purge(session, shown.project, key)
    return redirect(request, f"/questions/{shown.id}/settings")
