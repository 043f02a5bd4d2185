"""Running an encoder that `encoder_graph` wrote."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from kindword.arrays import Floats
from kindword.cores import inference_threads
from kindword.inference.session import open_session


class Encoder:
    def __init__(self, file: Path) -> None:
        self._session = open_session(file, threads=1)
        self._pool = ThreadPoolExecutor(inference_threads())

    def run(self, rows: Sequence[Sequence[int]]) -> list[Floats]:
        """Each row runs alone on one core: nothing is padded, and no result depends on its batch."""
        return [self._run_one(rows[0])] if len(rows) == 1 else list(self._pool.map(self._run_one, rows))

    def _run_one(self, ids: Sequence[int]) -> Floats:
        output: Floats = self._session.run(None, {"ids": np.array([ids], np.int64)})[0][0]
        return output
