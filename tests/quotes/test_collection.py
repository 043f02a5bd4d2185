import gzip

import pytest

from kindword import InputError
from kindword.quotes.collection import read_collection
from kindword.results import Quote

SHAPES = {
    "plain.csv": 'quote,author\n"Go gently, friend.","Zoë Lee Jr., Paths"\n',
    "excel.csv": "\ufeffMy quotes;;\r\n\r\nAUTHOR;Book;Quote Text\r\n;;\r\nZoë Lee, Jr.;Paths;Go gently, friend.\r\n",
    "tabs.tsv.gz": "text\tauthor\nGo gently, friend.\tZoë Lee Jr., Paths",
    "list.json": '[\n{"content": "Go  gently,\\nfriend.", "author": "Zoë Lee Jr., Paths", "tags": ["x"]}\n]',
    "api.json": '{"count": 1, "results": [{"Text": "Go gently, friend.", "Author": {"name": "Zoë Lee Jr., Paths"}}]}',
    "rows.jsonl": '{"quote": "Go gently, friend.", "author": "Zoë Lee Jr.", "work": "Paths", "tags": []}\n\n',
    "fortunes": '%\nGo gently,\nfriend.\n\t\t-- Zoë Lee Jr., "Paths"\n%\n',
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_same_quote(tmp_path, name):
    content = SHAPES[name].encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert list(read_collection(tmp_path / name)) == [Quote("Go gently, friend.", "Zoë Lee Jr.", "Paths")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"who,what\nx,y", "no quote column. Its columns are: who, what"),
        ("a.csv", "quote\ncafé".encode("cp1252"), "not UTF-8"),
        ("a.csv", b'quote\n"never closed\nnext', "quotation mark"),
        ("a.csv.gz", b"quote", "gzip"),
        ("a.jsonl", b'{"quote": "x"}\n{oops}', "line 2"),
        ("a.json", b"", "Not valid JSON"),
    ],
)
def test_a_bad_file_names_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        list(read_collection(tmp_path / name))
