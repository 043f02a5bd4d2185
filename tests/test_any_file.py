"""Each reader of users' files, on files that are nearly right: it reads them, or says what is wrong."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kindword import InputError
from kindword.concepts.conceptnet import read_conceptnet
from kindword.corpus import read_corpus
from kindword.quotes.collection import read_collection
from kindword.run_settings import Fields
from kindword.settings import Columns
from kindword.training.experiment_file import read_experiment
from kindword.training.word_lists import read_glove, read_lexicon, read_vad
from kindword.triage.files import read_inbox

QUOTES = b'quote,author\n"Be kind, always.",Someone\n'
READERS = {
    "inbox.csv": (b'from,message,time\na,"hello, you",2026-01-02\n', lambda file: read_inbox(file, Columns(), None)),
    "quotes.csv": (QUOTES, lambda file: list(read_collection(file))),
    "quotes.csv.gz": (gzip.compress(QUOTES, mtime=0), lambda file: list(read_collection(file))),
    "quotes.json": (b'[{"text": "Be kind.", "author": "Someone"}]', lambda file: list(read_collection(file))),
    "chats.tsv": (b"message\tresponse\temotion\nhi\thello\tjoy\n", lambda file: read_corpus([file], Fields(), "")),
    "graph.tsv": (b"RelatedTo\tdog\twalk\t1.0\n" * 6, read_conceptnet),
    "glove.txt": (b"dog 0.1 0.2\ncat 0.3 0.4\n", read_glove),
    "vad.txt": (b"dog\t0.7\t0.4\t0.5\ncat\t0.6\t0.3\t0.5\n", read_vad),
    "lexicon.tsv": (b"glad\tjoy\ncross\tanger\n", read_lexicon),
    "run.toml": (b'out = "o"\ntrain = ["a"]\ntest = ["b"]\nmodel = [{name = "m", steps = 5}]\n', read_experiment),
}
INSERTS = st.binary(max_size=4) | st.sampled_from(
    [b'"', b"\n", b"\r", b"\t", b",", b";", b"\0", b"nan", b"[", b"\xff\xfe"]
)
EDITS = st.lists(st.tuples(st.integers(0, 80), st.integers(0, 6), INSERTS), max_size=3)


@pytest.mark.parametrize("name", READERS)
@given(edits=EDITS)
def test_a_damaged_file_is_read_or_named(tmp_path_factory, name, edits):
    content, read = READERS[name]
    for start, length, insert in edits:
        content = content[:start] + insert + content[start + length :]
    (file := tmp_path_factory.getbasetemp() / name).write_bytes(content)
    try:
        read(file)
    except InputError as error:
        assert edits and name in str(error)
