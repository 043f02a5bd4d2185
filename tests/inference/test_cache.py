import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kindword import SetupError
from kindword.inference.cache import prepared


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("KINDWORD_HOME", str(tmp_path))


def write(draft):
    (draft / "weights").write_text("sound")


def test_two_first_runs_build_once():
    builds = []

    def slow(draft):
        builds.append(draft)
        time.sleep(0.2)
        write(draft)

    with ThreadPoolExecutor(2) as pool:
        folders = set(pool.map(prepared, ["model"] * 2, [slow] * 2))
    assert (len(builds), [(folder / "weights").read_text() for folder in folders]) == (1, ["sound"])


def test_an_interrupted_build_leaves_nothing_half_made(tmp_path):
    def interrupted(draft):
        (draft / "stray").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepared("model", interrupted)
    assert not (tmp_path / "model").exists()
    assert not (prepared("model", write) / "stray").exists()


@pytest.mark.parametrize("damage", ["so", "round"])
def test_a_damaged_file_is_built_again(damage):
    (prepared("model", write) / "weights").write_text(damage)
    assert (prepared("model", write) / "weights").read_text() == "sound"


def test_an_emptied_manifest_vouches_for_nothing():
    folder = prepared("model", write)
    (folder / "manifest.json").write_text("{}")
    (folder / "weights").write_text("round")
    assert (prepared("model", write) / "weights").read_text() == "sound"


def test_a_full_disk_is_named():
    def full(draft):
        raise OSError(28, "No space left on device")

    with pytest.raises(SetupError, match="No space left"):
        prepared("model", full)
