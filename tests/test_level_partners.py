"""Players whom the results cannot tell apart share a rank, whatever the solver's rounding."""

import io
import random

import numpy as np
import pytest

import rankcli

HEADER = "team1_p1,team1_p2,team2_p1,team2_p2,score1,score2"


def ranks(games, method):
    text = "\n".join([HEADER, *(",".join(map(str, game)) for game in games), ""])
    return {
        row["team"]: row["rank"]
        for row in rankcli.rank(io.StringIO(text), method, quiet=True, min_games=0).rows
    }


@pytest.mark.parametrize("seed", range(20))
def test_a_first_evening_is_ranked_as_the_smallest_least_squares_solution_is(seed):
    dice, players = random.Random(seed), ["Ana", "Ben", "Cleo", "Dev", "Eli", "Fay"]
    games = [(*dice.sample(players, 4), *dice.choice([(10, 8), (8, 10), (9, 9)])) for _ in range(4)]
    found = ranks(games, "massey")
    design = np.array([[(name in game[:2]) - (name in game[2:4]) for name in found] for game in games])
    exact = (np.linalg.pinv(design) @ [game[4] - game[5] for game in games]).round(9)
    assert list(found.values()) == [1 + (exact > own).sum() for own in exact]


@pytest.mark.parametrize("method", ["bt", "massey"])
@pytest.mark.parametrize("pairs", [6, 250])
def test_partners_who_never_part(method, pairs):
    dice, games = random.Random(0), []
    # A ladder, on which each pair wins and loses against the next.
    for pair in range(pairs - 1):
        four = [f"{seat} {pair + step}" for step in (0, 1) for seat in ("Left", "Right")]
        games += [(*four, 10, dice.randrange(9)) for _ in range(dice.randint(1, 2))]
        games += [(*four, dice.randrange(9), 10) for _ in range(dice.randint(1, 2))]
    found = ranks(games, method)
    assert all(found[f"Left {pair}"] == found[f"Right {pair}"] for pair in range(pairs))


@pytest.mark.parametrize("method", ["bt", "massey"])
def test_an_extra_player_is_worth_nothing_where_one_always_plays_alone(method):
    games = ["Ana,Ben,Cleo,,10,4", "Ana,Ben,Cleo,,9,10", "Dev,Eli,Cleo,,10,7", "Dev,Eli,Ana,Ben,5,10"]
    text = "\n".join([HEADER, *games, "Dev,Eli,Ana,Ben,10,9", ""])
    assert rankcli.rank(io.StringIO(text), method, quiet=True).fitted["size_edge"] == pytest.approx(
        0, abs=1e-12
    )


def test_players_who_are_level_beside_sides_of_unequal_size():
    games = [
        ("Ben", "", "Eli", "Ana", 9, 9),
        ("Ben", "", "Ana", "Eli", 10, 8),
        ("Ben", "Eli", "Dev", "Ana", 9, 9),
        ("Cleo", "Eli", "Dev", "Ana", 10, 8),
    ]
    assert sorted(ranks(games, "bt").values()) == [1, 2, 3, 4, 4]
