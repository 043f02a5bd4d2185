import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Starts the real server on loopback, and gives a client for it and the file that it logs to."""

    @contextmanager
    def start(*options):
        log = tmp_path_factory.mktemp("server") / "log"
        command = [sys.executable, "-m", "kindword", "serve", "--port", "0", "--country", "GB", *options]
        with (
            log.open("w") as errors,
            subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as one,
        ):
            try:
                with httpx.Client(base_url=one.stdout.readline().split()[-1], timeout=60, trust_env=False) as client:
                    yield client, log
            finally:
                one.terminate()
            assert one.stdout.read() == ""

    return start


@pytest.fixture(scope="session")
def http(serving):
    with serving() as (client, log):
        yield client
    assert log.read_text() == ""  # after every kind of request, good and bad
