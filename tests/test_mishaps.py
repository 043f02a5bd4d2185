"""Kills, full disks and cut files, on the real commands. Training's kill is in cli/test_research.py."""

import shutil
import subprocess
import sys
import time

import pytest

from kindword.tables import csv_text

needs_prlimit = pytest.mark.skipif(not shutil.which("prlimit"), reason="needs prlimit")
FULL_DISK = ["prlimit", "--fsize=100000"]  # any write past this size fails


def kill_once(condition, *arguments):
    with subprocess.Popen([sys.executable, "-m", "kindword", *map(str, arguments)]) as process:
        while not condition() and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    assert process.returncode


def test_a_killed_setup_is_finished_and_its_copy_works_with_no_network(kindword, tmp_path):
    home, copy = tmp_path / "home", tmp_path / "copy"
    kill_once(lambda: any(home.glob("decoder*/decoder.weights")), "setup", home)
    assert str(home) in kindword("setup", home).stdout
    home.rename(copy)
    files = {file: file.stat().st_mtime_ns for file in copy.rglob("*")}
    offline = {"KINDWORD_HOME": str(copy), "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    assert "dog" in kindword("reply", "my dog died", "--seed", 1, **offline).stdout
    assert "—" in kindword("quotes", "search", "a true friend", **offline).stdout
    assert {file: file.stat().st_mtime_ns for file in copy.rglob("*")} == files

    for file in [*copy.glob("quote*/*.npy"), *copy.glob("quote*/*/*.npy")]:
        file.write_bytes(file.read_bytes()[:200])
    assert "dog" in kindword("reply", "my dog died", "--seed", 1, **offline).stdout
    assert "—" in kindword("quotes", "search", "a true friend", **offline).stdout
    next(copy.glob("decoder*/decoder.weights")).write_bytes(b"cut")
    assert "must download" in kindword("reply", "my dog died", **offline).stderr


@needs_prlimit
def test_setup_on_a_full_disk_says_so_and_leaves_no_part(kindword, tiny_model, tmp_path):
    result = kindword("setup", tmp_path, "--model", tiny_model, before=FULL_DISK)
    assert result.returncode == 1 and "free some space" in result.stderr
    assert not any(file.is_dir() for file in tmp_path.iterdir())


@pytest.mark.parametrize("mishap", ["kill", pytest.param("full disk", marks=needs_prlimit)])
def test_a_failed_indexing_leaves_the_old_index_whole(kindword, tmp_path, mishap):
    old, new, index = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "index"
    old.write_text(csv_text([("quote", "author"), ("A friend is an old gift.", "One")]))
    new.write_text(csv_text([("quote", "author"), *((f"A friend is new gift {at}.", "Two") for at in range(30_000))]))

    def found():
        return kindword("quotes", "search", "friend", "--index", index, "--method", "bm25", "--unscreened").stdout

    kindword("quotes", "index", old, "--out", index)
    if mishap == "kill":
        kill_once(lambda: len(list(index.glob("data-*"))) > 1, "quotes", "index", new, "--out", index)
    else:
        assert "Cannot write" in kindword("quotes", "index", new, "--out", index, before=FULL_DISK).stderr
    assert "old gift" in found()
    kindword("quotes", "index", new, "--out", index)
    assert "new gift" in found() and len(list(index.glob("data-*"))) == 1


@needs_prlimit
def test_training_on_a_full_disk_says_so_and_resumes(kindword, toy, tmp_path):
    training = ["train", toy / "chats.csv", "--conceptnet", toy / "graph.tsv", "--steps", 2, "--out", tmp_path]
    assert "free some space" in kindword(*training, before=FULL_DISK).stderr
    assert "Trained" in kindword(*training, "--resume").stdout


@needs_prlimit
def test_triage_on_a_full_disk_keeps_the_earlier_result(kindword, tmp_path):
    (inbox := tmp_path / "inbox.csv").write_text(csv_text([("message", "notes"), ("hello", "x" * 120_000)]))
    (out := tmp_path / "sorted.csv").write_text("earlier")
    assert "Cannot write" in kindword("triage", inbox, "-o", out, before=FULL_DISK).stderr
    assert out.read_text() == "earlier" and len(list(tmp_path.iterdir())) == 2
