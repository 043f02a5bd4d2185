"""What every request passes first: Host, Origin, the API key and the body's size."""

import hmac
import logging
import time
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kindword.server.errors import error_response
from kindword.server.metrics import Metrics
from kindword.settings import is_loopback

MOST_BYTES = 2 << 20
MOST_INBOX_BYTES = 20 << 20
SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

log = logging.getLogger(__name__)


class Guard:
    def __init__(self, app: ASGIApp, api_key: str | None, metrics: Metrics, pointer: str) -> None:
        """`pointer` says where help is, for any message that goes unread."""
        self._app, self._api_key, self._metrics, self._pointer = app, api_key, metrics, pointer

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status, size = time.monotonic(), 0, 0
        limit = MOST_INBOX_BYTES if scope["path"] == "/v1/triage" else MOST_BYTES

        async def limited() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:
                raise HTTPException(413, f"The request is larger than {limit >> 20} MB. {self._pointer}")
            return message

        async def secured(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(SECURITY_HEADERS)
            await send(message)

        try:
            await (self._refusal(scope) or self._app)(scope, limited, secured)
        except Exception as error:  # neither its text nor its traceback is logged: they may hold a message
            log.error("A request failed with %s.", type(error).__name__)
            if not status:
                await error_response(500, f"Something went wrong. {self._pointer}")(scope, receive, secured)
        route = getattr(scope.get("route"), "path", "") or "other"
        self._metrics.requests.labels(route, status).inc()
        self._metrics.seconds.labels(route).observe(time.monotonic() - started)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # With no key, another site could reach us by pointing its own name at this machine.
        if not self._api_key and not is_loopback(_hostname(host)):
            return error_response(403, "With no API key, the Host header must be localhost or a loopback address.")
        if origin is not None and origin.lower().partition("://")[2] != host:
            return error_response(403, "Requests from another origin are refused.")
        if self._api_key and scope["path"].startswith(("/v1/", "/metrics")):
            scheme, _, key = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(key.encode(), self._api_key.encode()):
                return error_response(401, "Send the API key as `Authorization: Bearer KEY`.")
        return None


def _hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
