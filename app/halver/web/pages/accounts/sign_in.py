"""Signing in, by password or by a one-time link."""

import os
import re
from collections.abc import AsyncIterator
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Form, Query, Request, Response

from halver.accounts import credentials, password_checks
from halver.store.people import CredentialKind, User
from halver.web.pages.accounts import one_time_links
from halver.web.pages.dependencies import session_of
from halver.web.rendering import redirect, render
from halver.web.site import Site, ThisSite

public_router = APIRouter(prefix="/sign-in")

_OWN_PATH = re.compile(r"(/[\w-]+)+(\?[!-~]*)?", re.ASCII)


async def _password_turn(site: ThisSite) -> AsyncIterator[None]:
    async with site.password_turn:
        yield


HASHES_PASSWORDS = [Depends(_password_turn, scope="function")]
"""A hash takes 64 MB, so such requests go one at a time. Those that wait hold no thread."""


@public_router.get("")
def form(request: Request, wanted: Annotated[str, Query(alias="next")] = "") -> Response:
    return render(request, "accounts/sign_in.html", wanted=wanted, name="", problem=None)


@public_router.post("", dependencies=HASHES_PASSWORDS)
def by_password(
    request: Request,
    site: ThisSite,
    name: Annotated[str, Form()] = "",
    password: Annotated[str, Form()] = "",
    wanted: Annotated[str, Form()] = "",
) -> Response:
    if (user := check_password(request, site, name, password)) is None:
        problem = "That name and password do not match."
        return render(
            request, "accounts/sign_in.html", 401, wanted=wanted, name=name, problem=problem
        )
    with site.database.write() as session:
        secret = credentials.issue(session, user.id, CredentialKind.SESSION)
    return enter(request, site, secret, wanted if _OWN_PATH.fullmatch(wanted) else "/")


@public_router.get("/{link}")
def by_link(request: Request, site: ThisSite, link: str) -> Response:
    is_browser = "text/html" in request.headers.get("accept", "")
    if is_browser and not one_time_links.key_of(request, site) and not request.url.query:
        again = redirect(request, f"/sign-in/{quote(link)}?again")  # only once, if cookies are off
        return one_time_links.with_key(request, site, again)
    secret = one_time_links.session_secret(request, site, link)
    with site.database.write() as session:
        has_session = credentials.redeem_link(session, link, secret)
    if has_session:
        return enter(request, site, secret, "/")
    if session_of(request, site):  # the browser opened it, and then the user clicked it too
        return redirect(request, "/")
    problem = "That link has been used, or has expired."
    return render(request, "accounts/sign_in.html", 401, wanted="", name="", problem=problem)


@public_router.get("/{link}/ask")
def before_link(request: Request, link: str) -> Response:
    """For a link that is sent to someone. A chat program's preview would use it up."""
    return render(request, "accounts/reset.html", link=link)


def check_password(request: Request, site: Site, name: str, password: str) -> User | None:
    address = request.client.host if request.client else ""
    if os.environ.get("FORWARDED_ALLOW_IPS") == "*":
        # Uvicorn then takes the first address, which the sender wrote. A proxy adds the last.
        forwarded = ",".join(request.headers.getlist("x-forwarded-for"))
        address = forwarded.rpartition(",")[2].strip() or address
    return password_checks.check(site.database, name, password, address)


def enter(request: Request, site: Site, secret: str, path: str) -> Response:
    response = redirect(request, path)
    lifetime = credentials.LIFETIMES[CredentialKind.SESSION]
    site.set_cookie(response, site.cookie, secret, int(lifetime.total_seconds()))
    return response
