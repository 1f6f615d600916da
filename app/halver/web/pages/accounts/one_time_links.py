"""Lets the browser that used up a link, and no other, have the session that the link started.

A second click makes a browser drop the reply to the first, cookie and all. So the browser is given
a random key beforehand, and the session's secret is made from that key and the link.
"""

import re
import secrets

from fastapi import Request, Response

from halver.accounts import credentials
from halver.web.site import Site

_KEY = re.compile("[0-9a-f]{64}")


def key_of(request: Request, site: Site) -> str | None:
    key = request.cookies.get(f"{site.cookie}_key", "")
    return key if _KEY.fullmatch(key) else None


def with_key(request: Request, site: Site, response: Response) -> Response:
    if key_of(request, site) is None:
        site.set_cookie(response, f"{site.cookie}_key", secrets.token_hex(32))
    return response


def session_secret(request: Request, site: Site, link: str) -> str:
    return credentials.digest(f"{key_of(request, site) or secrets.token_hex(32)} {link}")
