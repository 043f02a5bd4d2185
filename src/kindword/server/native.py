"""kindword's own endpoints."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from kindword.labels import EMOTIONS
from kindword.results import Assessment, Reply
from kindword.server.desk import Desk

Country = Annotated[str | None, Field(description="Two letters, for helplines. Default: the server's.")]


class HistoryTurn(BaseModel):
    role: Literal["user", "assistant"]
    content: str


class Row(BaseModel):
    text: str
    history: list[HistoryTurn] | None = None
    country: Country = None


class ReplyRow(Row):
    emotion: Annotated[str | None, Field(description=f"auto, {', '.join(EMOTIONS)}")] = None
    seed: int | None = None
    quotes: bool = True


def native_routes(desk: Desk) -> APIRouter:
    router = APIRouter()

    @router.post("/v1/reply")
    async def reply(row: ReplyRow) -> Reply:
        """Answer a message, or say where to find a human."""
        (answer,) = await desk.answer([await desk.read(row.model_dump(), row.seed, row.country)])
        return answer if row.quotes else replace(answer, quote=None)

    @router.post("/v1/assess")
    async def assess(row: Row) -> Assessment:
        """Read a message's mood and risk."""
        return (await desk.read(row.model_dump(), country=row.country)).verdict.assessment

    return router
