"""Who is calling, and which project and question they mean."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Depends, HTTPException, Path
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from halver.accounts import access, credentials
from halver.projects import projects, questions
from halver.projects.hiding import HiddenQuestionError
from halver.store.people import CredentialKind, User
from halver.store.projects import Project, Question, Role
from halver.web.site import ThisSite

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]
_Name = Annotated[str, Path(description="The project's name.")]
_Key = Annotated[str, Path(description="The question's key. A new project's is `label`.")]


def token_user(site: ThisSite, bearer: _Bearer) -> User:
    with site.database.read() as session:
        person = bearer and credentials.identify(session, bearer.credentials, CredentialKind.TOKEN)
    if not person:
        raise HTTPException(401, "A valid API token is needed.", {"WWW-Authenticate": "Bearer"})
    return person.user


Caller = Annotated[User, Depends(token_user)]


def _project_for(role: Role) -> Callable[..., Project]:
    def find(site: ThisSite, user: Caller, project: _Name) -> Project:
        with site.database.read() as session:
            return access.require(session, user, projects.find(session, project), role)

    return find


def _question_for(role: Role) -> Callable[..., Question]:
    def find(site: ThisSite, user: Caller, project: _Name, question: _Key) -> Question:
        with site.database.read() as session:
            found = access.require(session, user, projects.find(session, project), role)
            asked = questions.with_key(session, found, question)
            if asked.hidden and access.role_in(session, user, found) is not Role.LEAD:
                raise HiddenQuestionError
            return asked

    return find


MemberProject = Annotated[Project, Depends(_project_for(Role.ANNOTATOR))]
LeadProject = Annotated[Project, Depends(_project_for(Role.LEAD))]
MemberQuestion = Annotated[Question, Depends(_question_for(Role.ANNOTATOR))]
LeadQuestion = Annotated[Question, Depends(_question_for(Role.LEAD))]
