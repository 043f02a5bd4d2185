"""Chat completions as OpenAI's API defines them. A stream starts only when the whole text is screened."""

import json
import re
import time
import uuid
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from fastapi.responses import JSONResponse, Response, StreamingResponse
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from kindword.errors import InputError
from kindword.inference.tokens import PlainTokenizer
from kindword.reading.windows import sentences
from kindword.results import Reply
from kindword.server.desk import Desk
from kindword.server.native import Country

MODEL = {"id": "kindword", "object": "model", "created": 0, "owned_by": "kindword"}
TokenLimit = Annotated[int | None, Field(ge=1)]


class Part(BaseModel):
    type: str
    text: str | None = None


class ChatMessage(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[Part] | None = None

    def as_turn(self) -> dict[str, str]:
        parts = [self.content] if isinstance(self.content, str) else [part.text for part in self.content or ()]
        return {"role": self.role, "content": "\n".join(filter(None, parts))}


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ChatRequest(BaseModel):
    """Other fields are accepted and ignored, as are system, developer and tool messages."""

    messages: list[ChatMessage]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    seed: int | None = None
    n: Annotated[int | None, Field(ge=1, le=8)] = None
    stop: str | Annotated[list[str], Field(max_length=4)] | None = None
    max_tokens: TokenLimit = None
    max_completion_tokens: TokenLimit = None
    emotion: str | None = None
    country: Country = None

    def as_row(self) -> dict[str, Any]:
        turns = [message.as_turn() for message in self.messages if message.role in ("user", "assistant")]
        last = max((at for at, turn in enumerate(turns) if turn["role"] == "user"), default=None)
        if last is None:
            raise InputError("messages must hold a user message.")
        return {"text": turns[last]["content"], "history": turns[:last], "emotion": self.emotion}


def within(limit: int | None, reply: Reply, tokenizer: PlainTokenizer) -> str:
    """The quote goes first, then whole sentences."""
    if limit is None:
        return str(reply)
    parts = sentences(reply.text)
    shorter = [str(reply), *(" ".join(parts[:count]) for count in range(len(parts), 0, -1))]
    fitting = (text for text in shorter if len(tokenizer.encode(text)) <= limit)
    return next(fitting, tokenizer.decode(tokenizer.encode(reply.text)[:limit]))


def shortened(reply: Reply, request: ChatRequest, tokenizer: PlainTokenizer) -> tuple[str, str]:
    """The text, and the reason that it ends. A referral is never cut."""
    if reply.emotion is None:
        return str(reply), "stop"
    text = within(request.max_completion_tokens or request.max_tokens, reply, tokenizer)
    stops = [request.stop] if isinstance(request.stop, str) else request.stop or []
    if ends := [text.index(stop) for stop in stops if stop and stop in text]:
        return text[: min(ends)], "stop"
    return text, "stop" if text == str(reply) else "length"


def events(completion: dict[str, Any], with_usage: bool) -> Iterator[str]:
    common = {key: completion[key] for key in ("id", "created", "model")} | {"object": "chat.completion.chunk"}
    common |= {"usage": None} if with_usage else {}

    def chunk(index: int, delta: dict[str, str], finish: str | None = None) -> dict[str, Any]:
        return common | {"choices": [{"index": index, "delta": delta, "logprobs": None, "finish_reason": finish}]}

    chunks = []
    for index, choice in enumerate(completion["choices"]):
        chunks.append(chunk(index, {"role": "assistant", "content": ""}))
        chunks += [chunk(index, {"content": word}) for word in re.findall(r"\s*\S+|\s+", choice["message"]["content"])]
        chunks.append(chunk(index, {}, choice["finish_reason"]) | {"kindword": choice["kindword"]})
    if with_usage:
        chunks.append(common | {"choices": [], "usage": completion["usage"]})
    yield "".join(f"data: {json.dumps(one)}\n\n" for one in chunks) + "data: [DONE]\n\n"


def openai_routes(desk: Desk) -> APIRouter:
    router = APIRouter()
    tokenizer = desk.responder.voice.writer.generator.tokenizer

    @router.get("/v1/models")
    async def models() -> dict[str, Any]:
        return {"object": "list", "data": [MODEL]}

    @router.get("/v1/models/kindword")
    async def model() -> dict[str, Any]:
        return MODEL

    @router.post("/v1/chat/completions", responses={200: {"content": {"text/event-stream": {}}}})
    async def completions(request: ChatRequest) -> Response:
        """The referral or the quote is in the message's text; the structured reply is in `kindword`."""
        job = await desk.read(request.as_row(), request.seed, request.country)
        seeds = [None if job.seed is None else job.seed + index for index in range(request.n or 1)]
        replies = await desk.answer([replace(job, seed=seed) for seed in seeds])
        texts, reasons = zip(*(shortened(one, request, tokenizer) for one in replies), strict=True)
        asked = "\n".join([*(turn.text for turn in job.message.history), job.message.text])
        read, wrote = (
            len(await run_in_threadpool(tokenizer.encode, asked)),
            sum(len(tokenizer.encode(t)) for t in texts),
        )
        choices = [
            {
                "index": index,
                "message": {"role": "assistant", "content": text, "refusal": None},
                "logprobs": None,
                "finish_reason": reason,
                "kindword": reply.to_dict(),
            }
            for index, (reply, text, reason) in enumerate(zip(replies, texts, reasons, strict=True))
        ]
        completion = {
            "id": f"chatcmpl-{uuid.uuid4().hex}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": MODEL["id"],
            "choices": choices,
            "usage": {"prompt_tokens": read, "completion_tokens": wrote, "total_tokens": read + wrote},
            "kindword": replies[0].to_dict(),
        }
        if not request.stream:
            return JSONResponse(completion)
        with_usage = bool(request.stream_options and request.stream_options.include_usage)
        return StreamingResponse(events(completion, with_usage), media_type="text/event-stream")

    return router
