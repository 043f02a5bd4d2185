"""Listening for requests."""

import os
import socket

import uvicorn

from kindword.errors import InputError
from kindword.responder import Responder
from kindword.server.app import create_app
from kindword.settings import Serving


def run(responder: Responder, serving: Serving) -> None:
    app = create_app(responder, serving)
    is_v6 = ":" in serving.host
    try:
        listener = socket.create_server(
            (serving.host, serving.port), family=socket.AF_INET6 if is_v6 else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(f"Cannot listen on {serving.host}, port {serving.port}: {cause}.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = f"[{serving.host}]" if is_v6 else serving.host
    print(f"kindword is at http://{host}:{listener.getsockname()[1]}", flush=True)
    # No access log: an address can hold text, and who wrote at what hour is private too.
    uvicorn.Server(uvicorn.Config(app, log_level="error", access_log=False, server_header=False)).run([listener])
