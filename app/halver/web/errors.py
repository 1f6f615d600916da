"""Answers an error in the form that the caller reads: JSON, a line for htmx, or a page."""

from urllib.parse import urlencode

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException

from halver import failures
from halver.errors import (
    ConflictError,
    ForbiddenError,
    NotFoundError,
    TooManyAttemptsError,
    UserError,
)
from halver.formats.table import storable
from halver.web.guard import SAFETY_HEADERS
from halver.web.rendering import is_htmx, redirect, render
from halver.web.site import site_of

_STATUS = {
    NotFoundError: 404,
    ForbiddenError: 403,
    ConflictError: 409,
    TooManyAttemptsError: 429,
    UserError: 422,
}


class SignedOutError(Exception):
    """A page was asked for without a valid session."""


def install(app: FastAPI) -> None:
    app.exception_handler(UserError)(_user_error)
    app.exception_handler(HTTPException)(_http_error)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(SignedOutError)(_signed_out)
    app.exception_handler(SQLAlchemyError)(_temporary_failure)
    app.exception_handler(OSError)(_temporary_failure)
    app.exception_handler(Exception)(_bug)


def _user_error(request: Request, error: Exception) -> Response:
    status = next(status for kind, status in _STATUS.items() if isinstance(error, kind))
    return _reply(request, status, str(error))


def _http_error(request: Request, error: HTTPException) -> Response:
    message = "There is no such page." if error.status_code == 404 else error.detail
    response = _reply(request, error.status_code, message)
    response.headers.update(error.headers or {})
    return response


def _invalid_request(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    if first["loc"][0] == "path" and not _is_api(request):
        return _reply(request, 404, "There is no such page.")
    field = ".".join(map(str, first["loc"][1:] or first["loc"]))
    return _reply(request, 422, f"The request is not valid at {field!r}: {first['msg']}.")


def _signed_out(request: Request, _error: Exception) -> Response:
    if is_htmx(request):
        return _reply(request, 401, "You have been signed out. Reload the page to sign in again.")
    wanted = request.scope["path"].removeprefix(site_of(request).prefix)
    if query := request.scope["query_string"].decode("latin-1"):
        wanted += f"?{query}"
    comes_back = request.method == "GET" and wanted != "/"
    return redirect(
        request, f"/sign-in?{urlencode({'next': wanted})}" if comes_back else "/sign-in"
    )


def _temporary_failure(request: Request, error: Exception) -> Response:
    # The route's pattern, since the path itself may hold a sign-in link or a document's id.
    pattern = getattr(request.scope.get("route"), "path", "a request")
    return _reply(request, 503, failures.describe(error, f"{request.method} {pattern}"))


def _bug(request: Request, error: Exception) -> Response:
    """Starlette calls this from outside the guard, and then has the error logged."""
    response = _reply(request, 500, failures.plain_cause(error))
    response.headers.update(SAFETY_HEADERS)
    return response


def _is_api(request: Request) -> bool:
    return site_of(request).is_api(request.scope["path"])


def _reply(request: Request, status: int, message: str) -> Response:
    message = storable(message)  # it may quote half an emoji, which UTF-8 cannot hold
    if _is_api(request):
        return JSONResponse({"detail": message}, status)
    if is_htmx(request):
        return PlainTextResponse(message, status)
    return render(request, "error.html", status, message=message)
