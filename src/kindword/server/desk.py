"""Where requests meet the Responder: risk at once, and generation in batches from a bounded queue."""

import asyncio
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from starlette.concurrency import run_in_threadpool

from kindword.job import Job
from kindword.responder import Responder
from kindword.results import Reply
from kindword.server.errors import BusyError
from kindword.server.metrics import Metrics

JOBS_AT_ONCE = 12


class Waiting(NamedTuple):
    jobs: Sequence[Job]  # of one request
    replies: asyncio.Future[list[Reply]]


class Desk:
    def __init__(self, responder: Responder, queue: int, metrics: Metrics) -> None:
        self.responder = responder
        self._room = queue
        self._metrics = metrics
        self._waiting: deque[Waiting] = deque()
        self._generator = ThreadPoolExecutor(1)
        self._worker: asyncio.Task[None] | None = None
        metrics.waiting.set_function(lambda: _count(self._waiting))

    async def read(self, row: dict[str, Any], seed: int | None = None, country: str | None = None) -> Job:
        """The risk check has threads of its own, so it never waits behind generation."""
        job = await run_in_threadpool(lambda: self.responder.job(self.responder.message(row), seed, country))
        self._metrics.levels.labels(job.verdict.risk.level).inc()
        return job

    async def answer(self, jobs: Sequence[Job]) -> list[Reply]:
        """For one message. A referral needs no generator, so it is given even when the queue is full."""
        if jobs[0].verdict.referral:
            return self.responder.answer(jobs)
        if _count(self._waiting) >= self._room:
            raise BusyError
        self._waiting.append(request := Waiting(jobs, asyncio.get_running_loop().create_future()))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await request.replies

    async def _work(self) -> None:
        while self._waiting:
            batch = self._next_batch()
            jobs = [job for request in batch for job in request.jobs]
            work = asyncio.wrap_future(self._generator.submit(self.responder.answer, jobs))
            await asyncio.wait([work])
            for at, request in enumerate(batch):
                if request.replies.cancelled():
                    continue
                if error := work.exception():
                    request.replies.set_exception(error)
                else:
                    request.replies.set_result(replies := work.result()[_count(batch[:at]) : _count(batch[: at + 1])])
                    self._metrics.replies.inc(len(replies))
                    self._metrics.fallbacks.inc(sum(reply.fallback for reply in replies))

    def _next_batch(self) -> list[Waiting]:
        """A seeded request goes alone: its neighbours would change the rounding, and at times the reply."""
        batch = [self._waiting.popleft()]
        while self._waiting and _count(batch) < JOBS_AT_ONCE:
            if any(request.jobs[0].seed is not None for request in (batch[0], self._waiting[0])):
                break
            batch.append(self._waiting.popleft())
        return batch


def _count(requests: Iterable[Waiting]) -> int:
    return sum(len(request.jobs) for request in requests)
