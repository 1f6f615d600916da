"""Tells exports and other long passes that a request is under way."""

from starlette.types import ASGIApp, Receive, Scope, Send

from halver.store import pacing


class Pacing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with pacing.request():
            await self._app(scope, receive, send)
