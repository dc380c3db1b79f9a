"""What every registered method and every command must do with every kind of contest."""

import io
from dataclasses import replace

import numpy as np
import pytest

import rankcli
from rankcli.model.lineups import Lineups
from rankcli.rating import registry
from rankcli.rating.impacts import impacts
from rankcli.rating.rater import by_first_appearance
from rankcli.rating.trajectory import trajectory

from .support import (
    DATED,
    METHODS,
    ROOT,
    as_csv,
    by_entrant,
    by_team,
    contests,
    league,
    rank_text,
    rater_for,
    read,
    write,
)

KINDS = {
    "races": ([(1,) * 5, (1,) * 3, (1, 1)], "place"),
    "scored races": ([(1,) * 4], "score"),
    "doubles": ([(2, 2)], "score"),
    "uneven sides": ([(2, 2), (1, 1), (1, 2), (3, 2)], "score"),
    "relays": ([(2, 2, 2)], "place"),
}
SUITED = [
    (method, kind)
    for method in METHODS
    for kind, (shapes, _) in KINDS.items()
    if registry.get(method).races or max(map(len, shapes)) == 2
]
everywhere = pytest.mark.parametrize(("method", "kind"), SUITED)


def text_of(kind, seed=0, **options):
    shapes, result = KINDS[kind]
    return by_entrant(contests(seed, shapes, **options), result)


def call(function, text, *arguments, **options):
    return function(io.StringIO(text), *arguments, quiet=True, **options)


@everywhere
def test_a_ranking_finds_the_order_and_has_its_extras(method, kind):
    result = rank_text(text_of(kind, days=50), method, intervals=True, resamples=40, movement=True)
    rating = by_team(result)
    assert np.corrcoef([rating[f"P{number}"] for number in range(8)], range(8))[0, 1] > 0.75
    assert result.games == 100 and not result.notes
    for row in result.rows:
        assert row["low"] <= row["rating"] <= row["high"] and row["change"] is not None
        assert row["games"] == row["wins"] + row["losses"] + row["ties"]
        assert ("mean_place" in row) == (len(KINDS[kind][0][0]) > 2)


@everywhere
def test_the_order_of_a_contests_rows_does_not_matter(method, kind):
    header, *rows = text_of(kind, days=12).splitlines(keepends=True)
    shuffled = np.random.default_rng(0).permutation(rows).tolist()
    turned = sorted(shuffled, key=lambda row: int(row.split(",")[1]))
    assert by_team(rank_text(header + "".join(turned), method)) == pytest.approx(
        by_team(rank_text(header + "".join(rows), method)), rel=1e-5, abs=1e-5
    )


@everywhere
def test_history_and_explain(method, kind):
    text = text_of(kind, days=10)
    final, weeks = rank_text(text, method), call(rankcli.history, text, method).rows
    assert {row["team"]: row["rating"] for row in weeks[-8:]} == pytest.approx(by_team(final))
    rows = call(rankcli.explain, text, method, "p7").rows
    assert len(rows) == by_team(final, "games")["P7"]
    assert np.isfinite([row["impact"] for row in rows]).all()
    assert (
        sum(row.get("place") == 1 or row.get("result") == "W" for row in rows) == by_team(final, "wins")["P7"]
    )


@everywhere
def test_forecasts(method, kind):
    text = text_of(kind)
    strong, weak = ("P7", "P0") if "races" in kind else ("P7 / P6", "p0&p1")
    (game,) = call(rankcli.predict, text, method, game=(strong, weak)).rows
    assert game["home"] == strong and 0.6 < game["p_home"] < 1
    race = call(rankcli.predict, text, method, field="P0,P7,P3,P2,P1").rows
    assert race[0]["team"] == "P7"
    totals = [sum(row[name] for row in race) for name in ("p_win", "p_podium", "mean_place")]
    assert totals == pytest.approx([1, 3, 15])


@everywhere
def test_no_forecast_sees_its_own_day_or_later(method, kind):
    shapes, result = KINDS[kind]
    made = contests(1, shapes, days=24)
    day = made[-9][0]

    def upset(sides):
        return [(side, 99.0 - at) for at, (side, _) in enumerate(sides[::-1])]

    def backtest(made):
        return call(rankcli.backtest, by_entrant(made, result), method)

    def chances(scores):
        return {
            (row["contest"], *side): row[name]
            for row in scores.predictions.rows
            for side, name in (((row["home"], row["away"]), "p_home"), ((row["away"], row["home"]), "p_away"))
        }

    scores = backtest(made)
    assert scores.rows[0]["brier"] < scores.rows[1]["brier"]
    changed = [(when, upset(sides) if when == day else sides) for when, sides in made if when <= day]
    before, after = chances(scores), chances(backtest(changed))
    assert after == pytest.approx({key: before[key] for key in after}, abs=1e-7)


@pytest.mark.parametrize("kind", KINDS)
def test_compare_takes_every_method_that_has_a_meaning(kind):
    result = call(rankcli.compare, text_of(kind))
    assert list(result.backwards) == [*(method for method, each in SUITED if each == kind), "consensus"]
    assert result.backwards["consensus"] < 0.35 and result.rows[0]["team"] in ("P7", "P6")


@pytest.mark.parametrize("method", METHODS)
def test_games_are_contests_with_two_sides_of_one(method):
    rater = rater_for(method, read(DATED + as_csv(league(1))))
    assert rater.fit(Lineups.of(rater.credits)).ratings.values == pytest.approx(rater.fit().ratings.values)


@pytest.mark.parametrize("kind", ["races", "doubles", "relays"])
def test_a_contest_is_one_game_for_each_entrant(kind):
    credits = rater_for("colley", read(text_of(kind))).credits
    assert credits.pairs().games == pytest.approx(credits.games)


@pytest.mark.parametrize("method", ["elo", "glicko", "kalman"])
@pytest.mark.parametrize("kind", [None, "races", "doubles"])
def test_one_pass_gives_what_refitting_gives(method, kind):
    rater = rater_for(method, read(text_of(kind, days=24) if kind else DATED + as_csv(league(2))))
    games, ends = by_first_appearance(rater)[0], [8, 20, 48]
    settled = rater.fit(games.take(slice(8))).ratings.settled
    for end, fit in zip(ends[:2], trajectory(rater, games, ends), strict=False):
        again = rater.fit(games.take(slice(end)), None if method == "kalman" else settled)
        assert fit.ratings.values == pytest.approx(again.ratings.values, rel=1e-6)


@pytest.mark.parametrize("method", ["elo", "kalman"])
@pytest.mark.parametrize("kind", [None, "doubles"])
def test_moves_are_what_replaying_gives(method, kind):
    rater = rater_for(method, read(text_of(kind, days=12, each_day=1) if kind else DATED + as_csv(league(2))))
    whole, rows = rater.fit(), np.flatnonzero(rater.games.having(np.arange(8) == 3))
    replayed = impacts(rater, replace(whole, ratings=replace(whole.ratings, moves=None)), 3, rows)
    assert impacts(rater, whole, 3, rows) == pytest.approx(replayed, abs=1e-6)


def test_files_of_races_doubles_and_games_join_and_count_a_repeat_once():
    races, doubles = text_of("races", days=4), text_of("doubles", days=3).replace("2024-", "2025-")
    games = read(races, doubles, DATED + "2026-01-01,P0,P1,2,1\n", races)
    assert (len(games), games.racing, len(games.teams)) == (15, True, 8)
    assert any("counted once: 8 games" in note for note in games.notes)


def test_a_race_with_no_places_yet_is_forecast(answer):
    text = text_of("races") + "".join(f"2025-01-01,99,s{n},P{n},\n" for n in (0, 7, 3, 5))
    rows = answer("predict", "kalman", stdin=text)["rows"]
    assert [(row["date"], row["team"]) for row in rows] == [("2025-01-01", f"P{n}") for n in (7, 5, 3, 0)]


def test_seasons_alone_are_enough_for_a_backtest(answer):
    text = "season,track,driver,position\n" + as_csv(
        (2000 + number // 10, f"Track {chr(65 + number % 10)}", f"P{side[0]}", place)
        for number, (_, sides) in enumerate(contests(0, [(1,) * 6]))
        for place, (side, _) in enumerate(sides, 1)
    )
    assert answer("backtest", "-m", "kalman", "--since", 2004, stdin=text)["rows"][0]["games"] == 20


def test_namesakes_in_one_race_all_count(answer):
    text = "runner,time\n" + as_csv((f"R{at % 99}", f"{20 + at // 60}:{at % 60:02}") for at in range(100))
    names = [row["team"] for row in answer("bt", stdin=text)["rows"]]
    assert (len(names), names[0], names[-1]) == (100, "R0 [20:00]", "R0 [21:39]")
    assert len(answer("bt", "--assume", "namesakes=joined", stdin=text)["rows"]) == 99


def test_namesakes_in_large_races_all_count_though_they_share_an_id(answer):
    rows = [(race, at % 69, f"R{at % 69}", at + 1) for race in ("Long", "Short") for at in range(70)]
    result = answer("bt", stdin="race,runner_id,runner,place\n" + as_csv(rows))
    assert {"R0 [1]", "R0 [70]"} < {row["team"] for row in result["rows"]}


def test_a_marathon_ranks_without_its_pairs(answer, refusal):
    text = "runner,time\n" + as_csv(
        (f"R{at}", f"{2 + at // 3600}:{at // 60 % 60:02}:{at % 60:02}") for at in range(7000)
    )
    for method in ("bt", "kalman"):
        rows = answer(method, "--min-games", 0, stdin=text)["rows"]
        assert [row["team"] for row in rows] == [f"R{at}" for at in range(7000)]
    assert "rank bt and rank kalman" in refusal("colley", stdin=text)


def test_bt_finds_one_who_always_wins_among_many_races():
    random = np.random.default_rng(0)
    fields = [random.permutation(4) for _ in range(200)] + [[4, 0, 1]] * 2
    header = "race,driver,place\n"
    rows = [f"{race},P{each},{at}\n" for race, own in enumerate(fields) for at, each in enumerate(own, 1)]
    assert not rank_text(header + "".join(rows[:800]), "bt").notes
    assert "(see P4)" in " ".join(rank_text(header + "".join(rows), "bt").notes)


def test_a_place_repeated_for_each_round_is_no_tie():
    rows = (f"{event},P{at},{at},{day}\n" for event in "AB" for at in range(1, 9) for day in range(1, 5))
    (note,) = rank_text("event,player,finish,round\n" + "".join(rows), "bt", prior_games=1).notes
    assert "Skipped 48 rows" in note


def test_a_place_repeated_for_each_round_on_a_day_of_two_events():
    orders = {"heat": range(30), "final": [*range(15, 30), *range(15)]}
    rows = (
        f"2024-03-12,{place},P{who},{jump},{name}.pdf\n"
        for name, order in orders.items()
        for place, who in enumerate(order, 1)
        for jump in (1, 2)
    )
    result = rank_text("date,rank,name,round,source\n" + "".join(rows), "bt", prior_games=1)
    assert result.games == 2 and by_team(result, "mean_place")["P0"] == 8.5


def test_a_crowd_with_only_times_may_have_many_namesakes():
    rows = (
        f"Skier {at % 1100},{3 + at // 600}:{at // 10 % 60:02}:{at % 10 * 6 + 1:02}\n" for at in range(1200)
    )
    result = rank_text("name,time\n" + "".join(rows), "bt", prior_games=1)
    assert (result.games, len(result.rows)) == (1, 1200)


def test_two_clubs_pairs_are_sides_though_nobody_crosses_over():
    rows = (
        f"Home{at % 4},Home{at % 3 + 4},Guest{at % 5},Guest{at % 2 + 5},{6 + at % 2},{at % 5}\n"
        for at in range(60)
    )
    result = rank_text("player1,player2,player3,player4,score1,score2\n" + "".join(rows), "colley")
    assert result.games == 60 and by_team(result, "wins")["Home0"] == 15


def test_matches_with_other_games_in_their_sets_are_no_repeats(answer):
    text = "player1,player2,score\nAna,Ben,6-3 6-2\nAna,Ben,6-1 6-1\nBen,Cy,6-0 6-4\n"
    assert not any("repeats" in note for note in answer("check", stdin=text)["notes"])
    assert any("repeats" in note for note in answer("check", stdin=text + "Ana,Ben,6-1 6-1\n")["notes"])


def test_two_contests_under_one_id_are_parted_by_another_column(answer):
    rows = [
        f"{game},{name},{place},{game % 3}"
        for game in range(60)
        for place, name in enumerate(["Ana", "Ben", "Cy", "Dee"], 1)
    ]
    slip = ["59,Eli,2,7", "59,Fay,1,7", "59,Gus,3,7"]
    write("games.csv", "\n".join(["game,player,place,target", *rows, *slip, ""]))
    result = answer("colley", "games.csv")
    wins = {row["team"]: row["wins"] for row in result["rows"]}
    assert (wins["Ana"], wins["Fay"]) == (60, 1)
    assert any("'target'" in note for note in result["notes"])


def test_one_namesake_hides_no_contests_with_many_ties(answer):
    fields = [np.random.default_rng(year).permutation(80)[:50] for year in range(4)]
    fields[1][7] = fields[1][30]
    rows = [
        f"{2001 + year},Kid {kid},{1 + at // 5 * 5}"
        for year, field in enumerate(fields)
        for at, kid in enumerate(field)
    ]
    assert answer("bt", stdin="\n".join(["Leto,Ime,Mesto", *rows, ""]))["games"] == 4


def test_places_are_found_though_the_rows_are_sorted_from_the_last(answer):
    names = ["Ana", "Ben", "Cy", "Dee"]
    rows = [
        f"{race},{names[place - 1]},{place},{9 * (place == 1)}"
        for place in (4, 3, 2, 1)
        for race in range(600)
    ]
    result = answer("bt", stdin="\n".join(["race,driver,position,points", *rows, ""]))
    assert [row["mean_place"] for row in result["rows"]] == [1, 2, 3, 4]


def test_the_numbers_of_rows_are_no_overall_places(answer):
    rows = [
        f"{30 * race + place},Kid {race}-{place},{'AB'[race]},{place},{20 + race}:{place + 10}"
        for race in range(2)
        for place in range(1, 31)
    ]
    assert answer("bt", stdin="\n".join(["n,Name,Wave,Place,Time", *rows, ""]))["games"] == 2


def test_people_are_ranked_and_not_their_cars_models(answer):
    names = [f"{given}a {family}son" for given in "ABCDEFGHIJ" for family in "KLMNOPQR"]
    rows = [f"Sprint,{at},{at + 100},{name},GT{3 + at % 2}" for at, name in enumerate(names, 1)]
    result = answer("bt", stdin="\n".join(["Race,Pos,Bib,Name,Model", *rows, ""]))
    assert [row["team"] for row in result["rows"]] == names


@pytest.mark.parametrize("sample", ["games.csv", "races.csv", "doubles.csv"])
def test_kalman_gives_the_same_ratings_a_few_days_at_a_time(monkeypatch, sample):
    monkeypatch.setattr("rankcli.methods.kalman.FULL_TEAMS", 0)
    whole = by_team(rankcli.rank(ROOT / "data" / sample, "kalman", quiet=True))
    monkeypatch.setattr("rankcli.methods.kalman.course._WINDOW", 15)
    assert by_team(rankcli.rank(ROOT / "data" / sample, "kalman", quiet=True)) == pytest.approx(whole)
