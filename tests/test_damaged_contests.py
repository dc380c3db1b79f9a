"""A row that is too long, cut off or an unsaved formula is reported in every shape of contest."""

import io

import openpyxl
import pytest

import rankcli
from rankcli.errors import DataError

NAMES = ["Ann Lee", "Bo Kim", "Cy Fox"]
SHAPES = {
    "a row for each entrant": [
        "race,name,score",
        *(f"{race},{name},{(race + at) % 3 + 5}" for race in (1, 2) for at, name in enumerate(NAMES)),
    ],
    "a row for each hole": [
        "game,hole,player,strokes",
        *(
            f"{game},{hole},{name},{(game * at + hole) % 4 + 2}"
            for game in (1, 2)
            for at, name in enumerate(NAMES)
            for hole in range(1, 10)
        ),
    ],
    "tables side by side": [
        "Place,Name,Time,Place,Name,Time",
        "1,Cy Fox,20:01,1,Bo Kim,21:00",
        "2,Bo Kim,20:11,2,Ann Lee,21:10",
        "3,Ann Lee,20:21,3,Cy Fox,21:30",
    ],
    "a column for each contest": ["Name,Race 1,Race 2,Race 3", "Ann,1,2,3", "Bo,2,1,2", "Cy,3,3,1"],
    "partners one below another": [
        "Game,Team A,Team B,Score A,Score B",
        *("1,Ann,Bo,11,4", ",Cy Fox,Di,,", "2,Ann,Di,11,7", ",Bo,Cy Fox,,", "3,Ann,Bo,5,11", ",Di,Cy Fox,,"),
    ],
}


def ranked(text):
    return rankcli.rank(io.StringIO(text), "elo", quiet=True)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_cell_past_the_header(shape):
    header, first, *rest = SHAPES[shape]
    with pytest.raises(DataError, match="line 2 has more cells than the header"):
        ranked("\n".join([header, first + ",7", *rest, ""]))


@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"a column for each contest"}))
def test_a_file_that_stops_within_a_name(shape):
    text = "\n".join(SHAPES[shape])
    with pytest.raises(DataError, match="stops at 'Cy F', so the file seems to be cut off"):
        ranked(text[: text.rindex("Cy Fox") + 4])


@pytest.mark.parametrize(
    "shape", ["a row for each entrant", "a row for each hole", "a column for each contest"]
)
def test_a_file_that_stops_before_a_result(shape):
    notes = ranked("\n".join(SHAPES[shape])[:-2]).notes
    assert any("is shorter than the other rows and has no line break" in note for note in notes)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_whole_file_needs_no_last_line_break(shape):
    text = "\n".join(SHAPES[shape])
    unended, ended = ranked(text), ranked(text + "\n")
    assert (unended.rows, unended.notes) == (ended.rows, ended.notes)


def test_the_last_entrants_name_may_open_a_rivals():
    rows = ranked("Place,Name\n1,Daniel\n2,Bo\n3,Dan").rows
    assert [row["team"] for row in rows] == ["Daniel", "Bo", "Dan"]


@pytest.mark.parametrize(
    "shape", ["a row for each entrant", "a row for each hole", "a column for each contest"]
)
def test_a_formula_with_no_saved_value(shape, tmp_path):
    book, rows = openpyxl.Workbook(), [line.split(",") for line in SHAPES[shape]]
    rows[2][-1] = "=1+1"
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "results.xlsx")
    with pytest.raises(DataError, match=r"row 3, column .* is a formula with no saved value"):
        rankcli.rank(tmp_path / "results.xlsx", "elo", quiet=True)
