"""What an admin can do for anyone's account."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from halver.accounts import credentials, users
from halver.errors import ForbiddenError
from halver.store.people import User
from halver.web.pages.dependencies import Me, RowId
from halver.web.rendering import render
from halver.web.site import Site, ThisSite


async def _admin(user: Me) -> None:
    # Not leads: a link would let one into the person's other projects.
    if not user.is_admin:
        raise ForbiddenError("Only an admin can do that.")


def _account(site: ThisSite, user_id: RowId) -> User:
    with site.database.read() as session:
        return users.with_id(session, user_id)


router = APIRouter(prefix="/people", dependencies=[Depends(_admin)])

_Account = Annotated[User, Depends(_account)]


def _page(request: Request, site: Site, notice: str = "", link: str = "") -> Response:
    with site.database.read() as session:
        return render(
            request,
            "accounts/people.html",
            users=users.everyone(session),
            locked=users.locked_ids(session),
            notice=notice,
            link=link,
        )


@router.get("")
def show(request: Request, site: ThisSite) -> Response:
    return _page(request, site)


@router.post("/{user_id}/link")
def make_link(request: Request, site: ThisSite, account: _Account) -> Response:
    with site.database.write() as session:
        link = credentials.sign_in_link(session, account, site.public_url) + "/ask"
    notice = (
        f"This link signs {account.name} in once, within a day, and lets them set a new password:"
    )
    return _page(request, site, notice, link)


@router.post("/{user_id}/lock-out")
def lock_out(request: Request, site: ThisSite, account: _Account) -> Response:
    with site.database.write() as session:
        users.lock_out(session, account)
    return _page(request, site, f"{account.name}’s password, sessions and tokens no longer work.")
