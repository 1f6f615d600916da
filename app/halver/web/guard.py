"""What every request passes through: the host and origin checks, the prefix and safe headers."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from halver.store import pacing
from halver.web.site import LOOPBACK, Site

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app = app
        self._site = site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        prefix = scope["root_path"] = self._site.prefix
        if scope["path"] == prefix:
            scope["path"] += "/"
        elif not scope["path"].startswith(f"{prefix}/"):  # a proxy may strip the prefix, or not
            scope["path"] = prefix + scope["path"]
        is_static = scope["path"].startswith(f"{prefix}/static/")
        is_too_large = False

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SAFETY_HEADERS)
                if is_static:
                    headers["Cache-Control"] = "no-cache"
            await send(message)

        async def send_reworded(message: Message) -> None:
            """The body limit answers by itself, past the error handlers and in plain text."""
            nonlocal is_too_large
            if message.get("status") == 413:
                is_too_large = True
                cause = (
                    f"A request here can be at most {scope[MAX_BODY_SIZE_SCOPE_KEY] >> 20:,} MB."
                )
                await self._error(scope, cause, 413)(scope, receive, send_with_headers)
            elif not is_too_large:
                await send_with_headers(message)

        with pacing.request():  # exports and other long passes pause for it
            return await (self._refusal(scope) or self._app)(scope, receive, send_reworded)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        # Otherwise any web page could reach this server by pointing its own name at it.
        if _hostname(host) not in (self._site.hostname, *LOOPBACK):
            cause = "Halver does not answer at this address. Set HALVER_PUBLIC_URL to allow it."
            return self._error(scope, cause, 400)
        own_origins = (None, self._site.origin, f"http://{host}")
        if scope["method"] not in SAFE_METHODS and headers.get("origin") not in own_origins:
            return self._error(scope, "Halver refuses requests sent by another site.", 403)
        if "\0" in scope["path"]:
            return self._error(scope, "There is no such page.", 404)
        return None

    def _error(self, scope: Scope, message: str, status: int) -> Response:
        if self._site.is_api(scope["path"]):
            return JSONResponse({"detail": message}, status)
        return PlainTextResponse(message, status)


def _hostname(host: str) -> str | None:
    try:
        return None if "@" in host else urlsplit(f"//{host}").hostname
    except ValueError:
        return None
