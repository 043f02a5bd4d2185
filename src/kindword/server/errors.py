"""Errors in OpenAI's shape, on every endpoint. None repeats what was sent."""

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from kindword.conversation import TooLongError
from kindword.errors import InputError

RETRY_AFTER_SECONDS = 2
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error", 500: "server_error"}


class BusyError(Exception):
    """The queue is full."""


class Problem(BaseModel):
    message: str
    type: str
    param: str | None = None
    code: str | None = None


class ErrorBody(BaseModel):
    error: Problem


def error_response(status: int, message: str, param: str | None = None) -> JSONResponse:
    problem = Problem(message=message, type=_TYPES.get(status, "invalid_request_error"), param=param)
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(RETRY_AFTER_SECONDS)}}.get(status)
    return JSONResponse(ErrorBody(error=problem).model_dump(), status, headers)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> JSONResponse:
        return error_response(413 if isinstance(error, TooLongError) else 400, str(error))

    @app.exception_handler(BusyError)
    async def busy(_: Request, error: BusyError) -> JSONResponse:
        return error_response(429, "kindword is busy. Please try again in a moment.")

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        param = ".".join(map(str, first["loc"][1:])) if first["type"] != "json_invalid" else ""
        return error_response(400, f"{param or 'The body must be a JSON object'}: {first['msg']}.", param or None)

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> JSONResponse:
        response = error_response(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
