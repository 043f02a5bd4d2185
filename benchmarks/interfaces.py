"""Each feature through each interface, on small and large real text from test splits.

A row gives seconds for the first small call with all its loading, a later small call and a large call, and then
peak megabytes. On the command line every call is a new process, so each includes loading.
"""

import json
import multiprocessing
import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache, partial
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil

import kindword
from benchmarks.timing import process, seconds, serving, watched
from kindword.corpus import read_corpus
from kindword.quotes.collection import read_collection
from kindword.run_settings import Fields, Sources, Training
from kindword.tables import csv_text
from recipes import public

SMALL_CALLS = 10
CLIENTS = 12
Call = Callable[[Any], object]


def show(feature: str, interface: str, times: Sequence[float | None], memory: float) -> None:
    cells = ("" if took is None else f"{took:.3f}" if took < 1 else f"{took:.1f}" for took in times)
    print(f"| {feature} | {interface} | {' | '.join(cells)} | {memory:,.0f} |", flush=True)


def cold_warm_large(start: Callable[[], Call], inputs: Sequence[Any]) -> list[float | None]:
    """The last input is the large one."""
    started = time.perf_counter()
    (call := start())(inputs[0])
    cold, warm = time.perf_counter() - started, [seconds(call, one) for one in inputs[1:-1]]
    return [cold, median(warm) if warm else None, seconds(call, inputs[-1])]


def in_a_new_process(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        watched(psutil.Process(pool.submit(os.getpid).result())) as memory,
    ):
        return pool.submit(work, *arguments).result(), max(memory)


def in_python(feature: str, start: Callable[[], Call], inputs: Sequence[Any]) -> None:
    show(feature, "Python", *in_a_new_process(cold_warm_large, start, inputs))


def on_the_command_line(feature: str, small: Sequence[object], large: Sequence[object]) -> None:
    (cold, _), (took, memory) = process(*small), process(*large)
    show(feature, "CLI", [cold, None, took], memory)


def over_http(feature: str, send: Callable[[httpx.Client, Any], object], inputs: Sequence[Any]) -> None:
    started = time.perf_counter()
    with serving() as (http, server), watched(server) as memory:
        http.event_hooks["response"] = [httpx.Response.raise_for_status]
        start_up = time.perf_counter() - started
        cold, *rest = cold_warm_large(lambda: partial(send, http), inputs)
    show(feature, "HTTP", [start_up + cold, *rest], max(memory))


def method(name: str) -> Call:
    return getattr(kindword.Responder(), name)


def written(file: Path, text: str) -> Path:
    file.write_text(text, encoding="utf-8")
    return file


def as_rows(folder: Path, texts: Sequence[str]) -> Path:
    return written(folder / f"{len(texts)}.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in texts))


def calm_texts(count: int) -> list[str]:
    """A referral would be far quicker than a reply."""
    responder = kindword.Responder()
    return list(islice((text for text in public.openings("test") if not responder.assess(text).help), count))


def one_message(name: str, folder: Path, texts: list[str]) -> None:
    in_python(name, partial(method, name), texts)
    on_the_command_line(name, [name, texts[0]], [name, "--input", as_rows(folder, texts[-1:])])
    over_http(name, lambda http, text: http.post(f"/v1/{name}", json={"text": text}), texts)


def start(folder: Path) -> None:
    for name, arguments in {"--help": ["--help"], "setup, once downloaded": ["setup", folder]}.items():
        took, memory = process(*arguments)
        show(name, "CLI", [took, None, None], memory)


def assess(folder: Path) -> None:
    """Large is 100,000 characters."""
    openings = public.openings("test")
    one_message("assess", folder, [*openings[:SMALL_CALLS], " ".join(openings[SMALL_CALLS:])[:100_000]])


def reply(folder: Path) -> None:
    """Large is an entry of 3,000 characters."""
    texts, responder = calm_texts(400), kindword.Responder()
    entries = (" ".join(texts[at:])[:3000] for at in range(SMALL_CALLS, len(texts), 20))
    one_message("reply", folder, [*texts[:SMALL_CALLS], next(one for one in entries if not responder.assess(one).help)])


def many(folder: Path) -> None:
    """4 messages, and 48."""
    texts = calm_texts(56)
    batches = [texts[:4], texts[4:8], texts[8:]]

    def send(http: httpx.Client, batch: list[str]) -> None:
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(lambda text: http.post("/v1/reply", json={"text": text}), batch))

    in_python("many replies", partial(method, "reply_many"), batches)
    on_the_command_line("many replies", *(["reply", "--input", as_rows(folder, batch)] for batch in batches[::2]))
    over_http("many replies", send, batches)


def searcher() -> Call:
    from kindword.quotes.index import QuoteIndex
    from kindword.quotes.search import QuoteSearch

    search_of = cache(lambda index: QuoteSearch(QuoteIndex(index)))
    return lambda asked: search_of(asked[0]).search(asked[1])


def quotes(folder: Path) -> None:
    """1,000 quotes, and 50,000. Searches are `semantic`, and only an index's first one builds its vectors."""
    rows = [(one.text, one.author) for one in islice(read_collection(public.QUOTES), 50_000)]
    files = [
        written(folder / f"{size}.csv", csv_text([("quote", "author"), *rows[:size]])) for size in (1000, len(rows))
    ]
    small, large = indexes = [file.with_suffix("") for file in files]
    texts = calm_texts(SMALL_CALLS)
    on_the_command_line("quotes index", *(["quotes", "index", file, "--out", file.with_suffix("")] for file in files))
    for feature in ("quotes search, first", "quotes search"):
        on_the_command_line(feature, *(["quotes", "search", texts[0], "--index", index] for index in indexes))
    in_python("quotes search", searcher, [*((small, text) for text in texts), (large, texts[0])])


def triage(folder: Path) -> None:
    """50 rows, and 2,000."""
    texts = public.openings("test")
    batches = [texts[:50], texts[50:100], texts[100:2100]]
    files = [written(folder / f"{at}.csv", csv_text([["message"], *zip(batch)])) for at, batch in enumerate(batches)]
    on_the_command_line("triage", *(["triage", file, "-o", folder / "sorted.csv"] for file in files[::2]))
    over_http("triage", lambda http, file: http.post("/v1/triage", content=file.read_bytes()), files)


def stage_seconds(corpus: Path) -> dict[str, float]:
    from kindword.training.pipeline import train
    from kindword.training.stages import Stages

    started, settings = time.perf_counter(), Training(steps=20, graph_epochs=1)
    stages = Stages(Sources((corpus,), conceptnet=public.CONCEPTNET), corpus.with_suffix(".stages"))
    return {
        "reading": time.perf_counter() - started,
        "labelling": seconds(lambda: stages.pairs),
        "the graph and a TransE epoch": seconds(stages.knowledge, settings),
        "20 steps and export": seconds(train, stages, settings, corpus.with_suffix("")),
    }


def train(folder: Path) -> None:
    """500 pairs, and 5,000. The stages are timed with ConceptNet, and the whole command with the shipped concepts."""
    pairs = read_corpus([public.DATA / "dialogue/empathetic_dialogues"], Fields(), "test")
    rows = [("message", "response"), *((pair.message, pair.response) for pair in pairs)]
    files = [written(folder / f"{size}.csv", csv_text(rows[: size + 1])) for size in (500, 5000)]
    (small, _), (large, memory) = (in_a_new_process(stage_seconds, file) for file in files)
    for stage in small:
        show(f"train: {stage}", "Python", [small[stage], None, large[stage]], memory)
    on_the_command_line("train", *(["train", file, "--steps", 20, "--out", file.with_suffix(".run")] for file in files))


def in_scratch(feature: Callable[[Path], None]) -> None:
    with TemporaryDirectory() as folder:
        feature(Path(folder))


FEATURES = {one.__name__: partial(in_scratch, one) for one in (start, assess, reply, many, quotes, triage, train)}
