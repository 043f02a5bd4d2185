"""Where requests meet the Responder: risk at once, and generation in batches from a bounded queue."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from starlette.concurrency import run_in_threadpool

from kindword.job import Job
from kindword.responder import Responder
from kindword.results import Reply
from kindword.server.errors import BusyError
from kindword.server.metrics import Metrics

JOBS_AT_ONCE = 10


class Desk:
    def __init__(self, responder: Responder, queue: int, metrics: Metrics) -> None:
        self.responder = responder
        self._room = queue
        self._metrics = metrics
        self._waiting: list[tuple[Job, asyncio.Future[Reply]]] = []
        self._generator = ThreadPoolExecutor(1)
        self._worker: asyncio.Task[None] | None = None
        metrics.waiting.set_function(lambda: len(self._waiting))

    async def read(self, row: dict[str, Any], seed: int | None = None, country: str | None = None) -> Job:
        """The risk check has threads of its own, so it never waits behind generation."""
        job = await run_in_threadpool(lambda: self.responder.job(self.responder.message(row), seed, country))
        self._metrics.levels.labels(job.verdict.risk.level).inc()
        return job

    async def answer(self, jobs: Sequence[Job]) -> list[Reply]:
        """For one message. A referral needs no generator, so it is given even when the queue is full."""
        if jobs[0].verdict.referral:
            return self.responder.answer(jobs)
        if len(self._waiting) >= self._room:
            raise BusyError
        futures = [asyncio.get_running_loop().create_future() for _ in jobs]
        self._waiting += zip(jobs, futures, strict=True)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return list(await asyncio.gather(*futures))

    async def _work(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:JOBS_AT_ONCE], self._waiting[JOBS_AT_ONCE:]
            work = asyncio.wrap_future(self._generator.submit(self.responder.answer, [job for job, _ in batch]))
            await asyncio.wait([work])
            for at, (_, future) in enumerate(batch):
                if future.cancelled():
                    continue
                if error := work.exception():
                    future.set_exception(error)
                else:
                    future.set_result(reply := work.result()[at])
                    self._metrics.replies.inc()
                    self._metrics.fallbacks.inc(reply.fallback)
