"""Published figures, on the files that they were published for."""

import csv
import math

import pytest

import rankcli

from .support import SHARED, by_team, order, rater_for, write

NFL_2014 = "bt --season 2014 --until-week 14 nflverse-games.csv"
CASES = {
    **{
        f"nfl2009-keener-{stat}": f"keener --stat {stat} nfl-2009.csv"
        for stat in ("points", "yards", "turnovers")
    },
    "nfl2009-keener-points-svd": "keener --solver svd nfl-2009.csv",
    "nfl2009-keener-most-turnovers": "keener --stat turnovers --higher-is-better nfl-2009.csv",
    "nfl2009-od": "od nfl-2009.csv",
    **{
        f"acc-markov-{stat}": f"markov --stat {stat} acc-2005.csv"
        for stat in ("wins", "margin", "points", "yards", "turnovers", "possession")
    },
    "acc-markov-blend": "markov --stat points,yards,turnovers,possession acc-2005.csv",
    **{f"acc-{method}": f"{method} acc-2005.csv" for method in ("keener", "colley", "massey", "od")},
    "acc-od-yards": "od --stat yards acc-2005.csv",
    "acc-elo": "elo --k 30 --start 0 acc-2005.csv",
    "govan-markov": "markov --stat margin --damping 0.85 --raw govan-six-teams.csv",
    "bay-valley-colley": "colley bay-valley.csv",
    "mt-baldy-colley": "colley mt-baldy.csv",
    "nfl2015-colley": "colley --season 2015 --where game_type=REG nflverse-games.csv",
    "nfl2014-bt-wins": NFL_2014,
    "nfl2014-bt-possessions": NFL_2014.replace("bt", "bt --stat margin --margin-unit 8"),
    **{
        f"nfl2009-elo-{stat}": f"elo --stat {stat} --k 32 --divisor 1000 --start 0 pfr-nfl-2009.txt"
        for stat in ("wins", "points")
    },
    "baseball-bt": "bt baseball-1987.csv",
    "baseball-bt-home": "bt --home-edge baseball-1987.csv",
}


def expected(name):
    with (SHARED / name).open() as file:
        return list(csv.DictReader(file))


def test_every_case_has_a_command(real):
    assert {row["case"] for row in expected("expected-ratings.csv")} == set(CASES)


@pytest.mark.parametrize("case", CASES)
def test_ratings_agree_to_the_last_digit(case, real, answer):
    *arguments, name = CASES[case].split()
    path = real / name
    if case.endswith("most-turnovers"):
        path = write("zeros.csv", path.read_text().replace(",,", ",0,"))
    ratings = by_team(answer(*arguments, path))
    rows = [row for row in expected("expected-ratings.csv") if row["case"] == case]
    assert list(ratings) == [row["team"] for row in rows]
    origin = ratings["Baltimore"] if case.startswith("baseball") else 0
    for row in rows:
        if row["rating"]:
            last_digit = 10.0 ** -len(row["rating"].partition(".")[2])
            assert ratings[row["team"]] - origin == pytest.approx(
                float(row["rating"]), abs=1.5 * last_digit, rel=0
            )


def test_every_file_reads_with_the_expected_counts(real, answer):
    for row in expected("expected-reads.csv"):
        path, leader, most = real / row.pop("file"), row.pop("most_wins"), int(row.pop("wins"))
        counts = answer("check", path)["rows"][0]
        assert {name: counts[name] for name in row if row[name]} == {
            name: int(row[name]) for name in row if row[name]
        }, path
        wins = by_team(answer("colley", path), "wins")
        assert wins[leader] == most == max(wins.values()), path


@pytest.mark.parametrize("method", ["keener", "markov", "colley", "od", "bt", "massey", "elo", "poisson"])
def test_every_file_ranks_with_no_flags(method, real):
    for path in [*real.glob("*.*"), *real.glob("*/*.csv")]:
        if path.suffix != ".md" and "-teams." not in path.name.replace("six-teams", ""):
            assert rankcli.rank(path, method, quiet=True).rows[0]["rank"] == 1, path


def test_baseball_home_edge_and_standard_error(real, answer):

    from .support import read

    assert answer("bt", "--home-edge", real / "baseball-1987.csv")["fitted"]["home_edge"] == pytest.approx(
        0.3023, abs=1e-4
    )
    games = read(real / "baseball-1987.csv")
    covariance = rater_for("bt", games).fit().ratings.covariance()
    top, bottom = games.teams.index("Milwaukee"), games.teams.index("Baltimore")
    assert math.sqrt(
        covariance[top, top] + covariance[bottom, bottom] - 2 * covariance[top, bottom]
    ) == pytest.approx(0.3433, abs=1e-4)
    row = answer("bt", "--intervals", real / "baseball-1987.csv")["rows"][0]
    assert row["high"] - row["rating"] == pytest.approx(1.96 * math.sqrt(covariance[top, top]), rel=1e-4)


def test_uneven_schedules(real, answer):
    college = real / "sports-reference-cfb-2019.csv"
    assert order(answer("od", college))[:3] == ["Ohio State", "Clemson", "Wisconsin"]
    ranks = by_team(answer("keener", "--unplayed", "zero", college), "rank")
    assert (ranks["Clemson"], ranks["Alabama"]) == (9, 16)
    assert by_team(answer("markov", "--raw", real / "llmfao.csv"), "rank")["GPT 4"] == 26
    assert by_team(answer("markov", real / "llmfao.csv"), "rank")["GPT 4"] <= 3


def test_real_teams_files(real, answer):
    for name, leader in (("kaggle-ncaaw-{}.csv", "Connecticut"), ("massey-nfl-2014-{}.txt", "New_England")):
        result = answer("massey", real / name.format("games"), "--teams", real / name.format("teams"))
        assert order(result)[0] == leader
    listed = answer("colley", real / "cfbd-2021.csv", "--only", "division=fbs")
    assert (len(listed["rows"]), listed["games"]) == (130, 849)


def test_wu_expected_wins(real, answer):
    model = [
        "bt",
        "--uncalibrated",
        "--stat",
        "margin",
        "--margin-unit",
        "8",
        "--season",
        "2014",
        "--where",
        "game_type=REG",
        "--until-week",
        "14",
        real / "nflverse-games.csv",
    ]
    wins = by_team(answer("simulate", *model), "expected_wins")
    published = {
        "DEN": 12.65,
        "NE": 12.53,
        "GB": 12.29,
        "ARI": 11.98,
        "PHI": 11.45,
        "SEA": 11.35,
        "DET": 10.87,
    }
    assert {team: wins[team] for team in published} == pytest.approx(published, abs=0.04)
    assert answer("predict", *model, "--game", "KC", "GB")["rows"][0]["p_home"] == pytest.approx(
        0.54, abs=0.005
    )


@pytest.mark.parametrize("tiebreak", ["nfl", "head-to-head,division,conference,common-games,sos"])
def test_afc_seeding_of_2015(tiebreak, real, answer):
    divisions = {
        "East": "NE NYJ BUF MIA",
        "North": "CIN PIT BAL CLE",
        "South": "HOU IND JAX TEN",
        "West": "DEN KC OAK SD",
    }
    teams = write(
        "teams.csv",
        "team,conference,division\n"
        + "".join(f"{team},AFC,{name}\n" for name, members in divisions.items() for team in members.split()),
    )
    table = answer(
        "standings",
        real / "nflverse-games.csv",
        "--season",
        "2015",
        "--where",
        "game_type=REG",
        "--teams",
        teams,
        "--tiebreak",
        tiebreak,
        "--only",
        "conference=AFC",
    )
    assert list(by_team(table, "rank").items())[:3] == [("DEN", 1), ("NE", 2), ("CIN", 3)]


def test_premier_league_of_2011(real, answer):
    for arguments in (
        [real / "premier-league/2011.csv"],
        [*real.glob("premier-league/*.csv"), "--season", "2011"],
    ):
        top = answer("standings", *arguments)["rows"][:2]
        assert [(row["rank"], row["team"], row["points"]) for row in top] == [
            (1, "Man City", 89),
            (2, "Man United", 89),
        ]


def test_forecast_accuracy_on_the_nfl(real):
    result = rankcli.backtest(
        real / "fivethirtyeight-nfl.csv", season="1980..2020", since="2002-07-01", quiet=True
    )
    brier = {row["method"]: row["brier"] for row in result.rows}
    assert result.rows[0]["games"] == 5075
    assert 0.21 < brier["kalman"] <= 0.2180
    assert max(brier, key=brier.get) == "base-rate"


def test_forecast_accuracy_on_the_premier_league(real):
    result = rankcli.backtest(sorted(real.glob("premier-league/20*.csv")), since="2010-07-01", quiet=True)
    rps = {row["method"]: row["rps"] for row in result.rows}
    assert result.rows[0]["games"] == 3800
    assert rps["market"] == pytest.approx(0.1939, abs=5e-5)
    assert 0 < rps["kalman"] - rps["market"] <= 0.0025
    assert max(rps, key=rps.get) == "base-rate"
