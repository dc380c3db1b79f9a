"""The grammar of a result: all of a cell is understood, or none of it."""

import io
from datetime import time, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankcli import DataError
from rankcli.model.games import Decided
from rankcli.read.values import results

from .support import HEADER, as_csv, read, rows_of

# A cell, the score that counts, the first side's share, and how it was decided.
CELLS = [
    ("2-1", (2, 1), 1, "REGULATION"),
    ("0 x 3", (0, 3), 0, "REGULATION"),
    ("2½-1½", (2.5, 1.5), 1, "REGULATION"),
    ("3,5 - 4,5", (3.5, 4.5), 0, "REGULATION"),
    ("28:25:00", (28, 25), 1, "REGULATION"),
    ("1-2 (1-0)", (1, 2), 0, "REGULATION"),
    ("1:1 (HT 0:1)", (1, 1), 0.5, "REGULATION"),
    ("3:2 (1:0, 0:2, 2:0)", (3, 2), 1, "REGULATION"),
    ("2-1 (3-3 agg)", (2, 1), 1, "REGULATION"),
    ("1-0 (3-5 pens)", (1, 0), 1, "REGULATION"),
    ("L, 30-3", (3, 30), 0, "REGULATION"),
    ("9.8 (62) - 12.10 (82)", (62, 82), 0, "REGULATION"),
    ("3-2 2OT", (3, 2), 1, "OVERTIME"),
    ("2:3 n.V. (1:1)", (2, 3), 0, "OVERTIME"),
    ("1-1 (1-2 aet)", (1, 2), 0, "OVERTIME"),
    ("3-2 SO", (3, 2), 1, "SHOOTOUT"),
    ("1-1 (3-4)", (1, 1), 0, "SHOOTOUT"),
    ("(4) 1–1 (3)", (1, 1), 1, "SHOOTOUT"),
    ("0(2)-0(4)", (0, 0), 0, "SHOOTOUT"),
    ("2-2, pens 4-5", (2, 2), 0, "SHOOTOUT"),
    ("4-3 pen. 1-1 a.e.t. (1-1, 0-0)", (1, 1), 1, "SHOOTOUT"),
    ("6-4,5-7,6-3", (2, 1), 1, "REGULATION"),
    ("7-6(4) 6-7(2) [7-10]", (1, 2), 0, "REGULATION"),
    ("7-6(7-4) 6-3", (2, 0), 1, "REGULATION"),
    ("6/4 3/6 0/1(8)", (1, 2), 0, "REGULATION"),
    ("1:3 (25:20, 20:25, 18:25, 22:25)", (1, 3), 0, "REGULATION"),
    ("21-15 21-18 (2-0)", (2, 0), 1, "REGULATION"),
    ("0-3 (w/o)", (0, 3), 0, "FORFEIT"),
    ("+/-", (None, None), 1, "FORFEIT"),
    ("0F-1F", (None, None), 0, "FORFEIT"),
]


def game(cell):
    games = read(as_csv([("home", "away", "score"), ("Ash", "Birch", cell)]))
    return rows_of(games)[0][2:], games.result[0], Decided(games.decided[0]).name


@pytest.mark.parametrize(("cell", "score", "share", "decided"), CELLS)
def test_a_whole_cell(cell, score, share, decided):
    assert game(cell) == (score, share, decided)


@pytest.mark.parametrize(
    "cell",
    [
        "2-1 (or 1-2)",
        "2-1 0-1",
        "2-1 (4-3)",
        "3-1 25-20 25-18 25-22",
        "6-4 2-1",
        "2-1 (",
        "2-1-0",
        "T 2-1",
        "2-1 c",
    ],
)
def test_a_cell_with_a_part_that_is_not_understood_is_an_error(cell):
    with pytest.raises(DataError, match="line 3, column 'score'"):
        read(as_csv([("home", "away", "score"), ("Ash", "Cedar", "1-0"), ("Ash", "Birch", cell)]))


JUNK = st.text("bgjkmqyz()[]*?!#&=_/-:., ", min_size=1, max_size=6) | st.sampled_from(
    ["disputed", "(see email)", "or so", "replay 0-1", "(9-9)", "x2"]
)


@settings(max_examples=400)
@given(st.sampled_from(CELLS), JUNK, st.sampled_from(["{0}{1}", "{0} {1}", "{1} {0}", "{0} ({1})"]))
def test_junk_in_a_result_is_an_error_or_changes_nothing(known, junk, pattern):
    cell, *expected = known
    try:
        games = read(as_csv([("home", "away", "score"), ("Ash", "Birch", pattern.format(cell, junk))]))
    except DataError:
        return
    assert [rows_of(games)[0][2:], games.result[0]] == expected[:2]


@pytest.mark.parametrize("piece", ["*", "(", "1-", " (1)", "1", "1-1 ", " ", "pens "])
def test_a_cell_is_scanned_once_however_it_repeats(piece, monkeypatch):
    starts, token = [], results._TOKEN

    class Watched:
        def match(self, text, at):
            starts.append(at)
            return token.match(text, at)

    monkeypatch.setattr(results, "_TOKEN", Watched())
    for times in (30, 100_000):
        assert results.read_result("2-1" + piece * times + "~") is None
    assert starts == sorted(set(starts))


@pytest.mark.parametrize(
    ("cells", "score", "share", "decided"),
    [
        ("1 (3),1 (4)", (1, 1), 0, "SHOOTOUT"),
        ("3 (OT),2", (3, 2), 1, "OVERTIME"),
        ("L,W", (None, None), 0, "REGULATION"),
        ("12.10.82,9.8 (62)", (82, 62), 1, "REGULATION"),
        ("0,0 ff", (0, 0), 1, "FORFEIT"),
    ],
)
def test_a_cell_for_each_side(cells, score, share, decided):
    games = read(f"{HEADER}Ash,Birch,{cells}\nAsh,Cedar,1,0\n")
    assert (rows_of(games)[0][2:], games.result[0], Decided(games.decided[0]).name) == (score, share, decided)


@pytest.mark.parametrize("form", ["[h]:mm", "h:mm"])
def test_a_score_that_a_spreadsheet_turned_into_a_time(form):
    book, file = openpyxl.Workbook(), io.BytesIO()
    scores = [timedelta(hours=28, minutes=25), time(21, 7), timedelta(minutes=19, seconds=31), time(20, 5)]
    for row in [("home", "away", "score"), *(("Ash", "Birch", score) for score in scores)]:
        book.active.append(row)
    book.active["C2"].number_format = form
    book.save(file)
    assert [row[2:] for row in rows_of(read(file.getvalue()))] == [(28, 25), (21, 7), (19, 31), (20, 5)]


@pytest.mark.parametrize(
    "text", [HEADER + "A,B,12.1,11.12\nB,C,9.10,9.9\n", "home,away,score\nA,B,12.1-11.12\nB,C,9.10-9.9\n"]
)
def test_goals_and_behinds(text):
    games = read(text)
    assert rows_of(games) == [("A", "B", 73, 78), ("B", "C", 64, 63)] and "behinds" in games.notes[0]
    assert rows_of(read(text, assume=["dots=decimals"]))[0] == ("A", "B", 12.1, 11.12)


def test_fantasy_scores_and_half_points_are_decimals():
    for body in ("A,B,112.14,98.06\n", "A,B,12.5,11.5\n", "A,B,12.07,9.88\n"):
        games = read(HEADER + body)
        assert (rows_of(games)[0][2], games.notes) == (float(body.split(",")[2]), ())
