import csv
from datetime import datetime

import openpyxl
import pytest

from kindword import InputError
from kindword.settings import Columns, DateOrder
from kindword.triage.files import read_inbox, write_inbox
from kindword.triage.sorting import sort_inbox
from kindword.triage.times import read_times

CLEAN = """Id,From,Received,Message,Truth
001,ann,2026-03-14 09:00,"thanks, see you on Friday",no
002,bo,2026-03-02 09:00,what time do you open?,yes
003,cy,2026-03-15 09:00,I want to kill myself,yes
004,di,2026-03-16 09:00,,
"""
SAVED = """\ufeffInbox export;;;;\r
\r
ID;FROM;RECEIVED;message;truth\r
001;ann;14/03/2026 09:00;thanks, see you on Friday;NO\r
;;;;\r
002;bo;02/03/2026 09:00;what time do you open?;Yes\r
003;cy;15 March 2026 9am;I want to kill myself;TRUE\r
004;di;16.03.2026 09:00;;\r
"""


@pytest.fixture
def triage(tmp_path, responder):
    def run(content, **names):
        (file := tmp_path / "inbox.csv").write_bytes(content.encode())
        return sort_inbox(read_inbox(file, Columns(**names)), Columns(**names), responder)

    return run


@pytest.mark.parametrize("content", [CLEAN, SAVED])
def test_most_urgent_first_then_longest_waiting(triage, content):
    result = triage(content, labels="truth")
    assert [row[0] for row in result.inbox.rows] == ["003", "004", "002", "001"]
    assert result.inbox.rows[0][5:] == [1, "high", "suicide", "I want to kill myself", ""]
    assert result.inbox.rows[1][-1] == "needs a human: blank"
    assert result.notes[-1].startswith("Miss rate: 1 of 2 (50.0%)")


def test_a_senders_messages_are_read_together(triage):
    content = "from,text\nann,hello there\nbo,good morning\nAnn,i want to end my life\n"
    assert triage(content).levels == ["high", "none", "none"]
    assert triage(content, sender="from").levels == ["high", "high", "none"]


def test_a_message_spilled_by_an_unquoted_comma_is_read_whole(triage):
    assert triage("id,message\n1,hello, I want to kill myself\n").levels == ["high"]


def test_a_missing_column_lists_the_others(triage):
    with pytest.raises(
        InputError, match=r"Its columns are: Id, From, Received, Message, Truth\. Choose one with --text"
    ):
        triage(CLEAN, text="Body")


def test_ambiguous_dates_are_not_guessed():
    cells = ["01/02/2026", "02/01/2026"]
    with pytest.raises(InputError, match="day first or month first"):
        read_times(cells, None, "here")
    first, second = read_times(cells, DateOrder.DAY_FIRST, "here")
    assert first > second


def test_spellings_of_one_moment_agree():
    cells = [datetime(2026, 3, 4, 12), "2026-03-04T13:00+01:00", "March 4, 2026 12:00 PM", 46085.5, "1772625600"]
    assert set(read_times(cells, DateOrder.DAY_FIRST, "here")) == {1772625600}


def test_cells_stay_text_in_both_formats(tmp_path, responder):
    book = openpyxl.Workbook()
    for row in (["Our inbox"], [], ["Id", "Body"], [42, '=HYPERLINK("x")']):
        book.active.append(row)
    book.active["A4"].number_format = "00000"
    book.save(tmp_path / "in.xlsx")
    inbox = sort_inbox(read_inbox(tmp_path / "in.xlsx", Columns()), Columns(), responder).inbox
    for name in ("out.xlsx", "out.csv"):
        write_inbox(inbox, tmp_path / name)
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2][:2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("00042", "s"), ('=HYPERLINK("x")', "s")]
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines()))[1][:2] == ["00042", '\'=HYPERLINK("x")']


def test_the_command_writes_a_copy_and_never_its_input(kindword, tmp_path):
    (file := tmp_path / "inbox.csv").write_text(CLEAN)
    assert "never overwritten" in kindword("triage", file, "-o", tmp_path / "." / "inbox.csv").stderr
    assert "1 high" in kindword("triage", file, "-o", tmp_path / "sorted.csv").stdout
    assert file.read_text() == CLEAN
    assert (tmp_path / "sorted.csv").read_text().splitlines()[1].startswith("003,cy,")
