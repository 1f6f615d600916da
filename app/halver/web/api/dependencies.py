"""Who is calling, and which project and question they mean."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, NamedTuple

from fastapi import Depends, HTTPException, Path, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from halver.accounts import access, credentials
from halver.errors import NotFoundError
from halver.projects import projects
from halver.projects.hiding import HiddenQuestionError
from halver.store.people import CredentialKind, User
from halver.store.projects import Project, Question, Role
from halver.web.site import Site, site_of

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
_Name = Annotated[str, Path(description="The project's name.")]
_Key = Annotated[str, Path(description="The question's key. A new project's is `label`.")]
DocumentId = Annotated[str, Path(alias="id", description="The document's `halver_id`.")]


class _Call(NamedTuple):
    """The caller and what the address names, read at once to spare threads and transactions."""

    user: User
    project: Project | None
    question: Question | None
    role: Role | None


def _read_call(site: Site, token: str, names: Mapping[str, str]) -> _Call | None:
    with site.database.read() as session:
        if not (person := credentials.identify(session, token, CredentialKind.TOKEN)):
            return None
        name, key = names.get("project"), names.get("question")
        question = projects.find_question(session, name, key) if name and key else None
        project = question.project if question else projects.find(session, name) if name else None
        role = access.role_in(session, person.user, project) if project else None
        return _Call(person.user, project, question, role)


async def require_token(request: Request, bearer: _Bearer) -> None:
    """Runs before every call's own dependencies."""
    site, names = site_of(request), request.path_params
    request.state.call = bearer and await run_in_threadpool(
        _read_call, site, bearer.credentials, names
    )
    if not request.state.call:
        raise HTTPException(401, "A valid API token is needed.", {"WWW-Authenticate": "Bearer"})


async def _user(request: Request) -> User:
    call: _Call = request.state.call
    return call.user


async def _is_lead(request: Request) -> bool:
    call: _Call = request.state.call
    return call.role is Role.LEAD


Caller = Annotated[User, Depends(_user)]
IsLead = Annotated[bool, Depends(_is_lead)]


def _project_for(role: Role) -> Callable[..., Awaitable[Project]]:
    async def admit(request: Request, project: _Name) -> Project:
        call: _Call = request.state.call
        return access.admit(call.project, call.role, role)

    return admit


def _question_for(role: Role) -> Callable[..., Awaitable[Question]]:
    async def admit(request: Request, project: _Name, question: _Key) -> Question:
        call: _Call = request.state.call
        access.admit(call.project, call.role, role)
        if call.question is None:
            raise NotFoundError("This project has no such question.")
        if call.question.hidden and call.role is not Role.LEAD:
            raise HiddenQuestionError
        return call.question

    return admit


MemberProject = Annotated[Project, Depends(_project_for(Role.ANNOTATOR))]
LeadProject = Annotated[Project, Depends(_project_for(Role.LEAD))]
MemberQuestion = Annotated[Question, Depends(_question_for(Role.ANNOTATOR))]
LeadQuestion = Annotated[Question, Depends(_question_for(Role.LEAD))]
