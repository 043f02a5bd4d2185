import os
import subprocess
import sys

import pytest
from hypothesis import settings

os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", LC_ALL="C.UTF-8")
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    os.environ["KINDWORD_HOME"] = str(folder)
    return folder


@pytest.fixture(scope="session")
def responder():
    from kindword import Responder

    return Responder("GB")


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    from tests.toy import train_tiny_model

    return train_tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    from tests.toy import write_corpus

    write_corpus(folder := tmp_path_factory.mktemp("toy"))
    return folder


@pytest.fixture(scope="session")
def kindword():
    """Runs the real command."""

    def run(*arguments, stdin=None, before=(), **environment):
        command = [*before, sys.executable, "-m", "kindword", *map(str, arguments)]
        result = subprocess.run(command, input=stdin, capture_output=True, text=True, env=os.environ | environment)
        assert "Traceback" not in result.stderr
        return result

    return run
