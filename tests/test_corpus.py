import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kindword import InputError
from kindword.corpus import Pair, read_corpus
from kindword.run_settings import Fields

PAIRS = [Pair("my dog, Rex, died", "I'm sorry.", "sadness"), Pair("hello", "Hi there.")]


def read(folder, name, content, least=1, **fields):
    file = folder / name
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_corpus([file], Fields(**fields), "train", least)


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'message,response,emotion\n"my dog, Rex, died",I\'m sorry.,sadness\nhello,Hi there.,\n'),
        ("a.csv", "\ufeffMy chats\r\n\r\nEmotion;Message;RESPONSE\r\n Sadness ;my dog, Rex, died;I'm sorry.\r\n;;\r\n"
                  ";hello;Hi there."),
        ("a.tsv.gz", gzip.compress(b"message\tresponse\temotion\nmy dog, Rex, died\tI'm sorry.\tsadness\n"
                                   b"hello\tHi there.")),
        ("a.jsonl", lines(*({"Message": p.message, "response": p.response, "emotion": p.emotion} for p in PAIRS))),
    ],
)  # fmt: skip
def test_pairs_are_the_same_however_they_were_saved(tmp_path, name, content):
    assert read(tmp_path, name, content) == PAIRS


def test_columns_may_have_other_names(tmp_path):
    assert read(tmp_path, "a.csv", "q,a\nhello,Hi there.", message="Q", response="A") == PAIRS[1:]


def test_a_conversation_gives_each_reply_with_the_turns_before_it(tmp_path):
    turns = [{"speaker": speaker, "text": text} for speaker, text in zip((0, 0, 1, 0, 1), "abcde", strict=True)]
    everyone = [Pair("a b", "c"), Pair("c", "d"), Pair("d", "e", None, ("a b", "c"))]
    assert read(tmp_path, "a.jsonl", lines({"turns": turns}, {"turns": []})) == everyone
    assert read(tmp_path, "a.jsonl", lines({"turns": turns, "situation": "", "emotion": "proud"})) == everyone[::2]
    assert read(tmp_path, "a.jsonl", lines({"turns": turns}), listener="0") == [everyone[1]]


def test_turns_keep_their_emotions_only_if_the_whole_file_uses_ours(tmp_path):
    def talk(label):
        return {"turns": [{"speaker": 0, "text": "a"}, {"speaker": 1, "text": "b", "emotion": label}]}

    assert [pair.emotion for pair in read(tmp_path, "a.jsonl", lines(talk("Joy"), talk("fear")))] == ["joy", "fear"]
    assert [pair.emotion for pair in read(tmp_path, "a.jsonl", lines(talk("joy"), talk("disgust")))] == [None, None]


def test_only_the_assistant_replies_in_openai_messages(tmp_path):
    said = [
        ("system", "Be kind"),
        ("user", [{"type": "text", "text": "hello"}]),
        ("assistant", "Hi there."),
        ("user", "ok"),
    ]
    row = {"messages": [{"role": role, "content": content} for role, content in said]}
    assert read(tmp_path, "a.jsonl", lines(row)) == PAIRS[1:]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "message,reply\na,b", 'a.csv, line 1: It has no column "response". Its columns are: message, reply'),
        ("a.csv", 'message,response,emotion\n"a\nb",c,joy\n\nd,e,glee', "a.csv, line 5: Unknown emotion 'glee'"),
        ("a.csv", "message,response\nwell, yes,no", "a.csv, line 2: It has 3 cells under 2 columns"),
        ("a.csv", "message,response\na,b\nc,", "a.csv has too few rows: 1 usable"),
        ("a.csv", "", "a.csv has too few rows: 0 usable"),
        ("a.csv", "message,response\ncafé,b".encode("cp1252"), "not UTF-8"),
        ("a.jsonl", '{"message": "a", "response": "b"}\n{"message": "a"}', 'line 2: It has no column "response"'),
        ("a.jsonl", '{"message": ', "a.jsonl, line 1: Not valid JSON"),
        ("a.jsonl", '{"turns": ["a", "b"]}', "a.jsonl, line 1: Its turns must be a list"),
    ],
)  # fmt: skip
def test_a_bad_corpus_is_refused_with_the_file_the_line_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, name, content, least=2)


KEYS = st.sampled_from(["message", "response", "emotion", "turns", "messages", "role", "content", "speaker", "text"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.just("assistant"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.lists(JSON, max_size=3))
def test_any_json_gives_pairs_or_a_clear_error(tmp_path_factory, rows):
    try:
        pairs = read(tmp_path_factory.getbasetemp(), "any.jsonl", lines(*rows))
    except InputError as error:
        assert "any.jsonl" in str(error)
    else:
        assert all(pair.message and pair.response for pair in pairs)
