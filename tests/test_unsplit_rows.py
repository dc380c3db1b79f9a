"""A row that is whole in its first cell counts, in every shape of file."""

import io

import openpyxl
import pytest

import rankcli
from rankcli.errors import DataError

SHAPES = {
    "games": [
        "home,away,home_score,away_score",
        "Ash,Birch,1,0",
        "Yew,Fir,2,1",
        "Birch,Ash,1,1",
        "Ash,Yew,3,0",
    ],
    "votes": ["model_a,model_b,winner", "Ash,Birch,Ash", "Ash,Fir,Fir", "Birch,Ash,Ash", "Ash,Birch,Birch"],
    "a row for each entrant": [
        "race,driver,position",
        *("Spa,Ana,1", "Spa,Zed,2", "Spa,Ben,3", "Monza,Ben,1", "Monza,Cleo,2", "Monza,Ana,3"),
    ],
    "a column for each name": [
        "date,Ana,Ben,Cleo",
        *("2024-01-01,10,20,30", "2024-01-02,30,20,10", "2024-01-03,15,25,33", "2024-01-04,15,50,33"),
    ],
    "a column for each contest": ["sailor,R1,R2,R3", "Ana,1,2,3", "Zed,4,4,4", "Ben,2,1,1", "Cleo,3,3,2"],
    "finishing orders": ["first,second,third", "Ana,Ben,Cleo", "Ben,Ana,Zed", "Ben,Ana,Cleo", "Ana,Cleo,Ben"],
}
HABITS = {
    "semicolons": lambda row: row.replace(",", ";"),
    "tabs": lambda row: row.replace(",", "\t"),
    "quotes": lambda row: f'"{row}"',
    "semicolons, saved again": lambda row: row.replace(",", ";") + "," * row.count(","),
}


def ranked(lines):
    return rankcli.rank(io.StringIO("\n".join([*lines, ""])), "colley", quiet=True)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("shape", SHAPES)
def test_one_row(shape, habit):
    header, first, second, *rest = SHAPES[shape]
    result = ranked([header, first, HABITS[habit](second), *rest])
    assert result.rows == ranked(SHAPES[shape]).rows
    assert any(note.startswith("Split 1 row") and note.endswith("line 3.") for note in result.notes)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_row_in_quotes(shape):
    assert ranked(map(HABITS["quotes"], SHAPES[shape])).rows == ranked(SHAPES[shape]).rows


def test_text_pasted_into_the_first_column_of_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for line in SHAPES["games"]:
        book.active.append([line])
    book.save(path := tmp_path / "games.xlsx")
    assert rankcli.rank(path, "colley", quiet=True).rows == ranked(SHAPES["games"]).rows


@pytest.mark.parametrize("heading", ['"Round 2, Italy, 2024"', '"Sunday, warm, dry"', "# Spa;Zed;4"])
def test_a_heading_stays_one(heading):
    lines = SHAPES["a row for each entrant"]
    assert ranked([*lines[:4], heading, *lines[4:]]).rows == ranked(lines).rows


def test_a_bad_cell_in_such_a_row():
    with pytest.raises(DataError, match="line 6, column 'away_score': '1o'"):
        ranked([*SHAPES["games"], "Oak;Elm;2;1o"])


def test_a_cell_past_the_header_when_every_row_is_in_quotes():
    with pytest.raises(DataError, match="line 6 has more cells than the header"):
        ranked(map(HABITS["quotes"], [*SHAPES["games"], "Oak,Elm,2,1,7"]))


@pytest.mark.parametrize(
    ("shape", "row"),
    [
        ("games", "Elm Oak 2 1"),
        ("games", ",,,,Elm,Oak,2,1"),
        ("a column for each name", "2024-01-05 11 12 13"),
        ("a column for each name", ",,,,2024-01-05,11,12,13"),
        ("a row for each entrant", ",,,Monza,Dev,4"),
        ("a row for each entrant", "Monza Dev 4"),
    ],
)
def test_a_result_that_is_not_in_its_columns_is_not_lost_in_silence(shape, row):
    lines = [*SHAPES[shape], row]
    assert any(note.endswith(f"line {len(lines)}.") for note in ranked(lines).notes)


@pytest.mark.parametrize("heading", ["Round 2 2025", "Week 3 - 20 Sep 2025", "Played at Elm Park"])
def test_a_divider_needs_no_note(heading):
    header, *rows = SHAPES["games"]
    assert not any("Skipped" in note for note in ranked([header, *rows[:2], heading, *rows[2:]]).notes)
