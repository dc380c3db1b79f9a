"""`peer.py LIBRARY METHOD FILE`: what a user of another library would write. It prints team,rating."""

import sys

import numpy as np
import pandas as pd


def with_evalica(method, games):
    import evalica

    outcomes = np.array([evalica.Winner.Y, evalica.Winner.Draw, evalica.Winner.X], object)
    winners = outcomes[np.sign(games.home_score - games.away_score).to_numpy() + 1].tolist()
    sides = games.home_team.tolist(), games.away_team.tolist(), winners
    if method == "elo":
        return evalica.elo(*sides, initial=1500, k=20).scores
    if method == "bt":
        return np.log(evalica.bradley_terry(*sides).scores)
    return (evalica.pagerank if method == "markov" else evalica.eigen)(*sides).scores


def with_rankit(method, games):
    from rankit import Ranker
    from rankit.Table import Table

    table = Table(games, col=["home_team", "away_team", "home_score", "away_score"])
    ranker = getattr(Ranker, "ODRanker" if method == "od" else f"{method.capitalize()}Ranker")
    if method == "elo":
        (elo := ranker(K=20)).update(table)
        return elo.leaderboard().set_index("name").rating
    return ranker().rank(table).set_index("name").rating


def with_choix(method, games):
    import choix

    codes, teams = pd.factorize(pd.concat([games.home_team, games.away_team]))
    home, away = np.split(codes, 2)
    lead = (games.home_score - games.away_score).to_numpy()
    # choix has no ties, so they are left out.
    pairs = np.where(lead > 0, [home, away], [away, home]).T[lead != 0].tolist()
    return pd.Series(choix.ilsr_pairwise(len(teams), pairs, alpha=1e-9), teams)


def one_race_at_a_time(entries, new, rate):
    ratings = {driver: new() for driver in entries.driver.unique()}
    drivers, starts = entries.driver.tolist(), np.flatnonzero(entries.position == 1).tolist()
    for start, end in zip(starts, [*starts[1:], len(drivers)], strict=True):
        field = drivers[start:end]
        ratings.update(
            zip(field, (side[0] for side in rate([[ratings[each]] for each in field])), strict=True)
        )
    return pd.Series({driver: rating.mu for driver, rating in ratings.items()})


def with_openskill(method, entries):
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    return one_race_at_a_time(entries, model.rating, model.rate)


def with_trueskill(method, entries):
    import trueskill

    return one_race_at_a_time(entries, trueskill.Rating, trueskill.rate)


if __name__ == "__main__":
    library, method, path = sys.argv[1:]
    ratings = globals()[f"with_{library}"](method, pd.read_csv(path))
    ratings.sort_values(ascending=False).rename("rating").to_csv(sys.stdout, index_label="team")
