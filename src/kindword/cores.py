"""How many threads to start. Libraries alone would count the host's cores, in a container too."""

import os
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")
# The files that hold a CPU quota and then its period, in each version of Linux's control groups.
_QUOTAS = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))
# Inference is bound by memory, so more threads than this only spin.
_MOST_INFERENCE_THREADS = 8


def usable_cores(cgroup: Path = CGROUP) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in _QUOTAS:
        if (cgroup / names[0]).exists():
            quota, period = " ".join((cgroup / name).read_text().strip() for name in names).split()
            if quota.isdigit():
                cores = min(cores, max(1, int(quota) // int(period)))
    return cores


def inference_threads() -> int:
    return min(usable_cores(), _MOST_INFERENCE_THREADS)
