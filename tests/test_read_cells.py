"""Names, scores, dates and noise, as people type them."""

import io

import pandas as pd
import pytest

from rankcli import DataError

from .support import DATED, HEADER, by_team, read, rows_of, wins, write

CLEAN = [("Ash", "Birch", 3, 1), ("Birch", "Cedar", 2, 2)]
BODY = "Ash,Birch,3,1\nBirch,Cedar,2,2\n"


@pytest.mark.parametrize(
    "text",
    [
        "Spring league, 2024\n\nExported,today\n" + HEADER + BODY,
        "# from the club's site\n#\n" + HEADER + "# week one\n" + BODY,
        "# " + HEADER + BODY,
        "sep=,\n" + HEADER + BODY + ",,,\n\n   \n",
        HEADER + "Ash,Birch,3,1\n" + HEADER + "Playoffs,,,\n---,---,---,---\nBirch,Cedar,2,2",
        HEADER + ",,pts,pts\n" + BODY + "Cedar,BYE,,\n",
        HEADER + "Ash,Birch,3,1,,\r\nBirch,Cedar,2,2,\r\n",
        'home, away, home score, away score\n"Ash", "Birch", 3, 1\n Birch , Cedar ,2.0, 2e0\n',
        HEADER + "(3) Ash,#12 Birch,3 (OT),１\nNo. 9 Birch,Cedar,2,2*\n",
        "```csv\n" + HEADER + BODY + "```\n",
        "| home | away | score |\n|---|---|---|\n| Ash | Birch | 3-1 |\n"
        "| Birch | Cedar | 2 - 2 (4-3 pens) |\n",
        'home,away,hg,ag,notes\nAsh,Birch,3,1,"rain,\nthen sun"\nBirch,Cedar,2,2\n',
    ],
)
def test_noise_changes_nothing(text):
    games = read(text)
    assert (rows_of(games), games.notes, sorted(games.teams)) == (CLEAN, (), ["Ash", "Birch", "Cedar"])


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("Total,,5,3", "totals"),
        ("Ash,Cedar,cancelled,", "cancelled"),
        ("# Ash,Cedar,9,0", "commented out"),
        ("TBD,TBD,,", ""),
    ],
)
def test_rows_that_someone_might_expect_to_count_are_noted(row, reason):
    games = read(HEADER + BODY + row + "\n")
    assert rows_of(games) == CLEAN
    assert [f"({reason}): line 4" in note for note in games.notes] == [True] * bool(reason)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Ash,Cedar,1o,2", "column 'home_score': '1o' is not a number"),
        ("Ash,Cedar,inf,2", "'inf' is not a number"),
        ("Ash,Cedar,#REF!,2", "'#REF!' is not a number"),
        ("Ash,Cedar,3,", "column 'away_score' has none"),
        ("Ash,Cedar,P,2", "column 'home_score' has none"),
        ("Ash,Cedar,3", "column 'away_score' has none"),
        ("Ash,ash ,1,0", "plays itself"),
        ("Ash,,1,0", "no team in column 'away'"),
        ("Ash,,,", "no team in column 'away'"),
        (",,1,0", "no team in column 'home'"),
        ("Ash;Cedar;1;0", "not split into columns"),
        ("Ash 1 Cedar 0", "not split into columns"),
        ("Ash,Cedar,1,5,2", "more cells than the header"),
        ('Ash,"Cedar,1,0\nAsh,Birch,2,0\nBirch,Ash,1,1', "opens a quote"),
        ("Ash,Cedar,forfeit,forfeit", "does not say who won"),
        ("Ash,Cedar,W,L", "W or L in place of a score"),
    ],
)
@pytest.mark.parametrize(
    "before", ["", 'Ash,"Old\nOak",1,0\n\n'], ids=["regular", "after a cell of two lines"]
)
def test_a_broken_game_is_an_error_with_its_true_line(row, words, before):
    with pytest.raises(DataError) as caught:
        read("Title\n\n" + HEADER + BODY + before + row + "\n")
    assert f"line {6 + before.count(chr(10))}" in str(caught.value) and words in str(caught.value)


def test_stray_quotes_cannot_swallow_games():
    with pytest.raises(DataError, match="line 2 opens a quote"):
        read('home,away,hg,ag,notes\nA,B,1,0,"wet\nB,C,2,0,\nC,A,1,1,dry"\nA,B,0,0,\n')


def test_a_game_above_the_header_is_an_error():
    with pytest.raises(DataError, match="above the header"):
        read("Ash,Cedar,1,0\n" + HEADER + BODY)


@pytest.mark.parametrize("cells", [",", "P,P", "P-P,", "postponed,", "NA,NA", "-,-", "TBD,TBD"])
def test_an_unplayed_game_is_a_fixture(cells):
    assert rows_of(read(HEADER + BODY + f"Ash,Cedar,{cells}\n"))[-1] == ("Ash", "Cedar", None, None)


@pytest.mark.parametrize("cell", ["", "P-P", "postponed", "v"])
def test_an_unplayed_score_in_one_cell(cell):
    assert rows_of(read(f"home,score,away\nA,1-0,B\nB,{cell},C\n"))[-1] == ("B", "C", None, None)


def test_zeros_beside_a_status_are_not_a_draw():
    games = read("home,away,hg,ag,status\nA,B,0,0,final\nB,C,0,0,Postponed\nC,A,2,1,postponed\n")
    assert games.played.tolist() == [True, False, True]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BODY + "Ash,Cedar,forfeit,\n",
        HEADER + BODY + "Ash,Cedar,FF,W\n",
        "home,away,hg,ag,notes\n" + BODY + "Ash,Cedar,0,3,Won by forfeit\n",
        "home,away,hg,ag,forfeit\n" + BODY + "Ash,Cedar,0,3,yes\n",
        "home,away,score\nAsh,Birch,3-1\nBirch,Cedar,2-2\nAsh,Cedar,0-3 (w/o)\n",
    ],
)
def test_a_forfeit_counts_in_the_table_and_not_in_ratings(text, answer):
    assert by_team(answer("standings", stdin=text), "wins")["Cedar"] == 1
    rated = answer("colley", stdin=text)
    assert rated["games"] == 2 and "forfeit" in rated["notes"][0]
    assert answer("colley", "--forfeits", "count", stdin=text)["games"] == 3


def test_one_team_however_it_is_typed():
    games = read(
        wins(
            "Arsenal>Sa\u0303o Paulo",
            "arsenal >São  Paulo",
            "Arsenal>São\u00a0Paulo",
            "ARSENAL>St Mary’s",
            "St Mary's>Arsenal",
            "St Mary's>são paulo",
        )
    )
    assert sorted(games.teams) == ["Arsenal", "St Mary's", "São Paulo"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert list(read(wins("São Paulo>Köln").encode(encoding)).teams) == ["São Paulo", "Köln"]
    assert list(read(wins("Łódź>Plzeň").encode("cp1250"), encoding="cp1250").teams) == ["Łódź", "Plzeň"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["29,7", "30"], [29.7, 30]),
        (["1,234", "950"], [1234, 950]),
        (["1.234,5", "12"], [1234.5, 12]),
        (["1 234", "7"], [1234, 7]),
        (["1.250", "2"], [1.25, 2]),
        (["55%", "45%"], [55, 45]),
    ],
)
def test_a_column_decides_its_decimal_mark(cells, expected):
    assert (
        read("t1;t2;s1;s2;yd1;yd2\n" + "".join(f"A;B;1;0;{cell};1\n" for cell in cells))
        .stat("yards")[0]
        .tolist()
        == expected
    )


def test_an_ambiguous_number_is_an_error():
    with pytest.raises(DataError, match="thousands or a decimal"):
        read("t1;t2;s1;s2\nA;B;1.234;1\nA;B;950;1\n")


def dated(*days):
    return DATED + "".join(f'"{day}",A,B,{number},0\n' for number, day in enumerate(days, 1))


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


def test_dates_are_read_one_way_for_the_whole_file():
    with pytest.raises(DataError, match="line 4, column 'date': '1/25/2024'"):
        read(dated("13/1/2024", "14/1/2024", "1/25/2024"))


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


def test_aliases_merge_and_near_matches_do_not(answer):
    text = wins("UAB>Washington", "Alabama-Birmingham>Washington State", "Washington>Washington State")
    teams = write(
        "teams.csv",
        "team,aliases,conference\nAlabama-Birmingham,UAB; Blazers,East\nWashington,,West\n"
        "Washington State,,West\n",
    )
    assert by_team(answer("colley", "--teams", teams, stdin=text), "wins") == {
        "Alabama-Birmingham": 2,
        "Washington": 1,
        "Washington State": 0,
    }
    assert by_team(answer("colley", "--teams", teams, "--only", "conference=west", stdin=text), "rank") == {
        "Washington": 1,
        "Washington State": 2,
    }
    assert answer("check", stdin=text)["notes"] == []


@pytest.mark.parametrize(
    ("teams", "words"),
    [
        ("team,alias\nA,X\nB,X\n", "already means"),
        ("colour,size\nred,1\n", "no column of team names"),
        ("team,conference\nY,1\n", "names none"),
        ("team,deduction\nA,lots\n", "line 2"),
    ],
)
def test_a_bad_teams_file(teams, words):
    with pytest.raises(DataError, match=words):
        read(wins("A>B"), teams=io.StringIO(teams))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Home,Score,Away\nA,2-1,B\nB,15:00,A\nA,19:45,C\n",
            [("A", "B", 2, 1), ("B", "A", None, None), ("A", "C", None, None)],
        ),
        ("Heim,Ergebnis,Gast\nA,28:27,B\nB,21:25,A\n", [("A", "B", 28, 27), ("B", "A", 21, 25)]),
        ("Home,Away,Score,Home Points,Away Points\nA,B,17-17,3,2\n", [("A", "B", 17, 17)]),
        (
            "Winner,Loser,WPts,LPts,Wsets,Lsets,Comment\nA,B,7,90,2,1,\nB,C,90,8,0,1,Retired\n",
            [("A", "B", 2, 1), ("B", "C", None, None)],
        ),
        (
            "Tm,,Opp,W/L,R,RA,GB\nNYY,,SFG,W,5,0,Tied\nNYY,@,BAL,W,4,1,1.0\n",
            [("NYY", "SFG", 5, 0), ("BAL", "NYY", 1, 4)],
        ),
        (
            "Team,Opponent,Result\nA,at B,W 3-1\nA,B,L 2-1\nA,vs. C,W 2-1\n",
            [("B", "A", 1, 3), ("A", "B", 1, 2), ("A", "C", 2, 1)],
        ),
        ("t1,s1,t2,s2\nA,3,@B,1\n@A,2,B,0\n", [("B", "A", 1, 3), ("A", "B", 2, 0)]),
        (wins("@ann>@bea", "@bea>Cy"), [("@ann", "@bea", 1), ("@bea", "Cy", 1)]),
        (
            "Winner,Loser,Draw,Method\nA,B,No,KO\nB,C,Yes,\nC,A,,Split draw\n",
            [("A", "B", 1), ("B", "C", 0.5), ("C", "A", 0.5)],
        ),
        ("t1,s1,t2,s2,home_team\nAsh,1,None,0,None\n", [("None", "Ash", 0, 1)]),
        ("Winner,Loser,Result\nAnn,Bea,Fall 1:52\n", [("Ann", "Bea", 1)]),
        (
            "Home,Score,Away\nQatar qa,0–2,ec Ecuador\nEcuador ec,1–1,nl Holland\n",
            [("Qatar", "Ecuador", 0, 2), ("Ecuador", "Holland", 1, 1)],
        ),
        ("Team,Opponent,Result,Score\nA,B,L,3-1\n", [("A", "B", 1, 3)]),
        (
            'Player 1,Player 2,Score\nAnn,Bob,"4-6, 6-3, 7-6(2)"\nBob,Cy,1-6 2-6\n',
            [("Ann", "Bob", 2, 1), ("Bob", "Cy", 0, 2)],
        ),
        (
            "home,away,hg,ag,status\nA,B,1,0,In Progress\nB,C,1,0,no forfeit\n",
            [("A", "B", None, None), ("B", "C", 1, 0)],
        ),
        (HEADER + "A,B,1,0\nA,- Bye -,,\nB,Bye 1,3,0\n1st Place,Winner Game 2,,\n", [("A", "B", 1, 0)]),
        ("Home,Away,hg,ag,Location\nX,Y,1,0,A\nY,X,2,0,B\n", [("X", "Y", 1, 0), ("Y", "X", 2, 0)]),
        ("team_1,team_2,result_1,result_2\nX,Y,13,16\n", [("X", "Y", 13, 16)]),
        (
            '{"rounds": [{"name": "1", "matches": [{"team1": "X", "team2": "Y", "score": {"ft": [1, 0]}}]}]}',
            [("X", "Y", 1, 0)],
        ),
    ],
)
def test_the_habits_of_other_sports_and_sites(text, expected):
    games = read(text)
    assert (rows_of(games), games.notes, games.forfeit.any()) == (expected, (), False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Weight,Winner,Loser\n125,Ann,Bea\n133,Bea,Cy\n", "weight class"),
        (
            "Date,Team,Opponent,GF,GA\n2023-08-12,Arsenal,Forest,2,1\n2023-08-12,Nottingham,Arsenal,1,2\n",
            "spelt two ways",
        ),
        (HEADER + "Ash,Birch,2,1\nAsh,Cedar,2,1\nStandings,,,\nAsh,2,2,0\n", "a number for a team's name"),
        (HEADER + BODY + "Ash,Cedar,-1,-1\n", "leave them blank"),
        (dated(*(f"2024-09-{day}" for day in range(10, 16)), "2042-09-17"), "line 8) is dated"),
        (dated("2024-01-09", "15/09/2024"), "swapped their day and month"),
        (wins("The Swan>Oak", "Oak>The Swan", "Swan>Oak"), "may be 'The Swan'"),
        ("winner,loser,score\nA,B,6-1 6-2\nB,C,W/O\n", "forfeit"),
    ],
)
def test_doubts_are_notes(text, words, answer):
    assert words in answer("colley", stdin=text)["notes"][0]


def test_sheets_of_a_workbook(answer):
    with pd.ExcelWriter("league.xlsx") as book:
        pd.DataFrame({"Team": ["A"], "W": [1], "L": [0]}).to_excel(book, sheet_name="Table", index=False)
        for week, loser in (("Week 1", "B"), ("Week 2", "C")):
            pd.DataFrame({"winner": ["A"], "loser": [loser]}).to_excel(book, sheet_name=week, index=False)
    assert (
        "Only sheet 'Week 1' of league.xlsx was read, not 'Week 2'"
        in answer("colley", "league.xlsx")["notes"][0]
    )
    assert answer("colley", "league.xlsx", "--sheet", "week 1", "--sheet", "Week 2")["games"] == 2


def test_aliases_may_be_separated_by_commas_and_a_lost_deduction_is_noted():
    games = read(
        wins("Man Utd>Anchor", "MUFC>Anchor"),
        teams=io.StringIO('team,aliases,deduction\nUnited,"Man Utd, MUFC",\nAnchr,,3\n'),
    )
    assert list(games.teams) == ["United", "Anchor"] and "Did you mean 'Anchor'?" in games.notes[0]
