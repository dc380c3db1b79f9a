"""Rules as data: presets, points and bad rules files."""

from itertools import combinations
from pathlib import Path

import pytest

from rankcli.league.rulebook import presets

from .support import (
    HEADER,
    HOCKEY,
    ROOT,
    as_csv,
    by_team,
    order,
    wins,
    write,
)

RUGBY = "home,away,home_score,away_score,home_tries,away_tries\n"


@pytest.mark.parametrize("preset", presets())
def test_a_copy_of_a_preset_is_the_preset(preset, answer):
    text = presets()[preset].read_text(encoding="utf-8")
    assert len(text.splitlines()) <= 30 and any(word.startswith(("19", "20")) for word in text.split()[:30])
    games = "home,away,home_score,away_score,home_tries,away_tries,ot\nAshford,Birchwood,3,2,4,0,OT\n"
    teams = write("teams.csv", "team,conference,division\nAshford,E,N\nBirchwood,E,N\n")
    copy, named = (
        answer("standings", "--rules", rules, "--teams", teams, stdin=games)["rows"]
        for rules in (write("copy.toml", text), preset)
    )
    assert copy == named and named[0]["team"] == "Ashford"


def test_no_league_is_named_in_the_code():
    code = "".join(path.read_text(encoding="utf-8").lower() for path in (ROOT / "rankcli").rglob("*.py"))
    assert not [
        name for name in ("nfl", "nhl", "la-liga", "serie-a") if f'"{name}' in code or f" {name} " in code
    ]


def test_points_for_overtime_and_shootouts(table):
    assert table(HOCKEY, "nhl") == {"C": 3, "B": 3, "A": 2}
    rules = "[points]\nwin = 3\novertime-win = 2\novertime-loss = 1\nshootout-loss = 0.5"
    assert table(HOCKEY, rules) == {"C": 3.5, "B": 3, "A": 2}


def test_a_shootout_is_worth_a_goal_where_the_rules_say(table):
    assert table("home,away,score\nA,B,2-2 (3-1 pens)\n", "nhl", field="scored") == {"A": 3, "B": 2}


def test_bonuses(table):
    games = RUGBY + "A,B,30,23,4,4\nB,C,10,18,1,3\nC,A,20,20,4,0\n"
    assert table(games, "rugby") == {"A": 7, "C": 7, "B": 2}
    ahead = '[points]\nwin = 4\ndraw = 2\n[[bonus]]\nstat = "margin:tries"\nat-least = 3\n'
    assert table(games, ahead, field="bonus") == {"C": 1, "A": 0, "B": 0}
    assert table(games, '[[bonus]]\nstat = "score"\nper = 10\npoints = 0.5', field="bonus")["A"] == 2.5


def test_a_grand_slam_needs_all_five_games(table):
    games = [(a, b, 20, 0, 1, 0) for a, b in combinations("ABCDEF", 2)]
    assert table(RUGBY + as_csv(games), "rugby")["A"] == 23
    assert table(RUGBY + as_csv(games[1:]), "rugby")["A"] == 16
    assert table(RUGBY + as_csv(game for game in games if "F" not in game), "rugby")["A"] == 16


def test_forfeits_and_byes(table):
    text = "week,home,away,score\n1,A,B,3-0 forfeit\n1,C,BYE,\n2,B,C,double forfeit\n2,A,BYE,\n3,A,C,1-1\n"
    rules = "[points]\nwin = 3\ndraw = 1\nforfeit-loss = -1\nbye = 2"
    assert table(text, rules) == {"A": 6, "C": 2, "B": -2}
    assert table(text, "football") == {"A": 4, "C": 1, "B": 0}


def test_a_bye_counts_for_a_player_whose_initials_are_wo(table):
    assert table("Round,White,Black,Result\n1,MA,PA,1-0\n1,WO,BYE,1-0\n2,WO,MA,1-0\n")["WO"] == 2


def test_a_walkover_has_no_place_in_the_table(table):
    text = "Round,White,Black,Result\n1,Ana Roemer,Ben Poelman,1-0\n1,Cy Doeblin,WO,1-0\n"
    text += "2,Ben Poelman,Cy Doeblin,0-1\n"
    assert table(text) == {"Cy Doeblin": 2, "Ana Roemer": 1, "Ben Poelman": 0}


def test_byes_in_chess_follow_their_round(table, answer):
    text = "Round,White,Black,Result\n1,Eve,BYE,1-0\n1,Ana,Ben,1-0\n2,Ben,bye,½-½\n2,Eve,Ana,½-½\n"
    text += "3,Ana,half-point bye,\n3,Ben,Eve,0-1\n4,BYE,Eve,0-1\n4,Ben,Ana,1-0\n"
    assert table(text) == {"Eve": 3.5, "Ana": 2, "Ben": 1.5}
    assert table(text, "", "--until-week", "2") == {"Ana": 1.5, "Eve": 1.5, "Ben": 0.5}
    assert table("".join(text.splitlines(keepends=True)[:3])) == {"Ana": 1, "Eve": 1, "Ben": 0}
    expected = by_team(
        answer("simulate", "elo", "--until-week", 2, "--runs", 20, stdin=text), "expected_points"
    )
    assert sum(expected.values()) == pytest.approx(7)


def test_the_sheets_own_points(table, answer, refusal):
    header = "home,away,home_score,away_score,home_points,away_points\n"
    own = header + "A,B,30,28,5,1\nB,C,10,10,2,2\nC,A,10,30,0,4\n"
    assert table(own) == {"A": 9, "B": 3, "C": 2}
    assert table(own, "", "--points", "2,1,0")["A"] == 4
    assert "line 5) has a result but no points" in refusal("standings", stdin=own + "A,C,5,0,,\n")
    assert (
        sum(
            by_team(
                answer("simulate", "elo", "--runs", 50, stdin=own + "A,C,,,,\n"), "expected_points"
            ).values()
        )
        >= 18
    )
    running = answer("standings", stdin=header + "A,B,1,0,10,13\nB,C,2,0,16,15\nC,A,0,1,15,13\n")
    assert by_team(running, "points")["A"] == 6 and "--points own" in running["notes"][0]


def test_the_points_system_is_the_same_in_every_week(answer):
    games = [(1, "A", "B", 5, 3), (1, "C", "D", 4, 2), (2, "A", "C", 3, 3), (2, "B", "D", 4, 4)]
    for week in (1, 2):
        table = answer("standings", "--until-week", week, stdin="week," + HEADER + as_csv(games))
        assert table["options"]["points"] == [3, 1, 0]


def test_rules_in_a_settings_file(answer):
    write("rank.toml", 'rules = "nhl"')
    assert order(answer("standings", stdin=HOCKEY)) == ["C", "B", "A"]
    write("rank.toml", 'rules = "ours.toml"')
    write("ours.toml", 'base = "nhl"\n[points]\nwin = 3')
    assert by_team(answer("standings", stdin=HOCKEY), "points") == {"C": 4, "B": 4, "A": 3}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("tiebrake = []", "unknown key 'tiebrake'. Did you mean 'tiebreak'?"),
        ("[points]\nwins = 3", "[points] in rules.toml has an unknown key 'wins'. Did you mean 'win'?"),
        ('tiebreak = ["diference"]', "Did you mean 'difference'?"),
        ('tiebreak = ["wins:tries"]', "takes none"),
        ('[points]\nwin = "three"', "win must be a number"),
        ("[points]\ndraw = 1", "points for a win"),
        ("points = 3", "must be a table"),
        ("[[bonus]]\npoints = 1", "needs a stat"),
        ('[points.scores]\n"3-0" = 3', "both sides' points"),
        ("[playoffs]\nqualify = 4\nbest-of = 4", "odd number"),
        ("[playoffs]\nreseed = true", "qualify = 4"),
        ("[until.last]\norder = 'wins'", "must name a year"),
        ("[until.1900]\nodrer = 'wins'", "Did you mean 'order'?"),
        ('record = "W-X"', "W-D-L"),
        ("order = wins", "not valid TOML"),
    ],
)
def test_a_bad_rules_file(rules, message, refusal):
    assert message in refusal("standings", "--rules", write("rules.toml", rules), stdin=HOCKEY, code=2)


@pytest.mark.parametrize(
    ("rules", "text", "message"),
    [
        ("rugby", HEADER + "A,B,20,10\n", "Add the columns home_tries and away_tries"),
        ("rugby", RUGBY + "A,B,20,10,2,1\nB,A,20,10,,\n", "line 3) has no figure for tries"),
        ("nhl", HEADER + "A,B,2,1\n", "--column overtime=HEADER"),
        ("nhl", HOCKEY + "A,B,1,1,\n", "is a draw, and nhl has no points for that"),
        ("volleyball", HEADER + "A,B,25,20\n", "a score of 25-20"),
        ("football", wins("A>B"), "needs scores"),
        ("nfl", HEADER + "A,B,20,10\n", "--teams file with a conference column"),
    ],
)
def test_rules_that_the_games_do_not_allow(rules, text, message, refusal):
    assert message in refusal("standings", "--rules", rules, stdin=text)


def test_other_bad_input(refusal):
    assert "Did you mean 'la-liga'?" in refusal("standings", "--rules", "la-lega", stdin=HOCKEY, code=2)
    teams = write("teams.csv", "team,adjustment\nA,two\n")
    assert "such as 2 or -3" in refusal("standings", "--teams", teams, stdin=HOCKEY)
    rules = write("rules.toml", "")
    assert "would replace" in refusal(
        "standings", "--rules", rules, "--format", "csv", "-o", rules, stdin=HOCKEY, code=2
    )


OWN = "Home,Away,Score,Home Pts,Away Pts\nAsh,Birch,30-10,5,0\nBirch,Cedar,20-18,4,1\n"


def test_own_points_of_rounds_without_a_game(table, refusal):
    assert table(OWN + "Birch,BYE,,4,0\nAsh,Cedar,abandoned,2,2\n") == {"Birch": 8, "Ash": 7, "Cedar": 3}
    assert "line 4) has points but no result" in refusal("standings", stdin=OWN + "Ash,Cedar,P-P,2,2\n")


@pytest.mark.parametrize(
    ("cell", "points"),
    [
        *((cell, 0.5) for cell in ("1/2", "1/2-0", "draw", "half", "=", "½", "0.5")),
        ("", 1),
        ("1", 1),
        ("+/-", 1),
        ("0", 0),
    ],
)
def test_the_result_of_a_bye(cell, points, table):
    assert (
        table(f"Round,White,Black,Result\n1,Ann,Bob,1-0\n2,Cy,Ann,1/2-1/2\n2,Bob,bye,{cell}\n")["Bob"]
        == points
    )


def test_a_bye_with_a_result_that_is_not_understood(refusal):
    assert "not the result of a bye" in refusal(
        "standings", stdin="White,Black,Result\nAnn,Bob,1-0\nCy,bye,ill\n"
    )


def test_two_deductions_add_up(answer):
    result = answer("standings", "--teams", write("teams.csv", "team,deduction\nAsh,3\nAsh,1\n"), stdin=OWN)
    assert by_team(result, "adjustment")["Ash"] == -4 and "added to the first" in result["notes"][0]


def test_a_bonus_over_a_preset_keeps_its_others(table):
    rules = 'base = "rugby"\n[[bonus]]\nstat = "tries"\nat-least = 2'
    assert table(RUGBY + "A,B,20,15,4,2\n", rules, field="bonus") == {"A": 1, "B": 2}


def test_the_presets_can_be_found(answer):
    rows = answer("presets")["rows"]
    assert [row["preset"] for row in rows] == list(presets()) and all(
        Path(row["file"]).is_file() for row in rows
    )
