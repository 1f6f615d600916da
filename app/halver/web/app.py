"""Puts the web application together."""

import importlib
import mimetypes
import pkgutil
from collections.abc import Iterator
from importlib.metadata import version
from types import ModuleType

from fastapi import APIRouter, Depends, FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from halver.resources import STATIC
from halver.web import api, errors, pages
from halver.web.api.dependencies import require_token
from halver.web.guard import Guard
from halver.web.pages.dependencies import signed_in
from halver.web.site import Site
from halver.workspace import Workspace

_LARGEST_BODY = 1 << 20  # uploads and `predict` raise it for their own routes
# Windows' registry often says otherwise, and with `nosniff` a browser then refuses the file.
_STATIC_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


def create_app(workspace: Workspace, public_url: str) -> FastAPI:
    app = FastAPI(
        title="Halver",
        version=version("halver"),
        description="Make a token on your account page, or with `halver user token NAME`.",
        openapi_tags=[{"name": name} for name in ("Importing", "Projects", "Questions")],  # first
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.site = site = Site(workspace, public_url)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=_LARGEST_BODY)
    app.add_middleware(Guard, site=site)
    errors.install(app)
    for ending, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, ending)
    app.mount("/static", StaticFiles(directory=STATIC))

    app.get("/healthz", tags=["Health"])(health)
    for router in _routers(api, "router"):
        app.include_router(router, prefix="/api/v1", dependencies=[Depends(require_token)])
    for router in _routers(pages, "router"):
        app.include_router(router, include_in_schema=False, dependencies=[Depends(signed_in)])
    for router in _routers(pages, "public_router"):
        app.include_router(router, include_in_schema=False)
    return app


async def health() -> dict[str, str]:
    """Needs no token."""
    return {"status": "ok"}


def _routers(package: ModuleType, name: str) -> Iterator[APIRouter]:
    """Routes are found by module, and need a sign-in unless they are on a `public_router`."""
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        module = importlib.import_module(found.name)
        if hasattr(module, name):
            yield getattr(module, name)
