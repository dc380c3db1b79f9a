"""Writing -o table.xlsx."""

from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest

import rankcli

from .support import SAMPLE, as_csv, rank_text

NAMES = ["=1+1", "@home", "007", "1E5", "http://example.org", "<r><t>x</t></r>", "{=A1}", "TRUE", "1/2"]


def ladder(names):
    return "winner,loser\n" + as_csv(pairwise(names))


def test_names_are_text_and_figures_are_numbers():
    result = rank_text(ladder(NAMES), "colley", assume="sides=whole", title="=cmd()")
    result.save("table.xlsx")
    book = openpyxl.load_workbook("table.xlsx")
    header, *rows = book["Table"].rows
    assert [cell.value for cell in header] == list(result.columns)
    assert {row[1].value for row in rows} == set(NAMES)
    assert {(row[1].data_type, row[1].hyperlink) for row in rows} == {("s", None)}
    assert [row[2].value for row in rows] == pytest.approx(result.columns["rating"], rel=1e-15)
    assert (book["About"]["A1"].value, book["About"]["A1"].data_type) == ("=cmd()", "s")


@pytest.mark.parametrize("name", ["_x0041_", "a\uffffb", "=1+1", "<r>&</r>"])
def test_a_workbook_is_read_back_as_last_weeks_ranking(name, run, answer):
    games = ladder(["Ash", name, "Elm"])
    assert run("colley", "-o", "last.xlsx", stdin=games).code == 0
    again = answer("colley", "--previous", "last.xlsx", stdin=games)
    assert [row["change"] for row in again["rows"]] == [0, 0, 0] and not again["notes"]


@pytest.mark.parametrize("command", [["standings"], ["check"], ["predict", "elo"], ["methods"]], ids=" ".join)
def test_every_result_makes_the_same_workbook_each_time(command, run):
    source = [SAMPLE] * (command != ["methods"])
    made = [(run(*command, *source, "-o", "a.xlsx").code, Path("a.xlsx").read_bytes()) for _ in range(2)]
    assert made[0] == made[1] and openpyxl.load_workbook("a.xlsx")["Table"].max_row > 1


def test_text_that_a_cell_cannot_hold_is_not_cut_short():
    with pytest.raises(rankcli.DataError, match="no room"):
        rank_text(ladder("AB"), "colley", title="A" * 40_000).save("table.xlsx")
    assert not Path("table.xlsx").exists()


def test_dates_are_dates():
    rankcli.predict(SAMPLE, "elo").save("table.xlsx")
    assert openpyxl.load_workbook("table.xlsx")["Table"]["A2"].value.year == 2026
