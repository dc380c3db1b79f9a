"""Every shape and container gives back the games that were written."""

import gzip
import io
import json
from datetime import date, timedelta

import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from .support import as_csv, by_team, league, rank_text, read, rows_of

NAMES = [
    "Ash",
    "São Tomé",
    "Miami (FL)",
    "NA",
    "007",
    "49ers",
    "Miami [oh]",
    "=1+1",
    "a|b",
    "Oak, East",
    'The "Owls"',
    "京都",
    "None",
    "A",
    "B",
]


@st.composite
def seasons(draw):
    """(date, home, away, home score, away score), with no ties and one game a day."""
    names = draw(st.lists(st.sampled_from(NAMES), min_size=3, max_size=6, unique=True))
    games = []
    for day in range(draw(st.integers(2, 12))):
        home, away = draw(st.permutations(names))[:2]
        ours, theirs = draw(st.lists(st.integers(0, 120), min_size=2, max_size=2, unique=True))
        games.append((date(2023, 12, 25) + timedelta(day), home, away, ours, theirs))
    return games


def winner_first(game):
    day, home, away, ours, theirs = game
    return (day, home, ours, away, theirs, True) if ours > theirs else (day, away, theirs, home, ours, False)


def both_sides(game):
    day, home, away, ours, theirs = game
    return [(day, home, away, ours, theirs, "H"), (day, away, home, theirs, ours, "A")]


SCORED = {
    "home and away": lambda gs: [("date", "home_team", "away_team", "home_score", "away_score"), *gs],
    "visitor first": lambda gs: [
        ("Date", "Visitor", "PTS", "Home", "PTS"),
        *((d, a, y, h, x) for d, h, a, x, y in gs),
    ],
    "columns reversed": lambda gs: [("FTAG", "FTHG", "AwayTeam", "HomeTeam", "Date"), *(g[::-1] for g in gs)],
    "suffixes": lambda gs: [("schedule_date", "team_home", "team_away", "score_home", "score_away"), *gs],
    "German": lambda gs: [
        ("Datum", "Heim", "Gast", "Ergebnis"),
        *((d, h, a, f"{x} : {y}") for d, h, a, x, y in gs),
    ],
    "numbered, with a host": lambda gs: [
        ("t1", "s1", "t2", "s2", "home_team"),
        *((*winner_first(g)[1:5], g[1]) for g in gs),
    ],
    "team, score, team, score": lambda gs: [
        ("Team", "Score", "Team", "Score"),
        *((h, x, a, y) for _, h, a, x, y in gs),
    ],
    "two header rows": lambda gs: [
        ("Home", "", "Away", ""),
        ("Team", "Score", "Team", "Score"),
        *((h, x, a, y) for _, h, a, x, y in gs),
    ],
    "bare home and away scores": lambda gs: [
        ("Home Team", "Home", "Away", "Away Team"),
        *((h, x, y, a) for _, h, a, x, y in gs),
    ],
    "score in one cell": lambda gs: [
        ("Date", "Home", "Score", "Away"),
        *((d, h, f"{x}–{y}", a) for d, h, a, x, y in gs),
    ],
    "winner with H, A": lambda gs: [
        ("WTeam", "WScore", "LTeam", "LScore", "WLoc"),
        *((*winner_first(g)[1:5], "AH"[winner_first(g)[5]]) for g in gs),
    ],
    "winner with @": lambda gs: [
        ("Winner", "Pts", "at", "Loser", "Pts"),
        *((w, x, "" if home else "@", lo, y) for _, w, x, lo, y, home in map(winner_first, gs)),
    ],
    "two rows with an id": lambda gs: [
        ("game_id", "team", "points", "home_away"),
        *((n, s[1], s[3], s[5]) for n, g in enumerate(gs) for s in both_sides(g)),
    ],
    "two rows with an opponent": lambda gs: [
        ("date", "team", "opponent", "points", "opp_points", "venue"),
        *(s for g in gs for s in both_sides(g)),
    ],
    "one row with an opponent": lambda gs: [
        ("date", "team", "opponent", "gf", "ga", "venue"),
        *(both_sides(g)[g[3] % 2] for g in gs),
    ],
    "newest first": lambda gs: [("date", "home", "away", "hg", "ag"), *gs[::-1]],
}
UNSCORED = {
    "a side": lambda gs: [
        ("model_a", "model_b", "winner"),
        *((h, a, "model_a" if x > y else "model_b") for _, h, a, x, y in gs),
    ],
    "left or right": lambda gs: [
        ("winner", "left", "right"),
        *(("left" if x > y else "right", h, a) for _, h, a, x, y in gs),
    ],
    "a name": lambda gs: [
        ("Player 1", "Player 2", "Winner"),
        *((h, a, h if x > y else a) for _, h, a, x, y in gs),
    ],
    "a letter": lambda gs: [
        ("home", "away", "result"),
        *((h, a, "H" if x > y else "A") for _, h, a, x, y in gs),
    ],
    "flags": lambda gs: [
        ("model_a", "model_b", "winner_model_a", "winner_model_b", "winner_tie"),
        *((h, a, int(x > y), int(x < y), 0) for _, h, a, x, y in gs),
    ],
}


@pytest.mark.parametrize("shape", SCORED)
@given(games=seasons(), delimiter=st.sampled_from(",;\t|"), case=st.sampled_from([str, str.upper, str.lower]))
def test_shapes_with_scores(shape, games, delimiter, case):
    header, *rows = SCORED[shape](games)
    assert rows_of(read(as_csv([map(case, header), *rows], delimiter))) == [game[1:] for game in games]


@pytest.mark.parametrize("shape", UNSCORED)
@given(games=seasons())
def test_shapes_with_only_a_winner(shape, games):
    assume(shape != "a letter" or not any("A" in game[1:3] for game in games))  # a name outranks a letter
    assert rows_of(read(as_csv(UNSCORED[shape](games)))) == [
        (home, away, ours > theirs) for _, home, away, ours, theirs in games
    ]


def saved_by(method, **options):
    def save(frame):
        buffer = io.BytesIO()
        getattr(frame, method)(buffer, **options)
        return buffer.getvalue()

    return save


CONTAINERS = {
    "gzip": lambda frame: gzip.compress(frame.to_csv(index=False).encode()),
    "with an index": lambda frame: frame.to_csv(),
    "UTF-16": lambda frame: frame.to_csv(index=False, sep="\t").encode("utf-16"),
    "old Mac": lambda frame: frame.to_csv(index=False, lineterminator="\r").encode("utf-8-sig"),
    "xlsx": lambda frame: saved_by("to_excel", index=False, startrow=2, startcol=1)(
        frame.replace("=1+1", "formula")
    ),
    "parquet": saved_by("to_parquet"),
    "JSON records": lambda frame: frame.to_json(orient="records", indent=2, date_format="iso"),
    "JSON columns": lambda frame: frame.to_json(date_format="iso"),
    "JSON Lines": lambda frame: frame.to_json(orient="records", lines=True, date_format="iso"),
    "nested JSON": lambda frame: json.dumps(
        {
            "matches": [
                {
                    "date": str(d),
                    "teams": {"home": {"name": h}, "away": {"name": a}},
                    "goals": {"home": x, "away": y},
                }
                for d, h, a, x, y in frame.itertuples(index=False)
            ]
        }
    ),
    "DataFrame": lambda frame: frame.astype({"home": "category", "home_score": float}).set_index("date"),
}


@pytest.mark.parametrize("container", CONTAINERS)
@given(games=seasons())
def test_containers(container, games):
    frame = pd.DataFrame(games, columns=["date", "home", "away", "home_score", "away_score"]).astype(
        {"date": "datetime64[s]"}
    )
    found = read(CONTAINERS[container](frame))
    renamed = {"formula": "=1+1"}
    assert [(renamed.get(h, h), renamed.get(a, a), x, y) for h, a, x, y in rows_of(found)] == [
        game[1:] for game in games
    ]
    assert found.dates() == [str(game[0]) for game in games]


@pytest.mark.parametrize("container", ["parquet", "xlsx", "JSON Lines", "DataFrame"])
def test_a_missing_value_is_a_blank(container):
    frame = pd.DataFrame(
        {
            "date": pd.to_datetime(["2024-01-01", None]),
            "home": ["A", "B"],
            "away": ["B", "A"],
            "home_score": [1, None],
            "away_score": [0, None],
            "notes": ["x", None],
        }
    )
    assert rows_of(read(CONTAINERS[container](frame))) == [("A", "B", 1, 0), ("B", "A", None, None)]


def test_masseys_headerless_layout():
    games = read(
        "738000,20200801, 1, 1, 30, 2,-1, 20\n738001,20200802, 1,-1, 7, 3, 1, 9\n"
        "738002,20200803, 2, 0, 5, 3, 0, 4\n",
        teams=io.StringIO(" 1, Ash\n 2, Birch\n 3, Cedar\n"),
    )
    assert rows_of(games) == [("Ash", "Birch", 30, 20), ("Cedar", "Ash", 9, 7), ("Birch", "Cedar", 5, 4)]
    assert games.hosted.tolist() == [True, True, False]


def test_counts_of_wins_and_weights():
    games = read("home,away,home_wins,away_wins,draws\nA,B,4,3,1\nB,C,0,2,\nA,C,,,\n")
    assert rows_of(games) == [("A", "B", 1), ("A", "B", 0), ("A", "B", 0.5), ("B", "C", 0), ("A", "C", None)]
    assert games.weight.tolist() == [4, 3, 1, 2, 1]
    assert read("winner,loser,weight\nA,B,2.5\nB,C,0\nC,A,1\n").weight.tolist() == [2.5, 1]
    assert read("n,winner,loser\n1,A,B\n2,B,C\n3,C,A\n").weight.tolist() == [1, 1, 1]


def test_tennis_sets_are_not_a_score_and_chess_halves_are():
    assert rows_of(
        read(
            "winner_id,winner_name,loser_id,loser_name,score\n7,Ann,9,Bea,6-4 3-6 7-6(5)\n"
            "9,Bea,8,Cy,6-1 6-2\n"
        )
    ) == [("Ann", "Bea", 1), ("Bea", "Cy", 1)]
    assert rows_of(read("White,Black,Result\nAnn,Bea,1-0\nBea,Cy,1/2-1/2\nCy,Ann,½-½\n"))[1:] == [
        ("Bea", "Cy", 0.5, 0.5),
        ("Cy", "Ann", 0.5, 0.5),
    ]


def test_a_result_letter_sets_the_order_of_the_score():
    assert rows_of(read('Team,Opponent,Result\nA,B,W 24-17\nA,C,"L, 30-3"\n')) == [
        ("A", "B", 24, 17),
        ("A", "C", 3, 30),
    ]


def test_two_rows_that_both_say_away_are_neutral():
    games = read(
        "GAME_ID,TEAM_NAME,MATCHUP,PTS\n1,Ash,ASH @ BIR,90\n2,Ash,ASH @ CED,80\n1,Birch,BIR vs. ASH,91\n"
        "2,Cedar,CED @ ASH,70\n"
    )
    assert (rows_of(games), games.hosted.tolist()) == (
        [("Birch", "Ash", 91, 90), ("Ash", "Cedar", 80, 70)],
        [True, False],
    )


def test_statistics_under_their_usual_names():
    games = read(
        "HomeTeam,AwayTeam,FTHG,FTAG,HS,AS,HST,AST,HC,AC,HY,AY,B365H,B365D,B365A,Home TOP,Away TOP,"
        "homePassingYards,awayPassingYards\n"
        "A,B,1,0,9,8,5,4,3,2,1,0,2,3,4,31:30,28:30,200,-3\n"
    )
    assert {name: (home[0], away[0]) for name in games.source.stats for home, away in [games.stat(name)]} == {
        "points": (1, 0),
        "shots": (9, 8),
        "shots_on_target": (5, 4),
        "corners": (3, 2),
        "yellow_cards": (1, 0),
        "possession": (31.5, 28.5),
        "passing_yards": (200, -3),
    }
    assert rows_of(read("Home,Away,HS,AS\nA,B,3,2\n")) == [("A", "B", 3, 2)]


def test_weights_that_are_margins():
    rows = [(f"Team {n}", f"Team {n + 1}", 1 + 7 * n % 30) for n in range(25)]
    games = read(as_csv([("winner", "loser", "weight"), *rows]))
    assert rows_of(games) == [(*row, 0) for row in rows] and (games.weight == 1).all()
    assert "overrule it with --column weight=weight" in games.notes[0]


def test_a_column_called_opponent_something_can_choose_games():
    text = "team,opponent,result,opponent coach\nAsh,Birch,W,Lee\nAsh,Cedar,L,Kim\n"
    assert by_team(rank_text(text, "colley", where="opponent coach=Kim"), "rank") == {"Cedar": 1, "Ash": 2}


def test_team_logs_are_mirrored_even_if_a_few_are_missing():
    games = [game[1:] for game in league(3, mean=100)]
    mirrors = [(away, home, theirs, ours) for home, away, ours, theirs in games[4:]]
    assert len(read("team_a,team_b,score_a,score_b\n" + as_csv(games + mirrors))) == len(games)
