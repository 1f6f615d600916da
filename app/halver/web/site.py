"""The installation, and the address at which it is served."""

import asyncio
import hashlib
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response

from halver.workspace import Workspace

LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Site:
    def __init__(self, workspace: Workspace, public_url: str) -> None:
        self.workspace = workspace
        self.database = workspace.database
        self.public_url = public_url
        parts = urlsplit(public_url)
        self.hostname = parts.hostname
        self.is_local = parts.hostname in LOOPBACK
        self.prefix = parts.path
        self.is_secure = parts.scheme == "https"
        self.origin = f"{parts.scheme}://{parts.netloc}".removesuffix(
            ":443" if self.is_secure else ":80"
        )
        # Browsers share cookies between ports, so two installations need two names.
        self.cookie = f"halver_{hashlib.sha256(public_url.encode()).hexdigest()[:8]}"
        self.password_turn = asyncio.Lock()

    def set_cookie(
        self, response: Response, name: str, value: str, seconds: int | None = None
    ) -> None:
        response.set_cookie(
            name,
            value,
            max_age=seconds,
            path=self.prefix or "/",
            secure=self.is_secure,
            httponly=True,
            samesite="lax",
        )

    def is_api(self, path: str) -> bool:
        return path.startswith(f"{self.prefix}/api/")


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _site(request: Request) -> Site:
    return site_of(request)


ThisSite = Annotated[Site, Depends(_site)]
