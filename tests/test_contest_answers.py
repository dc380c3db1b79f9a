"""Races, doubles and reviews against published figures and plain scripts."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import rankcli
from rankcli.methods import kalman
from rankcli.numerics.orders import podium_chances

from .support import DATED, as_csv, by_entrant, by_team, contests, league, rank_text


def ratings(result, players=8):
    rating = by_team(result)
    return np.array([rating[f"P{number}"] for number in range(players)])


def test_nascar(real_contests):
    rating = by_team(rankcli.rank(real_contests / "nascar-2002.csv", "bt", min_games=0))
    known = {"PJ Jones": 4.1477, "Scott Pruett": 3.6162, "Mike Bliss": 2.2310, "Hideo Fukuyama": -0.7615}
    assert {name: rating[name] - rating["Austin Cameron"] for name in known} == pytest.approx(known, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "races", "drivers", "wins"),
    [
        ("f1-1950-2024.csv.gz", 1125, 861, {"Lewis Hamilton": 105, "Max Verstappen": 63}),
        ("f1-2024.csv", 24, 24, {"Max Verstappen": 9, "Lando Norris": 4}),
    ],
)
def test_formula_1(real_contests, name, races, drivers, wins):
    result = rankcli.rank(real_contests / name, "colley", quiet=True)
    assert (result.games, len(result.rows)) == (races, drivers)
    assert wins.items() <= by_team(result, "wins").items()


@pytest.mark.parametrize(
    "column", [{}, {"entrant": "classifier_name", "game": "dataset_name", "score": "accuracy"}]
)
def test_classifiers(real_contests, column):
    result = rankcli.rank(real_contests / "classifier-scores.csv", "bt", column=column)
    known = {"clf3": 1.53, "clf5": 2.00, "clf4": 3.50, "clf2": 3.77, "clf1": 4.20}
    assert by_team(result, "mean_place") == pytest.approx(known, abs=0.005)


@pytest.mark.parametrize(
    ("raw", "known"),
    [
        (False, {"318": 4.5103, "858": 4.4608, "1221": 4.4123, "926": 4.3826, "50": 4.3777}),
        (True, {"296": 5.0, "318": 4.8945, "356": 4.8129, "593": 4.6347, "480": 3.8422}),
    ],
)
def test_movielens(real_contests, raw, known):
    result = rankcli.critics(real_contests / "movielens-ratings.csv.gz", raw=raw, top=5)
    assert by_team(result) == pytest.approx(known, abs=1e-4) and len(result.users) == 671


def test_films_are_named_and_namesakes_stay_apart(real_contests):
    films = real_contests / "movielens-movies.csv.gz"
    result = rankcli.rank(real_contests / "movielens-ratings.csv.gz", "critics", teams=films)
    assert (len(result.rows), result.rows[0]["team"]) == (9066, "Shawshank Redemption, The (1994)")


@pytest.mark.parametrize(
    ("files", "spec", "options", "score", "target"),
    [
        ("atp/*.gz", "kalman:with=surface", {"since": 2015}, "log_loss", 0.6085),
        ("atp-doubles/*.gz", "kalman", {"since": 2015}, "log_loss", 0.63),
        ("f1-1950*", "kalman", {"season": "1990..2023", "since": 2000}, "brier", 0.196),
        ("f1-1950*", "kalman:with=constructor", {"season": "1990..2023", "since": 2000}, "brier", 0.192),
    ],
)
def test_accuracy(real_contests, files, spec, options, score, target):
    assert (
        rankcli.backtest(sorted(real_contests.glob(files)), spec, quiet=True, **options).rows[0][score]
        < target
    )


@given(
    seed=st.integers(0, 10**6), shapes=st.sampled_from([[(1,) * 4], [(1,) * 6, (1, 1)], [(2, 2, 2), (2, 2)]])
)
def test_bt_is_plackett_luce(seed, shapes):
    made = contests(seed, shapes, days=8)

    def loss(point):
        total = (np.logaddexp(0, point) + np.logaddexp(0, -point)).sum()
        for _, sides in made:
            strengths = [point[side].mean() for side, _ in sides]
            total += sum(np.logaddexp.reduce(strengths[at:]) - strengths[at] for at in range(len(sides)))
        return total

    players = sorted({player for _, sides in made for side, _ in sides for player in side})
    best = minimize(loss, np.zeros(8), tol=1e-10).x[players]
    rating = by_team(rank_text(by_entrant(made, "place"), "bt", prior_games=2))
    assert [rating[f"P{player}"] for player in players] == pytest.approx(best - best.mean(), abs=1e-4)


def test_bt_needs_a_prior_only_where_places_do_not_lead_both_ways():
    rows = "1,A,1\n1,B,2\n1,C,DNF\n1,D,DNF\n2,C,1\n2,A,2\n2,B,3\n"
    assert "see D" in rank_text("race,driver,place\n" + rows, "bt").notes[0]
    assert not rank_text("race,driver,place\n" + rows + "3,D,1\n3,B,1\n3,A,3\n", "bt").notes


def test_podium_chances_sum_over_the_orders():
    from itertools import permutations

    odds, expected = np.array([5.0, 3, 1, 1, 0.2]), np.zeros((2, 5))
    for order in map(list, permutations(range(5))):
        chance = np.prod(odds[order] / np.cumsum(odds[order][::-1])[::-1])
        expected[0, order[0]] += chance
        expected[1, order[:3]] += chance
    assert np.array(podium_chances(np.log(odds))) == pytest.approx(expected)


def test_massey_is_least_squares_on_means_and_the_size_gap():
    made = contests(0, [(2, 2), (1, 2), (3, 3)])
    design = np.zeros((len(made), 9))
    for row, (_, ((ours, _), (theirs, _))) in zip(design, made, strict=True):
        row[ours], row[theirs], row[8] = 1 / len(ours), -1 / len(theirs), len(ours) - len(theirs)
    best = np.linalg.lstsq(design, [ours[1] - theirs[1] for _, (ours, theirs) in made])[0]
    result = rank_text(by_entrant(made), "massey")
    assert [*ratings(result), result.fitted["size_edge"]] == pytest.approx(best, abs=1e-5)


def test_partners_who_never_part_are_level():
    text = (
        by_entrant(contests(0, [(2, 2)]))
        + "2025-01-01,99,a,X,30\n2025-01-01,99,a,Y,30\n2025-01-01,99,b,P1,9\n"
    )
    for method in ("massey", "bt", "kalman"):
        rating = by_team(rank_text(text, method))
        assert rating["X"] == pytest.approx(rating["Y"], abs=1e-4)


def test_elo_takes_contests_in_turn():
    made, rating = contests(0, [(1, 1, 1), (2, 2), (1,) * 5], players=30, each_day=9), np.full(30, 1500.0)
    for _, sides in made:
        before = [rating[side].mean() for side, _ in sides]
        for at, (side, _) in enumerate(sides):
            expected = sum(1 / (1 + 10 ** ((other - before[at]) / 400)) for other in before) - 0.5
            rating[side] += 20 * (len(sides) - 1 - at - expected) / (len(sides) - 1)
    assert ratings(rank_text(by_entrant(made, "place"), "elo"), 30) == pytest.approx(rating)


def plain_glicko(weeks, tau=0.5):
    from scipy.optimize import brentq

    players = {}
    for games in weeks:
        for name in (name for game in games for name in game[:2]):
            players.setdefault(name, (0.0, 350 / 173.7178, 0.06))
        updated = {}
        for name, (mu, phi, sigma) in players.items():
            own = [(b, s) for a, b, s in games if a == name] + [(a, 1 - s) for a, b, s in games if b == name]
            if not own:
                updated[name] = mu, math.hypot(phi, sigma), sigma
                continue
            other, doubt, _ = np.array([players[each] for each, _ in own]).T
            g = 1 / np.sqrt(1 + 3 * doubt**2 / math.pi**2)
            chance = 1 / (1 + np.exp(-g * (mu - other)))
            v, pull = 1 / (g**2 * chance * (1 - chance)).sum(), g @ ([s for _, s in own] - chance)

            def f(x, known=phi**2 + v, delta=v * pull, sigma=sigma):
                return (
                    math.exp(x) * (delta**2 - known - math.exp(x)) / 2 / (known + math.exp(x)) ** 2
                    - (x - 2 * math.log(sigma)) / tau**2
                )

            sigma = math.exp(brentq(f, -10, 0) / 2)
            phi = (1 / (phi**2 + sigma**2) + 1 / v) ** -0.5
            updated[name] = mu + phi**2 * pull, phi, sigma
        players = updated
    return {name: (1500 + 173.7178 * mu, 173.7178 * phi, sigma) for name, (mu, phi, sigma) in players.items()}


def test_glicko_follows_glickmans_steps_through_idle_weeks():
    games = [game for number, game in enumerate(league(0, rounds=20) + league(1, rounds=9)) if number % 5]
    days = sorted({game[0] for game in games})
    games = [game for game in games if game[0] != days[6]]
    weeks = [[(a, b, (1 + np.sign(x - y)) / 2) for day, a, b, x, y in games if day == each] for each in days]
    expected = plain_glicko(weeks)
    for row in rank_text(DATED + as_csv(games), "glicko").rows:
        assert (row["rating"], row["deviation"], row["volatility"]) == pytest.approx(
            expected[row["team"]], rel=1e-6
        )


def test_glicko_carries_on_from_its_own_ranking():
    games = league(0)
    early = rank_text(DATED + as_csv(games[:24]), "glicko")
    later, whole = (
        rank_text(DATED + as_csv(games[24:]), "glicko", prior=early),
        rank_text(DATED + as_csv(games), "glicko"),
    )
    for field in ("rating", "deviation"):
        assert by_team(later, field) == pytest.approx(by_team(whole, field))


@pytest.mark.parametrize("shapes", [[(1,) * 6], [(2, 2), (1, 2)]])
def test_kalman_with_variances_alone_is_near_the_exact_filter(shapes, monkeypatch):
    text = by_entrant(contests(0, shapes, players=40, days=60, each_day=10))
    exact = ratings(rank_text(text, "kalman"), 40)
    monkeypatch.setattr(kalman, "FULL_TEAMS", 0)
    assert np.abs(ratings(rank_text(text, "kalman"), 40) - exact).mean() < 0.15 * exact.std()


def test_critics_trusts_the_users_who_agree(answer):
    dice = random.Random(0)
    rows = [
        (f"fair {user}", f"film {film}", film / 2 + dice.random()) for user in range(9) for film in range(9)
    ]
    rows += [("troll", f"film {film}", 5 - film / 2) for film in range(9)]
    result = answer("critics", stdin="user,item,rating\n" + as_csv(rows))
    assert [row["team"] for row in result["rows"]] == [f"film {film}" for film in range(8, -1, -1)]
    assert result["users"][-1]["user"] == "troll" and result["users"][-1]["weight"] < 0.2
    assert sum(user["weight"] * user["ratings"] for user in result["users"]) == pytest.approx(90)
