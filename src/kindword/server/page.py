"""The endpoints that only the page needs."""

import asyncio
import base64
import io
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool

from kindword.quotes.methods import NGRAM_METHODS, Method
from kindword.quotes.screen import is_religious
from kindword.quotes.search import Match, QuoteSearch
from kindword.quotes.shelves import default_index
from kindword.results import Helpline, Reply
from kindword.safety.wording import NOTICE, NOTICE_EVERY_SECONDS
from kindword.server.desk import Desk
from kindword.server.errors import BusyError
from kindword.server.native import Row
from kindword.settings import Columns, DateOrder
from kindword.triage.files import inbox_bytes, parse_inbox
from kindword.triage.sorting import ADDED, sort_inbox

COMPARED_METHODS = (*NGRAM_METHODS, Method.BM25, Method.SEMANTIC)
PREVIEW_ROWS = 100


@dataclass(frozen=True)
class HelpPanel:
    notice: str
    notice_every_seconds: int
    country: str | None
    countries: list[str]
    help: list[Helpline]


@dataclass(frozen=True)
class Exploration:
    replies: list[Reply]
    quotes: dict[Method, list[Match]]


@dataclass(frozen=True)
class SortedInbox:
    rows: int
    notes: list[str]
    preview: list[dict[str, Any]]
    file: str  # base64, in the format that came


def page_routes(desk: Desk) -> APIRouter:
    router = APIRouter()
    rules = desk.responder.quote_rules
    search = QuoteSearch(default_index()) if rules.source else None
    sorting = asyncio.Lock()

    @router.get("/help")
    async def help_panel(country: str | None = None) -> HelpPanel:
        """Where to find a person. It needs no API key."""
        lines = desk.responder.helplines.in_country(country)
        found = lines.for_topics(["suicide", "abuse"], urgent=True)
        return HelpPanel(NOTICE, NOTICE_EVERY_SECONDS, lines.country, lines.countries, found)

    def compare(text: str) -> dict[Method, list[Match]]:
        def best(search: QuoteSearch, method: Method) -> list[Match]:
            matches = search.search(text, method, 10)
            return [one for one in matches if rules.allow(f"{one.text} {one.author}", is_religious(one.text))][:1]

        return {method: best(search, method) for method in COMPARED_METHODS} if search else {}

    @router.post("/v1/explore")
    async def explore(row: Row) -> Exploration:
        """One message in all six emotions, and each quote method's best match among the reviewed quotes."""
        job = await desk.read(row.model_dump(), country=row.country)
        replies = await desk.answer(job.in_every_emotion())
        return Exploration(replies, {} if job.verdict.help else await run_in_threadpool(compare, row.text))

    def triage_file(content: bytes, name: str, columns: Columns) -> SortedInbox:
        result = sort_inbox(parse_inbox(io.BytesIO(content), name, columns), columns, desk.responder)
        preview = [
            dict(zip(ADDED, row[-len(ADDED) :], strict=True)) | {"message": text[:300]}
            for row, text in zip(result.inbox.rows[:PREVIEW_ROWS], result.texts, strict=False)
        ]
        file = inbox_bytes(result.inbox, PurePath(name).suffix.lower())
        return SortedInbox(len(result.levels), result.notes, preview, base64.b64encode(file).decode())

    @router.post("/v1/triage")
    async def triage(
        request: Request, name: str = "inbox.csv", text: str = "", sender: str = "", time: str = "",
        dates: DateOrder | None = None,
    ) -> SortedInbox:  # fmt: skip
        """The body is a CSV or xlsx file, and stays in memory. `name` tells its format."""
        content = await request.body()
        if sorting.locked():
            raise BusyError
        async with sorting:
            columns = Columns(text or None, sender or None, time or None, dates=dates)
            return await run_in_threadpool(triage_file, content, name, columns)

    return router
