import csv
import json
import shutil
import signal
import subprocess
import sys
import time

import pytest

from kindword.tables import csv_text


@pytest.fixture(scope="module")
def training(toy):
    return [
        "train",
        toy / "chats.csv",
        "--conceptnet",
        toy / "graph.tsv",
        "--steps",
        100,
        "--rate",
        2e-3,
        "--batch",
        18,
    ]


@pytest.fixture(scope="module")
def run(kindword, toy, training):
    assert kindword(*training, "--out", toy / "run").returncode == 0
    return toy / "run"


def test_a_toy_corpus_trains_through_every_stage_and_the_emotion_changes_the_reply(kindword, run):
    lines = kindword("reply", "about my dog", "--model", run, "--emotion", "all", "--json").stdout.splitlines()
    replies = {reply["emotion"]: reply["text"] for reply in map(json.loads, lines)}
    assert (replies["joy"], replies["sadness"]) == ("I am glad about the walk.", "I am sorry about the walk.")
    record = json.loads((run / "run.json").read_text())
    assert (record["format"], record["settings"]["steps"]) == (1, 100) and record["versions"]["torch"]
    assert len((run / "curves.csv").read_text().splitlines()) == 101


def test_eval_drops_seen_pairs_and_says_what_it_left_out(kindword, run, toy):
    report = json.loads(
        kindword("eval", run, "--test", toy / "test.csv", "--conceptnet", toy / "graph.tsv", "--json").stdout
    )
    assert (report["pairs"], report["dropped"], report["coverage"]) == (18, 3, 1)
    assert 1 < report["intervals"]["ppl"][0] <= report["ppl"] <= report["intervals"]["ppl"][1] < 3
    assert report["ca"] > 0.5 and "ea_judge" not in report and "--judge-data" in report["left_out"]["ea_judge"]


def test_eval_scores_another_systems_replies(kindword, toy):
    shown = kindword("eval", "--replies", toy / "test.csv", "--conceptnet", toy / "graph.tsv").stdout
    assert "CA: 1.000" in shown and "PPL: left out" in shown


def test_a_run_is_never_overwritten_or_resumed_with_other_settings(kindword, run, training):
    assert "--resume" in kindword(*training, "--out", run).stderr
    assert "different seed" in kindword(*training, "--out", run, "--resume", "--seed", 1).stderr
    assert "holds something else" in kindword(*training, "--out", run.parent).stderr


def test_a_bad_corpus_leaves_no_folder(kindword, toy, tmp_path):
    result = kindword("train", toy / "chats.csv", "--out", tmp_path / "run", "--response", "answer")
    assert result.returncode == 2 and "line 1" in result.stderr and not (tmp_path / "run").exists()


def test_a_killed_run_resumes_to_the_same_weights(kindword, run, training, tmp_path):
    process = subprocess.Popen([sys.executable, "-m", "kindword", *map(str, training), "--out", tmp_path])
    while not (tmp_path / "tokenizer.json").exists() and process.poll() is None:
        time.sleep(0.02)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert "unfinished" in kindword("reply", "hello", "--model", tmp_path).stderr
    kindword(*training, "--out", tmp_path, "--resume")
    assert (tmp_path / "network.safetensors").read_bytes() == (run / "network.safetensors").read_bytes()


def test_two_processes_on_loopback_learn_the_task_together(kindword, training, tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--rdzv-backend=c10d"]
    torchrun += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1", "--no-python"]
    assert kindword(*training, "--out", tmp_path, before=torchrun, GLOO_SOCKET_IFNAME="lo").returncode == 0
    assert json.loads((tmp_path / "run.json").read_text())["processes"] == 2
    reply = kindword("reply", "this cake", "--model", tmp_path, "--emotion", "joy", "--no-quotes").stdout
    assert reply.strip() == "I am glad about the oven."


def test_an_experiment_writes_the_papers_tables_and_reads_ratings_back(kindword, toy, tiny_model, tmp_path):
    for name in ("chats.csv", "test.csv", "graph.tsv"):
        shutil.copy(toy / name, tmp_path)
    (config := tmp_path / "experiment.toml").write_text(f"""
        out = "out"
        train = ["chats.csv"]
        test = ["test.csv"]
        conceptnet = "graph.tsv"
        defaults = {{ steps = 5, graph_epochs = 1 }}
        model = [
            {{ name = "Seq2Seq", model = "seq2seq" }},
            {{ name = "CTRL", model = "ctrl", base = "{tiny_model.parent / "base"}" }},
            {{ name = "CARE" }},
            {{ name = "-CATD", without = ["catd"] }},
        ]
        sweep = [{{ setting = "gamma", values = [0, 1] }}, {{ setting = "concepts", values = [4] }}]
    """)
    assert kindword("experiment", config).returncode == 0
    tables, ratings = tmp_path / "out/tables", tmp_path / "out/ratings"

    def rows(file):
        return list(csv.reader(file.read_text("utf-8-sig").splitlines()))

    expected = {f"table{number}.{suffix}" for number in (2, 3, 4, 6, 7) for suffix in ("md", "csv", "tex")}
    assert expected | {"figure3.png"} <= {file.name for file in tables.iterdir()}
    assert [row[0] for row in rows(tables / "table4.csv")[1:]] == ["Seq2Seq", "CTRL", "CARE"]
    care, without_catd = rows(tables / "table6.csv")[1:]
    assert care[1] == without_catd[1] and len(list((tmp_path / "out/runs").iterdir())) == 4

    header, *body = rows(ratings / "sheet.csv")
    for rater in "ab":
        (ratings / f"rated-{rater}.csv").write_text(csv_text([header, *([*row[:4], 2, 0] for row in body)]), "utf-8")
    assert "Step" not in kindword("experiment", config).stderr
    assert rows(tables / "table5.csv")[1][-1] == "2.00 / 0.00"

    config.write_text(config.read_text().replace("steps", "stpes"))
    assert "no setting 'stpes'" in kindword("experiment", config).stderr
