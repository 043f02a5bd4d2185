"""Clocks for the benchmarks, and the processes that they time."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import httpx
import psutil

KINDWORD = [sys.executable, "-m", "kindword"]


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


@contextmanager
def watched(child: psutil.Process) -> Iterator[list[float]]:
    """Gives a growing list of the process's memory, in MB."""
    samples, done = [0.0], threading.Event()

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            while not done.wait(0.02):
                samples.append(child.memory_info().rss / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()


def process(*arguments: object) -> tuple[float, float]:
    """A command's seconds and its peak memory in MB."""
    started = time.perf_counter()
    child = psutil.Popen(
        [*KINDWORD, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    with watched(child) as memory:
        errors = child.communicate()[1]
    if child.returncode:
        raise RuntimeError(errors)
    return time.perf_counter() - started, max(memory)


@contextmanager
def serving() -> Iterator[tuple[httpx.Client, psutil.Process]]:
    """A server on loopback, and a client for it."""
    server = psutil.Popen([*KINDWORD, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        yield httpx.Client(base_url=server.stdout.readline().split()[-1], timeout=300, trust_env=False), server
    finally:
        server.terminate()
