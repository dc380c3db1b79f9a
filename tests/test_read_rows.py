"""Noise, scores, fixtures and broken rows, as people type them."""

import pytest

from rankcli import DataError

from .support import BODY, HEADER, by_team, read, rows_of

CLEAN = [("Ash", "Birch", 3, 1), ("Birch", "Cedar", 2, 2)]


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
        ("Ash,Cedar,1.2.3,2", "'1.2.3' is not a number"),
        ("Ash,Cedar,inf,2", "'inf' is not a number"),
        ("Ash,Cedar,#REF!,2", "'#REF!' is not a number"),
        ("Ash,Cedar,3,", "column 'away_score' has none"),
        ("Ash,Cedar,P,2", "column 'home_score' has none"),
        ("Ash,Cedar,3", "column 'away_score' has none"),
        ("Ash,ash ,1,0", "plays itself"),
        ("Ash,,1,0", "no team in column 'away'"),
        ("Ash,,,", "no team in column 'away'"),
        (",,1,0", "no team in column 'home'"),
        ("Ash;Cedar;1;0;rain;late", "not split into columns"),
        ("Ash 1 Cedar 0", "not split into columns"),
        ("Ash,Cedar,1,5,2", "more cells than the header"),
        ('Ash,"Cedar,1,0\nAsh,Birch,2,0\nBirch,Ash,1,1', "opens a quote"),
        ("Ash,Cedar,forfeit,forfeit", "does not say who won"),
        ("Ash,Cedar,W,W", "does not fit 'W'"),
        ("Ash,Cedar,2 (or 3),1", "'2 (or 3)' is not a number"),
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


def test_a_rare_and_unknown_way_to_win_is_noted(run):
    rows = [f"P{n},P{n + 1},{'Annullert' if n == 7 else 'KO'}\n" for n in range(20)]
    assert "'Annullert'" in run("colley", stdin="winner,loser,win method\n" + "".join(rows)).err


def test_a_ditto_mark_far_down_a_file_is_the_cell_above(answer):
    rows = "".join(f"P{n},P{n + 1},2,1\n" for n in range(1500))
    result = answer("colley", stdin=f"home,away,home_score,away_score\n{rows}Ash,P0,3,0\n〃,P1,1,0\n")
    assert by_team(result, "wins")["Ash"] == 2
