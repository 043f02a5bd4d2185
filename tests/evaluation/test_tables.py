import numpy as np
import pytest

from kindword import InputError
from kindword.corpus import Pair
from kindword.evaluation.formats import latex, markdown
from kindword.evaluation.sheets import Sheet, fleiss_kappa
from kindword.tables import csv_text

SHEET = Sheet(
    {name: [Pair(f"m{at}", f"{word} {at}", "joy") for at in range(4)] for name, word in (("A", "good"), ("B", "bad"))}
)


def test_a_cell_stays_text_in_every_format():
    rows = [("a",), ("=1|<b> 50% \\x_{y}\nz",)]
    assert markdown(rows).splitlines()[2] == r"| =1\|\<b\> 50% \\x\_{y} z |"
    assert r"=1\textbar{}\textless{}b\textgreater{} 50\% \textbackslash{}x\_\{y\} z \\" in latex(rows)
    assert "\"'=1" in csv_text(rows)


def test_fleiss_kappa_on_a_case_worked_by_hand():
    assert fleiss_kappa(np.array([[0, 0, 0], [1, 1, 1], [0, 0, 1], [0, 1, 1]])) == pytest.approx(1 / 3)


def rated(file, content_of, rows=None):
    header, *body = SHEET.rows()
    file.write_text(csv_text([header, *((*row[:4], content_of(row[3]), 1) for row in body[:rows])], ";"), "utf-8")
    return file


def test_blind_sheets_come_back_as_means_and_tests(tmp_path):
    assert not {"A", "B"} & {cell for row in SHEET.rows() for cell in row}
    files = [rated(tmp_path / f"{n}.csv", lambda reply: 2 if "good" in reply else int(reply == "bad 0")) for n in "xy"]
    ratings = SHEET.read(files)
    assert [row[-1] for row in SHEET.means(ratings)] == ["Total", "2.00 / 1.00", "0.25 / 1.00"]
    _, (_, content, _), (_, kappa, _) = SHEET.significance(ratings, "A")
    assert (content, kappa) == ("+1.75 (p = 0.006)", "1.000")


def test_a_wrong_or_missing_rating_is_named(tmp_path):
    with pytest.raises(InputError, match="line 2: content must be from 0 to 2"):
        SHEET.read([rated(tmp_path / "x.csv", lambda _: 3)])
    with pytest.raises(InputError, match="lacks 1 of"):
        SHEET.read([rated(tmp_path / "x.csv", lambda _: 1, rows=7)])
