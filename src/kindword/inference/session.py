"""The only module that imports onnxruntime, so that its telemetry is always off first."""

import os
from pathlib import Path
from typing import Any

from kindword.errors import SetupError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Session = Any  # onnxruntime ships no types
_CPU_LIMIT = Path("/sys/fs/cgroup/cpu.max")
# Decoding is bound by memory, so more threads than this only spin.
_MOST_THREADS = 8


def usable_cores() -> int:
    """The cores that this process may use: ONNX Runtime alone would count the host's, in a container too."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if _CPU_LIMIT.exists():
        quota, period = _CPU_LIMIT.read_text().split()
        if quota != "max":
            cores = min(cores, max(1, int(quota) // int(period)))
    return min(cores, _MOST_THREADS)


def open_session(file: Path, threads: int | None = None) -> Session:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or usable_cores()
    options.log_severity_level = 4
    # Several sessions take turns on the same cores; an idle one must not spin on them.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors share no base class
        raise SetupError(f"The model file {file} is damaged or missing: delete or reinstall its folder.") from error
