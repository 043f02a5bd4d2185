"""The only module that imports onnxruntime, so that its telemetry is always off first."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from kindword.cores import inference_threads
from kindword.errors import SetupError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Session = Any  # onnxruntime ships no types


def open_session(file: Path, threads: int | None = None, careful: bool = False) -> Session:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or inference_threads()
    options.log_severity_level = 4
    # Several sessions take turns on the same cores; an idle one must not spin on them.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.x64quantprecision", str(int(careful)))
    try:
        return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors share no base class
        raise SetupError(f"The model file {file} is damaged or missing: delete or reinstall its folder.") from error


def overflows(probe: Path) -> bool:
    """On x64 without VNNI the fastest 8-bit product can, and a session must be `careful`, which is a third slower."""
    session = open_session(probe, threads=1)
    ones = np.ones(session.get_inputs()[0].shape, np.float32)
    return not np.allclose(session.run(None, {"x": ones})[0], ones.shape[1], atol=0.5)
