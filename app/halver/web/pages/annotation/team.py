"""A project's people, their invitations, and how well they agree."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.accounts import invitations, members, users
from halver.annotation import progress, teamwork
from halver.projects import questions
from halver.projects.questions import QuestionSettings
from halver.store.projects import Question, Role
from halver.web.pages.dependencies import LeadQuestion, Me, RowId
from halver.web.rendering import redirect, render
from halver.web.site import Site, ThisSite
from halver.web.stale_forms import Seen, refuse_if_changed

router = APIRouter(prefix="/questions/{question_id}/team")

_Role = Annotated[Role, Form()]


def _page(
    request: Request, site: Site, question: Question, saved: bool = False, link: str = ""
) -> Response:
    with site.database.read() as session:
        return render(
            request,
            "annotation/team.html",
            question=question,
            members=members.of_project(session, question.project),
            locked=users.locked_ids(session),
            invitations=invitations.pending(session, question.project),
            work=teamwork.of_question(session, question),
            tally=progress.tally(session, question),
            is_local=site.is_local,
            saved=saved,
            new_link=link,
        )


@router.get("")
def show(request: Request, site: ThisSite, question: LeadQuestion, saved: bool = False) -> Response:
    return _page(request, site, question, saved)


@router.post("/invitations")
def invite(
    request: Request,
    site: ThisSite,
    lead: Me,
    question: LeadQuestion,
    role: _Role = Role.ANNOTATOR,
    meant_for: Annotated[str, Form()] = "",
) -> Response:
    with site.database.write() as session:
        secret = invitations.invite(session, question.project, lead, role, meant_for)
    return _page(request, site, question, link=f"{site.public_url}/join/{secret}")


@router.post("/invitations/{secret_hash}/withdraw")
def withdraw(
    request: Request, site: ThisSite, question: LeadQuestion, secret_hash: str
) -> Response:
    with site.database.write() as session:
        invitations.withdraw(session, question.project, secret_hash)
    return redirect(request, f"/questions/{question.id}/team")


@router.post("/members/{user_id}/role")
def change_role(
    request: Request, site: ThisSite, lead: Me, question: LeadQuestion, user_id: RowId, role: _Role
) -> Response:
    with site.database.write() as session:
        members.change_role(session, question.project, lead, user_id, role)
    return redirect(request, f"/questions/{question.id}/team")


@router.post("/members/{user_id}/remove")
def remove(
    request: Request, site: ThisSite, lead: Me, question: LeadQuestion, user_id: RowId
) -> Response:
    with site.database.write() as session:
        members.remove(session, question.project, lead, user_id)
    return redirect(request, f"/questions/{question.id}/team")


@router.post("/overlap")
def set_overlap(
    request: Request,
    site: ThisSite,
    question: LeadQuestion,
    answers_needed: Annotated[int, Form(ge=1, le=20)],
    percent: Annotated[float, Form(ge=0, le=100)],
    seen: Seen = "",
    confirmed: Annotated[bool, Form()] = False,
) -> Response:
    settings = QuestionSettings(answers_needed=answers_needed, overlap=percent / 100)
    with site.database.write() as session:
        question = questions.locked(session, question)
        refuse_if_changed(seen, [question.answers_needed, question.overlap])
        before, attempt = progress.tally(session, question).total, session.begin_nested()
        questions.configure(session, question, settings)
        if (lost := before - progress.tally(session, question).total) > 0 and not confirmed:
            attempt.rollback()
            return render(request, "annotation/parts/confirm_overlap.html", lost=lost)
    return redirect(request, f"/questions/{question.id}/team?saved=1")
