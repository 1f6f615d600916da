"""Who is signed in, and which project and question their page is about."""

import hmac
from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from halver.accounts import access, credentials
from halver.accounts.credentials import SignedIn
from halver.errors import ForbiddenError
from halver.projects import questions
from halver.projects.hiding import HiddenQuestionError
from halver.store.people import CredentialKind, User
from halver.store.projects import Project, Question, Role
from halver.web.errors import SignedOutError
from halver.web.guard import SAFE_METHODS
from halver.web.rendering import is_htmx
from halver.web.site import Site, site_of

PAGE_SIZE = 20
Count = Annotated[int, Query(ge=0, lt=2**31)]
RowId = Annotated[int, Path(ge=0, lt=2**31)]
_QUESTION = select(Question).filter_by(id=bindparam("id"))


def session_of(request: Request, site: Site) -> SignedIn | None:
    with site.database.read() as session:
        secret = request.cookies.get(site.cookie, "")
        return credentials.identify(session, secret, CredentialKind.SESSION)


async def signed_in(request: Request) -> SignedIn:
    """A request that changes anything must also carry the session's CSRF token."""
    site = site_of(request)
    person = await run_in_threadpool(session_of, request, site)
    if person is None:
        raise SignedOutError
    request.state.person = person
    request.state.csrf = credentials.digest(f"csrf {request.cookies[site.cookie]}")
    if request.method not in SAFE_METHODS:
        sent = request.headers.get("x-csrf-token")
        if sent is None and "urlencoded" in request.headers.get("content-type", ""):
            sent = str((await request.form()).get("csrf"))
        if not hmac.compare_digest((sent or "").encode(), request.state.csrf.encode()):
            raise ForbiddenError("This page is out of date. Reload it, then try again.")
    return person


Person = Annotated[SignedIn, Depends(signed_in)]


async def _user(person: Person) -> User:
    return person.user


Me = Annotated[User, Depends(_user)]


def _admit(request: Request, session: Session, project: Project | None, role: Role) -> Project:
    user = request.state.person.user
    held = access.role_in(session, user, project) if project else None
    project = access.admit(project, held, role)
    request.state.is_lead = held is Role.LEAD
    return project


def _lead_project(request: Request, _: Person, project_id: RowId) -> Project:
    with site_of(request).database.read() as session:
        return _admit(request, session, session.get(Project, project_id), Role.LEAD)


class _QuestionFor:
    def __init__(self, role: Role) -> None:
        self._role = role

    def __call__(self, request: Request, _: Person, question_id: RowId) -> Question:
        with site_of(request).database.read() as session:
            question = session.scalar(_QUESTION, {"id": question_id})
            project = _admit(request, session, question.project if question else None, self._role)
            assert question is not None
            if question.deleted_at or (question.hidden and not request.state.is_lead):
                raise HiddenQuestionError
            if not is_htmx(request):  # for the switch between questions
                request.state.questions = questions.visible(session, project, request.state.is_lead)
        return question


LeadProject = Annotated[Project, Depends(_lead_project)]
MemberQuestion = Annotated[Question, Depends(_QuestionFor(Role.ANNOTATOR))]
LeadQuestion = Annotated[Question, Depends(_QuestionFor(Role.LEAD))]
