"""Workbooks, Parquet, JSON and ragged text."""

import csv
import io
import json
import random
from datetime import time, timedelta
from itertools import permutations

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from rankcli import DataError
from rankcli.read.tables import blocks, limits
from rankcli.read.tables.delimited import read_delimited

from .support import BODY, HEADER, as_csv, read, rows_of

ROWS = [["home", "away", "home_score", "away_score"], ["Ash", "Birch", 3, 1], ["Birch", "Cedar", 2, 2]]
CLEAN = [tuple(row) for row in ROWS[1:]]


def saved(save):
    buffer = io.BytesIO()
    save(buffer)
    return buffer.getvalue()


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book.save)


def xls(rows):
    book = xlwt.Workbook()
    tab = book.add_sheet("Games")
    for line, row in enumerate(rows):
        for column, cell in enumerate(row):
            tab.write(line, column, cell)
    return saved(book.save)


def ods(rows):
    return saved(
        lambda file: pd.DataFrame(map(pd.Series, rows)).to_excel(
            file, engine="odf", header=False, index=False
        )
    )


@pytest.mark.parametrize("kind", [xlsx, xls, ods])
def test_every_kind_of_workbook(kind):
    assert rows_of(read(kind([["Spring league"], *ROWS]))) == CLEAN


def test_an_error_in_a_workbook_is_not_a_blank():
    with pytest.raises(DataError, match="row 4, column 'home_score': '#REF!'"):
        read(xlsx([*ROWS, ["Ash", "Cedar", "#REF!", "#REF!"]]))


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, ["Ash", "Cedar", "=1+1", "=SUM(A1:A2)"]],
        [["home", "away", "result"], ["Ash", "Birch", '=IF(1>0,"H","A")']],
    ],
)
def test_a_formula_with_no_saved_value(rows):
    with pytest.raises(DataError, match=f"row {len(rows)}, column '{rows[0][2]}' is a formula with no saved"):
        read(xlsx(rows))


def test_a_formula_in_a_column_that_is_not_read_does_no_harm():
    assert rows_of(read(xlsx([[*ROWS[0], "crowd"], *([*row, "=1+1"] for row in ROWS[1:])]))) == CLEAN


def test_a_cell_far_from_the_rest_is_refused_before_it_fills_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "x"
    with pytest.raises(DataError, match="limit"):
        read(saved(book.save))


def test_parquet_with_list_struct_and_binary_columns():
    table = pa.table(
        {
            "home": [b"Ash", b"Birch"],
            "away": ["Birch", "Cedar"],
            "goals": [{"home": 3, "away": 1}, {"home": 2, "away": 2}],
            "scorers": [["Lee", "Kim", "Ray"], None],
            "events": [[{"minute": 3}], []],
            "extra": [{"deep": {"er": 1}}, None],
            "badge": [b"\xff\x00", None],
            "nothing": [None, None],
        }
    )
    games = read(saved(lambda file: pyarrow.parquet.write_table(table, file)))
    assert rows_of(games) == CLEAN
    assert [games.column(header)[1] for header in list(games.source.columns)[4:]] == [""] * 5


RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


@pytest.mark.parametrize(
    "document",
    [
        ROWS,
        {"week1": RECORDS[:1], "week2": RECORDS[1:]},
        {"teams": [{"name": name} for name in "ABCDE"], "season": {"games": RECORDS}},
        [{"round": 1, "games": RECORDS[:1]}, {"round": 2, "games": RECORDS[1:]}],
        [{"teams": [{"name": h, "score": x}, {"name": a, "score": y}]} for h, a, x, y in CLEAN],
    ],
)
def test_games_are_found_wherever_a_json_document_keeps_them(document):
    assert rows_of(read(json.dumps(document))) == CLEAN


@given(st.integers(0, 2**32))
def test_blocks_give_the_rows_and_lines_that_pythons_parser_gives(seed):
    dice = random.Random(seed)
    odd = ["", 'say "hi"', "x,y", "two\nlines", "many\n" * 30 + "lines"]
    rows = [
        [dice.choice(odd) if dice.random() < 0.02 else f"c{dice.randrange(9)}" for _ in range(width)]
        for width in dice.choices([4, 0, 1, 3, 6], [100, 1, 1, 1, 1], k=300)
    ]
    text = ("a,b,c,d\n" + as_csv(rows)).replace("\n", dice.choice(["\n", "\r\n", "\r"]))
    reader, expected, line = csv.reader(io.StringIO(text, newline="")), [], 1
    for cells in reader:
        expected.append((line, (cells + [""] * 4)[:4], any(cells[4:])))
        line = reader.line_num + 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "_SMALLEST_BLOCK", 40)
        sheet = read_delimited("text", text.encode(), ",", [lambda rows: (rows[0], 1)])
    assert expected[1:] == [
        (sheet.line(row), [sheet.column(at)[row] for at in range(4)], row in sheet.overflow)
        for row in range(sheet.length)
    ]


def test_one_odd_row_leaves_the_rest_of_a_large_file_to_arrow(monkeypatch):
    mended, mend = [], blocks.Text._mended
    monkeypatch.setattr(blocks.Text, "_mended", lambda *given: mended.append(mend(*given)) or mended[-1])
    assert len(read(HEADER + BODY * 300_000 + "Exported today\n")) == 600_000
    assert 0 < sum(block.table.num_rows for block in mended) < 40_000


def test_too_many_rows_are_refused_before_any_is_parsed(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 100)
    monkeypatch.delattr(blocks.Text, "blocks")
    with pytest.raises(DataError, match="has 201 rows"):
        read(HEADER + "ragged\n" + BODY * 100)


def test_spaces_may_part_the_cells():
    assert rows_of(read((HEADER + BODY).replace(",", "  "))) == CLEAN


def test_times_and_durations_in_a_statistic_are_minutes():
    rows = [[*ROWS[0], "home_top", "away_top"], [*ROWS[1], timedelta(minutes=31.5), time(0, 28, 30)]]
    assert [side[0] for side in read(xlsx(rows)).stat("possession")] == [31.5, 28.5]


def test_two_scorers_are_not_two_sides():
    def side(name, goals):
        return {"name": name, "recap": [{"playerName": f"{name} {number}"} for number in range(goals)]}

    games = [("Ash", "Birch", 2, 3), ("Birch", "Cedar", 4, 2), ("Cedar", "Ash", 1, 0)]
    records = [
        {
            "game": {
                "homeTeam": side(a, x),
                "visitorTeam": side(b, y),
                "final": {"homeGoals": x, "visitorGoals": y},
            }
        }
        for a, b, x, y in games
    ]
    assert rows_of(read(json.dumps(records))) == games


def test_a_later_and_shorter_summary_is_not_taken_for_the_games():
    book = openpyxl.Workbook()
    book.active.append(["T1_P1", "T1_P2", "T1_Score", "T2_P1", "T2_P2", "T2_Score"])
    for a, b, c, d in permutations(["Ana", "Ben", "Cleo", "Dev"]):
        book.active.append([a, b, 10, c, d, 7])
    summary = book.create_sheet("Ratios")
    for row in [["Player", "Total"], ["Ana", 12], ["Ben", 12], ["Cleo", 12], ["Dev", 12]]:
        summary.append(row)
    games = read(saved(book.save))
    assert len(games) == 24 and any("not 'Ratios'" in note for note in games.notes)


@pytest.mark.parametrize(
    "first",
    [
        [["Player 1", "Player 2", "Elo"], ["Ana", "Ben", 1510], ["Cleo", "Dev", 1490]] * 9,
        [["Winner", "Runner up"], ["Ana", "Ben"]],
    ],
    ids=["without results", "far shorter"],
)
def test_a_first_sheet_that_only_looks_like_games_is_passed_over(first):
    book = openpyxl.Workbook()
    for row in first:
        book.active.append(row)
    games = book.create_sheet("Games")
    games.append(["home", "away", "home_score", "away_score"])
    for number, (home, away) in enumerate(permutations("ABCDEF", 2)):
        games.append([home, away, number, 3])
    assert len(read(saved(book.save))) == 30


def test_races_on_sheets_of_their_own_are_all_read_but_not_their_sum():
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, names in {"Lakeside": "ABC", "State": "BCA", "Overall": "CAB"}.items():
        tab = book.create_sheet(title)
        for row in [
            ["Team", "Music", "Sport", "Film", "TOT"],
            *([name, 9 - at, 5, 4, 18 - at] for at, name in enumerate(names)),
        ]:
            tab.append(row)
    assert len(read(saved(book.save))) == 2


def test_a_sheet_of_some_of_the_same_runners_is_no_second_race():
    book, runners = openpyxl.Workbook(), [(f"Runner {at}", f"2:{10 + at}:07") for at in range(12)]
    book.remove(book.active)
    for title, own in {"All": runners, "Men": runners[1::2]}.items():
        tab = book.create_sheet(title)
        for row in [["Place", "Name", "Time"], *([at, *runner] for at, runner in enumerate(own, 1))]:
            tab.append(row)
    games = read(saved(book.save))
    assert len(games) == 1 and any("Only sheet 'All'" in note for note in games.notes)


def test_many_sheets_of_races_come_before_a_longer_one_of_totals():
    book, names = openpyxl.Workbook(), [f"Player {letter}" for letter in "ABCDEFGHIJ"]
    for row in [["Player", "Total", "Result 1"], *([name, 90 - at, 9] for at, name in enumerate(names))]:
        book.active.append(row)
    for start, title in enumerate(["Leeds", "York", "Hull"]):
        tab = book.create_sheet(title)
        for row in [["Place", "Player"], *enumerate(names[start : start + 4], 1)]:
            tab.append(row)
    assert len(read(saved(book.save))) == 3


def test_an_error_names_its_sheet():
    book = openpyxl.Workbook()
    book.active.append(["Rules"])
    tab = book.create_sheet("Darts")
    for row in [["home", "away", "home_score", "away_score"], ["Ash", "Ash", 1, 0]]:
        tab.append(row)
    with pytest.raises(DataError, match=r"\(Darts\) row 2"):
        read(saved(book.save))


def test_a_sheet_of_standings_comes_after_the_games_whatever_its_headers():
    book = openpyxl.Workbook()
    book.active.title = "Ranking"
    for row in [["Place", "Name", "Time"], *([at, name, f"1{at}:07"] for at, name in enumerate("ABCDE", 1))]:
        book.active.append(row)
    games = book.create_sheet("Log")
    for row in [["a1", "a2", "b1", "b2", "goals a", "goals b"], [*"ABCD", 10, 8], [*"ACBE", 7, 10]]:
        games.append(row)
    assert len(read(saved(book.save))) == 2
