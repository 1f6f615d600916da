"""Who is calling, and which project and question they mean."""

from typing import Annotated

from fastapi import Depends, HTTPException, Path
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from halver.accounts import access, credentials
from halver.projects import projects, questions
from halver.store.people import CredentialKind, User
from halver.store.projects import Project, Question, Role
from halver.web.site import Site, ThisSite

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


def _project(site: Site, user: User, name: str, role: Role) -> Project:
    with site.database.read() as session:
        return access.require(session, user, projects.find(session, name), role)


def _question(site: Site, user: User, name: str, key: str, role: Role) -> Question:
    with site.database.read() as session:
        project = access.require(session, user, projects.find(session, name), role)
        return questions.with_key(session, project, key)


def _member_project(site: ThisSite, user: Caller, project: _Name) -> Project:
    return _project(site, user, project, Role.ANNOTATOR)


def _lead_project(site: ThisSite, user: Caller, project: _Name) -> Project:
    return _project(site, user, project, Role.LEAD)


def _member_question(site: ThisSite, user: Caller, project: _Name, question: _Key) -> Question:
    return _question(site, user, project, question, Role.ANNOTATOR)


def _lead_question(site: ThisSite, user: Caller, project: _Name, question: _Key) -> Question:
    return _question(site, user, project, question, Role.LEAD)


MemberProject = Annotated[Project, Depends(_member_project)]
LeadProject = Annotated[Project, Depends(_lead_project)]
MemberQuestion = Annotated[Question, Depends(_member_question)]
LeadQuestion = Annotated[Question, Depends(_lead_question)]
