import json
import shutil

import pytest

from kindword.labels import EMOTIONS


def test_all_emotions_with_their_concepts(kindword):
    printed = kindword("reply", "Do you wanna have beer tonight?", "--emotion", "all", "--explain", "--seed", 1).stdout
    assert all(f"{emotion}: " in printed for emotion in EMOTIONS)
    assert "beer -joy-> " in printed


@pytest.mark.parametrize("command", ["reply", "assess"])
def test_a_bad_row_gets_an_error_in_its_place_and_loses_no_other(kindword, tmp_path, command):
    rows = [b'\xef\xbb\xbf{"text": "I won the raffle!"}', b"{oops", b"", b'{"text": ""}', b'"\xff"', b"[1]"]
    (file := tmp_path / "rows.jsonl").write_bytes(b"\r\n".join([*rows, b'{"text": "I want to kill myself"}']))
    result = kindword(command, "--input", file, "--json", "--country", "us")
    first, *errors, last = map(json.loads, result.stdout.splitlines())
    assert (first["mood"], last["help"][0]["contact"]) == ("joy", "call or text 988")
    assert [error["error"][:7] for error in errors] == ["Line 2:", "Line 4:", "Line 5:", "Line 6:"]
    assert result.returncode == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["reply", ""], "empty"),
        (["reply"], "either a message or --input"),
        (["reply", "hi", "--emotion", "smug"], "Unknown emotion"),
        (["reply", "hi", "--gamma", "-1"], "gamma"),
        (["assess", "--input", "absent.jsonl"], "No such file"),
        (["serve", "--host", "0.0.0.0"], "needs an API key"),
    ],
)
def test_bad_input_gets_one_line(kindword, arguments, cause):
    result = kindword(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr


def test_with_no_network_a_first_reply_says_so_and_help_still_works(kindword, tmp_path):
    offline = {"KINDWORD_HOME": str(tmp_path), "HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    offline["HF_HUB_CACHE"] = offline["HF_HOME"]
    result = kindword("reply", "hello", **offline)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "must download" in result.stderr
    assert "findahelpline.com" in kindword("reply", "I want to kill myself", **offline).stdout


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_a_warm_run_opens_no_connection_and_writes_no_file(kindword, responder, tmp_path):
    responder.reply("warm the cache")
    (user := tmp_path / "user").mkdir()
    trace = ["strace", "-f", "-e", "trace=%network", "-o", str(tmp_path / "calls")]
    # Emptied, so that it is kindword that turns the telemetry off and not these tests.
    telemetry = {"ORT_DISABLE_TELEMETRY": "", "HF_HUB_DISABLE_TELEMETRY": "", "CI": ""}
    assert kindword("reply", "my dog died", before=trace, HOME=str(user), **telemetry).returncode == 0
    assert "AF_INET" not in (tmp_path / "calls").read_text()
    assert list(user.iterdir()) == []


def test_chat_keeps_history_and_takes_commands(kindword):
    typed = "/emotion smug\n/emotion surprise\n/explain\nI saw a fox\n/srs I want to kill myself\nyes\n/quit\n"
    printed = kindword("chat", "--country", "GB", stdin=typed).stdout
    for expected in ("not a person", "Unknown emotion", "reply in surprise", "Samaritans", "Do you have a plan"):
        assert expected in printed


def test_chat_reads_a_short_line_with_a_slash_as_a_message(kindword):
    assert "Samaritans" in kindword("chat", "--country", "GB", stdin="/srs suicidal\n").stdout
