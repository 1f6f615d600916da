"""The signed-in user's password, sessions and tokens."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from halver.accounts import credentials, users
from halver.accounts.credentials import SignedIn
from halver.errors import UserError
from halver.store.people import CredentialKind
from halver.web.pages.accounts.sign_in import HASHES_PASSWORDS, check_password
from halver.web.pages.dependencies import Person
from halver.web.rendering import redirect, render
from halver.web.site import Site, ThisSite

router = APIRouter(prefix="/account")


def _page(request: Request, site: Site, person: SignedIn, saved: bool, token: str = "") -> Response:
    with site.database.read() as session:
        sessions = credentials.of_user(session, person.user, CredentialKind.SESSION)
        tokens = credentials.of_user(session, person.user, CredentialKind.TOKEN)
    return render(
        request,
        "accounts/account.html",
        sessions=sessions,
        tokens=tokens,
        saved=saved,
        new_token=token,
        shortest=users.MIN_PASSWORD_LENGTH,
    )


@router.get("")
def account(request: Request, site: ThisSite, person: Person, saved: bool = False) -> Response:
    return _page(request, site, person, saved)


@router.post("/password", dependencies=HASHES_PASSWORDS)
def change_password(
    request: Request,
    site: ThisSite,
    person: Person,
    new: Annotated[str, Form()] = "",
    old: Annotated[str, Form()] = "",
) -> Response:
    if person.must_give_old_password and not check_password(request, site, person.user.name, old):
        raise UserError("That is not your current password.")
    password_hash = users.hash_password(new)
    with site.database.write() as session:
        users.change_password(session, person, password_hash)
    return redirect(request, "/account?saved=1")


@router.post("/tokens")
def make_token(request: Request, site: ThisSite, person: Person) -> Response:
    with site.database.write() as session:
        token = credentials.issue(session, person.user.id, CredentialKind.TOKEN)
    return _page(request, site, person, False, token)


@router.post("/revoke/{secret_hash}")
def revoke(request: Request, site: ThisSite, person: Person, secret_hash: str) -> Response:
    with site.database.write() as session:
        credentials.revoke(session, person.user, secret_hash)
    return redirect(request, "/account")


@router.post("/sign-out")
def sign_out(request: Request, site: ThisSite, person: Person) -> Response:
    with site.database.write() as session:
        credentials.revoke(session, person.user, person.credential.secret_hash)
    response = redirect(request, "/sign-in")
    response.delete_cookie(site.cookie, path=site.prefix or "/")
    return response
