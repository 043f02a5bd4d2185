"""The ASGI application."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from kindword.responder import Responder
from kindword.server.desk import Desk
from kindword.server.errors import ErrorBody, handle_errors
from kindword.server.guard import Guard
from kindword.server.metrics import Metrics
from kindword.server.native import native_routes
from kindword.server.openai import openai_routes
from kindword.server.page import page_routes
from kindword.settings import Serving

STATIC = Path(__file__).parent / "static"


def create_app(responder: Responder, serving: Serving) -> FastAPI:
    app = FastAPI(
        title="kindword",
        version=version("kindword"),
        responses={"4XX": {"model": ErrorBody}},
        docs_url=None,  # these two pages load scripts from other sites
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    metrics = Metrics()
    desk = Desk(responder, serving.queue, metrics)
    for routes in (native_routes, openai_routes, page_routes):
        app.include_router(routes(desk))
    handle_errors(app)
    app.add_middleware(Guard, api_key=serving.api_key, metrics=metrics, pointer=responder.helplines.pointer())
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/metrics", include_in_schema=False)
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    return app
