"""Dates, weeks and the order of games."""

import pytest

from .support import HEADER, dated, read, rows_of


@pytest.mark.parametrize(
    "days",
    [
        ("2024-01-02", "2024-01-31T19:30:00Z"),
        ("2/1/24", "31/01/2024 19:30"),
        ("1/2/2024", "1/31/2024 7:30 PM"),
        ("02.01.2024", "31.1.2024"),
        ("2024/01/02", "20240131"),
        ("Tue Jan 2 2024", "Wednesday, January 31st, 2024"),
        ("02-Jan-24", "31 janvier 2024(P)"),
        ("45293", "45322.5"),
        ("1704196800", "1706702400000"),
    ],
)
def test_date_spellings(days):
    assert read(dated(*days)).dates() == ["2024-01-02", "2024-01-31"]


def test_dates_are_read_one_way_for_the_whole_file(refusal):
    text = dated("13/1/2024", "14/1/2024", "1/25/2024")
    for command in (["elo"], ["colley", "--since", "2024-01-14"]):
        assert "line 4, column 'date': '1/25/2024'" in refusal(*command, stdin=text)


def test_ambiguous_dates_stop_only_the_work_that_they_matter_to(answer, refusal):
    text = dated("01/02/2024", "02/01/2024")
    assert answer("colley", stdin=text)["notes"] == []
    for command in (
        ["elo"],
        ["kalman"],
        ["colley", "--since", "2024-01-15"],
        ["massey", "--half-life", "30"],
    ):
        assert "--date-format %d/%m/%Y or --date-format %m/%d/%Y" in refusal(*command, stdin=text)
    assert answer("check", "--date-format", "%m/%d/%Y", stdin=text)["rows"][0]["last_date"] == "2024-02-01"
    assert answer("elo", stdin=dated("01/02/2024", "08/02/2024"))["games"] == 2


def test_a_longer_file_settles_a_shorter_ones_dates():
    games = read(dated("1/2/2024"), dated("1/2/2024", "1/31/2024"))
    assert games.dates() == ["2024-01-02", "2024-01-31"]


def test_order_without_years():
    def scores(text):
        return [row[2] for row in rows_of(read(text))]

    assert scores(dated("Dec 20", "Dec 27", "Jan 3")) == [1, 2, 3]
    assert scores(dated("Jan 3", "Dec 27", "Dec 20")) == [3, 2, 1]
    assert scores("week," + HEADER + "3,A,B,1,0\n2,A,B,2,0\n2,A,B,3,0\n1,A,B,4,0\n") == [4, 3, 2, 1]
    assert scores("week," + HEADER + "1,A,B,1,0\n3,A,B,2,0\n2,A,B,3,0\n") == [1, 2, 3]


def test_a_date_given_once_carries_down_with_a_note():
    games = read(dated("2024-01-02", "", "2024-01-09") + ",A,B,,\n")
    assert games.dates() == ["2024-01-02", "2024-01-02", "2024-01-09", None]
    assert "line 3" in games.notes[0]


def test_named_rounds_and_a_postseason_follow_the_numbered_weeks():
    assert read(
        "week," + HEADER + "Week 1,A,B,1,0\nWeek 2,A,B,1,0\nWeek 2,B,C,1,0\nSemi,A,C,1,0\nFinal,A,B,1,0\n"
    ).week.tolist() == [1, 2, 2, 3, 4]
    assert read(
        "week,season_type," + HEADER + "1,regular,A,B,1,0\n2,regular,A,B,1,0\n1,postseason,A,B,1,0\n"
    ).week.tolist() == [1, 2, 3]


def test_how_long_a_bout_lasted_is_not_its_time_of_day():
    lengths = [f"{seconds // 60}:{seconds % 60:02}" for seconds in range(299, 0, -4)]
    rows = [f"2024-03-02,P{n},P{n + 1},{length}\n" for n, length in enumerate(lengths)]
    games = read("date,winner,loser,time\n" + "".join(rows))
    assert [games.teams[team] for team in games.home] == [f"P{n}" for n in range(len(lengths))]


def test_a_saturday_night_game_is_played_on_saturday(real, answer):
    rows = answer("colley", real / "cfbd-2021.csv", "--until", "2021-10-09")["rows"]
    assert [(row["wins"], row["losses"]) for row in rows if row["team"] == "Alabama"] == [(5, 1)]
