"""Clocks for the benchmarks."""

import subprocess
import sys
import time
from collections.abc import Callable

import psutil


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def process(*arguments: str) -> tuple[float, float]:
    """A command's seconds and its peak memory in MB."""
    started, peak = time.perf_counter(), 0
    child = psutil.Popen([sys.executable, "-m", "kindword", *arguments], stdout=subprocess.DEVNULL)
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.005)
    return time.perf_counter() - started, peak / 1e6
