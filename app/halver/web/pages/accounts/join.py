"""Accepting an invitation. Opening the link uses nothing up, since chat programs open links too."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.orm import Session

from halver.accounts import credentials, invitations, members, users
from halver.errors import UserError
from halver.projects import questions
from halver.store.people import CredentialKind
from halver.store.projects import Project
from halver.web.errors import SignedOutError
from halver.web.pages.accounts import one_time_links
from halver.web.pages.accounts.sign_in import HASHES_PASSWORDS, enter
from halver.web.pages.dependencies import Me, signed_in
from halver.web.rendering import redirect, render
from halver.web.site import Site, ThisSite

router = APIRouter(prefix="/join/{secret}")
public_router = APIRouter(prefix="/join/{secret}")


def _page(request: Request, site: Site, secret: str, name: str = "", problem: str = "") -> Response:
    """The invitation. A browser that has just joined by it is let in instead."""
    session_secret = one_time_links.session_secret(request, site, secret)
    with site.database.read() as session:
        joined = credentials.identify(session, session_secret, CredentialKind.SESSION)
        if joined:
            project = members.first_project(session, joined.user)
            return enter(
                request, site, session_secret, _start(session, project) if project else "/"
            )
        invitation = invitations.find(session, secret)
    page = render(
        request,
        "accounts/join.html",
        422 if problem else 200,
        invitation=invitation,
        secret=secret,
        name=name,
        problem=problem,
        shortest=users.MIN_PASSWORD_LENGTH,
    )
    return one_time_links.with_key(request, site, page)


def _start(session: Session, project: Project) -> str:
    return f"/questions/{questions.asked(session, project)[0].id}/label"


@public_router.get("")
async def show(request: Request, site: ThisSite, secret: str) -> Response:
    with suppress(SignedOutError):
        await signed_in(request)
    return await run_in_threadpool(_page, request, site, secret)


@public_router.post("", dependencies=HASHES_PASSWORDS)
def with_new_account(
    request: Request,
    site: ThisSite,
    secret: str,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
) -> Response:
    session_secret = one_time_links.session_secret(request, site, secret)
    try:
        with site.database.read() as session:  # before a stranger gets to try names or spend CPU
            invitations.find(session, secret)
        password_hash = users.hash_password(password)
        with site.database.write() as session:
            user = users.add(session, name)
            users.set_password(session, user, password_hash)
            start = _start(session, invitations.accept(session, secret, user))
            credentials.issue(session, user.id, CredentialKind.SESSION, secret=session_secret)
    except UserError as error:
        return _page(request, site, secret, name, str(error))
    return enter(request, site, session_secret, start)


@router.post("/as-me")
def with_this_account(request: Request, site: ThisSite, user: Me, secret: str) -> Response:
    with site.database.write() as session:
        start = _start(session, invitations.accept(session, secret, user))
    return redirect(request, start)
