"""Several files or sheets as one set of games."""

import pandas as pd
import pytest

from rankcli import DataError

from .support import BODY, DATED, HEADER, read, rows_of


def test_overlapping_downloads_count_each_game_once():
    old = DATED + "2024-01-06,A,B,1,0\n2024-01-06,A,B,1,0\n2024-01-13,B,C,,\n"
    new = DATED + "2024-01-06,A,B,1,0\n2024-01-06,A,B,1,0\n2024-01-13,B,C,2,1\n2024-01-20,C,A,,\n"
    games = read(old, new)
    assert rows_of(games) == rows_of(read(new))
    assert "counted once: 2 games" in games.notes[0]
    with pytest.raises(DataError, match="different score"):
        read(new, new.replace("2,1", "2,2"))


def test_files_of_different_shapes_are_one_set():
    games = read(
        DATED + "2024-01-13,Ash,Birch,3,1\n",
        "Date,Winner,Pts,Loser,Pts,yds_w,yds_l\n2024-01-06,birch,9,Cedar,2,80,70\n",
    )
    assert rows_of(games) == [("Birch", "Cedar", 9, 2), ("Ash", "Birch", 3, 1)]
    assert str(games.stat("yards")[0].tolist()) == "[80.0, nan]"


def test_undated_repeats_count_twice_with_a_note():
    games = read(HEADER + BODY, HEADER + BODY)
    assert len(games) == 4 and "two files" in games.notes[0]


def test_sheets_of_a_workbook(answer):
    with pd.ExcelWriter("league.xlsx") as book:
        pd.DataFrame({"Team": ["A"], "W": [1], "L": [0]}).to_excel(book, sheet_name="Table", index=False)
        for week, loser in (("Week 1", "B"), ("Week 2", "C"), ("Week 3", "C"), ("Pool", "D")):
            pd.DataFrame({"winner": ["A"], "loser": [loser]}).to_excel(book, sheet_name=week, index=False)
    weeks = answer("colley", "league.xlsx")
    assert weeks["games"] == 2
    assert (
        "'Week 1' and 'Week 2' of league.xlsx are alike, and were all read, but not 'Week 3' and 'Pool'"
        in weeks["notes"][0]
    )
    assert answer("colley", "league.xlsx", "--sheet", "week 1", "--sheet", "Pool")["games"] == 2


def test_a_sheet_outside_any_series_is_read_alone(answer):
    with pd.ExcelWriter("club.xlsx") as book:
        for game, loser in (("Darts", "B"), ("Pool", "C")):
            pd.DataFrame({"winner": ["A"], "loser": [loser]}).to_excel(book, sheet_name=game, index=False)
    result = answer("colley", "club.xlsx")
    assert result["games"] == 1
    assert "Only sheet 'Darts' of club.xlsx was read, not 'Pool'" in result["notes"][0]


def test_sheets_of_names_and_times_are_a_race_each(answer):
    with pd.ExcelWriter("meet.xlsx") as book:
        for race, names, minutes in (("Boys", "Ben Dev Eli", 17), ("Girls", "Ana Cleo Fay", 19)):
            times = [f"{minutes + at}:4{at}" for at in range(3)]
            pd.DataFrame({"Athlete": names.split(), "Mark": times}).to_excel(
                book, sheet_name=race, index=False
            )
    result = answer("colley", "meet.xlsx")
    assert (result["games"], len(result["rows"])) == (2, 6)
