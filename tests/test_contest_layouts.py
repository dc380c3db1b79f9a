"""One simulated club's results, in every mixture of some habits, give its contests or a refusal."""

import json
import random
from collections import Counter

import pytest

from rankcli.errors import DataError

from .support import ROOT, as_csv, read

PLAYERS = ["Ana", "Ben", "Cy", "Dev", "Eve", "Finn", "Gus", "Hal", "Ivo"]
KEYS = {
    "game": lambda game: [game + 1],
    "date,round": lambda game: [day(game), game % 4 + 1],
    "timestamp": lambda game: [f"{day(game)} 18:{game % 4}5"],
    "date": lambda game: [day(game)],
}
# Of a side's score and place, and of its rivals' best score.
RESULTS = {
    "result": lambda score, place, rival: ["W" if place == 1 else "L"],
    "score": lambda score, place, rival: [score],
    "place": lambda score, place, rival: [place],
    "score,opponent_score": lambda score, place, rival: [score, rival],
}


def day(game):
    return f"2026-03-{game // 4 + 1:02}"


def club(*shapes, seed=2):
    """Contests of sides, each with its members, its score and its place."""
    dice, made = random.Random(seed), []
    for _ in range(20):
        sizes = dice.choice(shapes)
        names, scores = iter(dice.sample(PLAYERS, sum(sizes))), dice.sample(range(20, 60), len(sizes))
        places = [1 + sum(other > score for other in scores) for score in scores]
        members = [[next(names) for _ in range(size)] for size in sizes]
        made.append(list(zip(members, scores, places, strict=True)))
    return made


def cells(contest, side, result):
    return RESULTS[result](*side[1:], max(other[1] for other in contest if other is not side))


def in_order(contests):
    """Each side's members and how many sides beat it, whatever the order of the contests."""
    return Counter(
        frozenset((frozenset(names), sum(other < place for _, other in contest)) for names, place in contest)
        for contest in contests
    )


def expected(made, result="place"):
    last = 2 if result == "result" else len(PLAYERS)
    return in_order([(names, min(place, last)) for names, _, place in contest] for contest in made)


def found(text):
    games = read(text)
    games = games.take(games.played)
    entries = games.entries
    names = [name.split(" / ") for name in entries.names(games.teams, entries.contest.argsort(kind="stable"))]
    sides = list(zip(names, games.places.tolist(), strict=True))
    return in_order(
        sides[start : start + size] for start, size in zip(entries.first_side, entries.sizes, strict=False)
    )


def table(headers, rows):
    return ",".join(filter(None, headers)) + "\n" + as_csv(rows)


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("result", RESULTS)
@pytest.mark.parametrize("names", ["player1,player2", "name_a,name_b", "attack,defense"])
@pytest.mark.parametrize("team", ["", "team"])
def test_a_row_for_each_pair(key, result, names, team):
    made = club((2, 2))
    rows = (
        [*KEYS[key](game), *"AB"[at] * bool(team), *side[0], *cells(contest, side, result)]
        for game, contest in enumerate(made)
        for at, side in enumerate(contest)
    )
    assert found(table([key, team, names, result], rows)) == expected(made)


@pytest.mark.parametrize("key", ["game", "date"])
@pytest.mark.parametrize("names", ["team,player1,player2", "team,pair"])
@pytest.mark.parametrize(
    "habit", ["empty rows", "key once", "header again", "lower case", "fixture", "singles"]
)
def test_a_row_for_each_pair_as_people_type_it(key, names, habit):
    made, rows = club((2, 2), (2, 2), *[(1, 1)] * (habit == "singles")), []
    for game, contest in enumerate(made):
        for at, (members, _, place) in enumerate(contest):
            label = "" if at and habit == "key once" else KEYS[key](game)[0]
            result = "" if habit == "fixture" and game > 17 else "WL"[place - 1]
            typed = [" & ".join(members)] if "pair" in names else [*members, ""][:2]
            rows.append(
                [label, "AB"[at], *typed, result.lower() if habit == "lower case" and game % 3 else result]
            )
        rows += [[""] * len(rows[0])] * (habit == "empty rows")
        rows += [[key, *names.split(","), "result"]] * (habit == "header again" and game % 4 == 1)
    assert found(table([key, names, "result"], rows)) == expected(made[: 18 if habit == "fixture" else None])


def test_a_row_for_each_player_of_doubles_and_singles():
    made = club((2, 2), (2, 2), (1, 1))
    rows = (
        [game, name, score] for game, each in enumerate(made, 1) for names, score, _ in each for name in names
    )
    assert found(table(["game,player,score"], rows)) == expected(made)


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("result", ["result", "place"])
def test_a_row_for_each_of_three_pairs(key, result):
    made = club((2, 2, 2))
    rows = (
        [*KEYS[key](game), *side[0], *cells(contest, side, result)]
        for game, contest in enumerate(made)
        for side in contest
    )
    assert found(table([key, "player1,player2", result], rows)) == expected(made, result)


@pytest.mark.parametrize("between", ["-", " - ", " x ", " / "])
def test_a_pair_in_one_cell_is_no_match(between):
    made = club((2, 2))
    rows = (
        [day(game), between.join(side[0]), *cells(contest, side, "result")]
        for game, contest in enumerate(made)
        for side in contest
    )
    assert found(table(["date,players,result"], rows)) == expected(made)


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("result", ["result", "score", "place"])
@pytest.mark.parametrize("team", ["AB", "each game's own"])
@pytest.mark.parametrize("shapes", [[(2, 2)], [(2, 3), (3, 3), (2, 2)]])
def test_a_row_for_each_player(key, result, team, shapes):
    made = club(*shapes)
    rows = (
        [*KEYS[key](game), name, "AB"[at] + str(game) * (team != "AB"), *cells(contest, side, result)]
        for game, contest in enumerate(made)
        for at, side in enumerate(contest)
        for name in side[0]
    )
    text = table([key, "player,team", result], rows)
    if key == "date" and len(shapes) > 1:
        with pytest.raises(DataError):  # nothing shows where one game ends
            read(text)
    else:
        assert found(text) == expected(made)


@pytest.mark.parametrize("headers", ["play_id,Name,side,VP,kills", "No.,Name,team,Placement,elo"])
def test_what_partners_share_is_no_games_id(headers):
    made, result = club((2, 2))[:6], "score" if "VP" in headers else "place"
    rows = (
        [game + 1, name, "AB"[at], *cells(contest, side, result), PLAYERS.index(name) + game]
        for game, contest in enumerate(made)
        for at, side in enumerate(contest)
        for name in side[0]
    )
    assert found(table([headers], rows)) == expected(made)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("key", ["round", "match"])
def test_singles_two_to_a_round_stay_singles(key, seed):
    dice, made = random.Random(seed), []
    for _ in range(10):
        four = dice.sample(PLAYERS[:4], 4)
        for pair in (four[:2], four[2:]):
            made.append(
                [([name], 0, place) for name, place in zip(pair, dice.sample([1, 2], 2), strict=True)]
            )
    rows = (
        [at // 2 + 1, *first[0], *second[0], "WL"[first[2] - 1]] for at, (first, second) in enumerate(made)
    )
    assert found(table([key, "player1,player2,result"], rows)) == expected(made)


@pytest.mark.parametrize(
    ("headers", "flags"), [("date,player1,player2,won", "10"), ("date,p1,p2,winner", "12")]
)
def test_singles_that_are_turned_round_in_every_other_row_stay_singles(headers, flags):
    made = [
        [([f"Ace {game}"], 0, 1 + game % 2), ([f"Rival {game % 9}"], 0, 2 - game % 2)] for game in range(45)
    ]
    each_day = 5 if flags == "10" else 4
    rows = ([day(4 * (at // each_day)), *a[0], *b[0], flags[at % 2]] for at, (a, b) in enumerate(made))
    assert found(table([headers], rows)) == expected(made)


@pytest.mark.parametrize(
    ("headers", "row"),
    [
        ("player_a1,player_b1,player_a2,player_b2,score_a,score_b", "{0},{2},{1},{3},{4},{5}"),
        ("player_a1,player_a2,player_b1,player_b2,score1,score2", "{0},{1},{2},{3},{4},{5}"),
        ("home_player_a,home_player_b,away_player_a,away_player_b,score", "{0},{1},{2},{3},{4}-{5}"),
        (
            "yellow_p1,yellow_p2,black_p1,black_p2,score,yellow_own_goals,black_own_goals",
            "{0},{1},{2},{3},{4}-{5},1,0",
        ),
        ("t1p1,t1p2,t2p1,t2p2,t1,t2,goals1,goals2,goals3,goals4", "{0},{1},{2},{3},{4},{5},0,{4},{5},{4}"),
        ("left1,right1,left2,right2,left_score,right_score", "{0},{2},{1},{3},{4},{5}"),
        ("player,partner,opponent1,opponent2,opp_score,my_score", "{0},{1},{2},{3},{5},{4}"),
        ("red_off,red_def,blue_off,blue_def,red,blue,winner", "{0},{1},{2},{3},{4},{5},{6}"),
        ("red_off,red_def,blue_off,blue_def,red,blue,score", "{0},{1},{2},{3},Lions,Tigers,{4}-{5}"),
        (
            "player,partner,opponent1,opponent2,my_score,opp_score,goals1,goals2,goals3,goals4",
            "{0},{1},{2},{3},{4},{5},0,{4},{5},0",
        ),
    ],
)
def test_a_row_for_each_game(headers, row):
    made = club((2, 2))
    rows = (row.format(*a[0], *b[0], a[1], b[1], "red" if a[2] == 1 else "blue") for a, b in made)
    assert found("\n".join([headers, *rows])) == expected(made)


@pytest.mark.parametrize("further", ["", "Weather"])
def test_a_column_for_each_name_with_ordinals(further):
    made = club((1,) * 3, (1,) * 4)
    names, ordinals = [*PLAYERS, "Zed"], {1: "1st", 2: "2nd", 3: "3rd", 4: "4th", 5: "5th"}
    for contest in made[::3]:
        contest.append((["Zed"], 0, len(contest) + 1))  # who never wins
    places = [{members[0]: ordinals[place] for members, _, place in contest} for contest in made]
    rows = (
        [day(game), *(own.get(name, "DNS") for name in names), *[60 + game % 7] * bool(further)]
        for game, own in enumerate(places)
    )
    assert found(table(["date", *names, further], rows)) == expected(made)


@pytest.mark.parametrize(("header", "result"), [("Stroke", "Time"), ("Fleet", "Place"), ("Group", "Mark")])
def test_a_days_separate_races_sorted_by_name(header, result):
    made = [
        [([f"{name} {race}"], *rest) for (name,), *rest in club((1,) * 7)[at]]
        for at, race in enumerate("XYZ")
    ]
    rows = sorted(
        [
            members[0],
            "Long" * at + "Way",
            place if result == "Place" else f"{10 * 2**at + place}:{7 * place:02}",
        ]
        for at, contest in enumerate(made)
        for members, _, place in contest
    )
    assert found(table(["Name", header, result], rows)) == expected(made)


@pytest.mark.parametrize(("header", "slow"), [("Category", 5), ("Laps", 30)])
def test_a_few_who_are_slow_or_many_who_stop_early_are_in_the_one_race(header, slow):
    groups = [(4 if at < slow else 2, at) for at in range(60)]
    rows = ([f"Runner {at}", group, f"{20 * group + at // 6}:{at % 6 * 9:02}"] for group, at in groups)
    assert len(read(table(["Name", header, "Time"], rows))) == 1


def test_whoever_went_first_and_the_colours_are_no_further_players():
    made = club((1, 1, 1))
    rows = (
        [
            contest[game % 3][0][0],
            *(
                cell
                for side, colour in zip(contest, colours, strict=True)
                for cell in (*side[0], side[1], colour)
            ),
        ]
        for game, contest in enumerate(made)
        for colours in [random.Random(game).sample(["Red", "Blue", "Green", "White"], 3)]
    )
    headers = [f"{word}_{seat}" for seat in (1, 2, 3) for word in ("name", "score", "color")]
    assert found(table(["first_player", *headers], rows)) == expected(made)


def test_races_that_are_headed_by_their_numbers():
    made = club((1,) * 9)[:5]
    places = [{members[0]: place for members, _, place in contest} for contest in made]
    rows = ([at + 1, name, *(own[name] for own in places), 25] for at, name in enumerate(PLAYERS))
    assert found(table(["pos,name,1,2,3,4,5,total"], rows)) == expected(made)


def test_every_evening_counts_though_other_players_came():
    made = club((1,) * 3)
    games = [{members[0]: score for members, score, _ in contest} for contest in made]
    evenings = [{"date": day(game), "games": games[game : game + 4]} for game in range(0, len(games), 4)]
    assert found(json.dumps({"sessions": evenings})) == expected(made)


@pytest.mark.parametrize(
    ("players", "scores"),
    [
        ("p1,p2,p3,p4", "team1_games,team2_games"),
        ("north,south,east,west", "score_ns,score_ew"),
        ("north,south,east,west", "ns_total,ew_total"),
        ("player,partner,opponent1,opponent2", "games_my,games_opp"),
        ("player1,partner1,player2,partner2", "team1_sets_won,team2_sets_won"),
        ("red_off,red_def,blue_off,blue_def", "score_red,score_blue"),
    ],
)
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("beside", ["each player's goals", "target_score", "score_ht_1,score_ht_2"])
def test_the_sides_scores_in_either_order_among_other_figures(players, scores, way, beside):
    made, dice = club((2, 2)), random.Random(1)
    if beside == "each player's goals":
        beside = ",".join(f"{player}_goals" for player in players.split(","))
    rows = [
        [
            day(4 * game),
            *ours,
            *theirs,
            *[first, second][::way],
            *dice.sample(range(9), beside.count(",") + 1),
        ]
        for game, ((ours, first, _), (theirs, second, _)) in enumerate(made)
    ]
    headers = ["date", players, *scores.split(",")[::way], beside]
    assert found(table(headers, rows)) == expected(made)


def test_two_teams_with_one_score_are_not_partners():
    lines = (ROOT / "data" / "doubles.csv").read_text(encoding="utf-8").splitlines()
    with pytest.raises(DataError, match="say who won"):
        found("".join(line.rpartition(",")[0] + "\n" for line in lines))


def test_classes_that_are_mixed_down_the_rows_stay_apart_with_a_row_missing():
    rows = [f"2024,{group},Team {group}{place},{place}" for place in range(1, 41) for group in "MWX"]
    text = "\n".join(["year,category,team_name,place", *rows[:50], *rows[51:], ""])
    assert len(read(text)) == 3


def test_a_table_shows_no_rounding_error_for_partners_who_never_part(tmp_path, run):
    crews = [("Ana", "Ben"), ("Cy", "Dev"), ("Eve", "Finn"), ("Gus",)]
    places = ["1,1,2,4", "2,3,1,2", "3,2,4,1", "4,4,3,3"]
    rows = [f"{boat},{name},{places[boat]}" for boat, crew in enumerate(crews) for name in crew]
    (path := tmp_path / "crews.csv").write_text("\n".join(["Sail Number,Sailor,R1,R2,R3,R4", *rows, ""]))
    shown = run("bt", str(path)).out
    first, second = (line.split()[2:4] for line in shown.splitlines() if " Ana " in line or " Ben " in line)
    assert first == second and "e-" not in shown
