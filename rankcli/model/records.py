"""Wins, losses and ties, and the line that says which games were used."""

from __future__ import annotations

from datetime import timedelta

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.games import EPOCH, Games, iso_date
from rankcli.numerics.graph import Graph
from rankcli.numerics.keys import as_index, totals
from rankcli.text import count


def records(games: Games) -> dict[str, Floats]:
    """Each team's games, wins, losses and ties, from played games."""
    size = len(games.teams)
    if games.lineups is not None:
        return _by_place(games)
    outcome = (2 * games.result).astype(np.int8)
    tally = Graph(3 * size, 3 * games.home + outcome, 3 * games.away + 2 - outcome).total(
        games.weight, games.weight
    )
    losses, ties, wins = tally.reshape(size, 3).T
    return {"games": wins + losses + ties, "wins": wins, "losses": losses, "ties": ties}


def _by_place(games: Games) -> dict[str, Floats]:
    """A win is a first place held alone, and a tie a shared one."""
    entries, (team, game) = games.entries, games.appearances()
    (best, worst), weight = entries.spans(games.places), games.weight[game]

    def total(sides: Bools) -> Floats:
        members = as_index(entries.by_member(sides))
        return totals(team[members], weight[members], len(games.teams))

    found = {
        "games": total(best > 0),
        "wins": total(worst == 1),
        "losses": total(best > 1),
        "ties": total((best == 1) & (worst > 1)),
    }
    if games.racing:
        places = totals(team, entries.by_member(best + worst) * weight, len(games.teams)) / 2
        found["mean_place"] = places / np.where(found["games"] > 0, found["games"], np.nan)
    return found


def games_used(games: Games) -> float:
    total = float(games.weight.sum())
    return int(total) if total.is_integer() else total


def summary(games: Games, teams: int | None = None) -> str:
    """`256 games, 32 teams, 2009-09-10 to 2010-01-03`."""
    teams = int(games.taking_part().sum()) if teams is None else teams
    entrant = "entrant" if games.racing else "team" if games.lineups is None else "player"
    parts = [count(games_used(games), "contest" if games.racing else "game"), count(teams, entrant)]
    parts += span(games)
    if games.source.skipped:
        parts.append(f"{count(games.source.skipped, 'other row')} skipped")
    return ", ".join(parts)


def span(games: Games) -> list[str]:
    """When the games were, if that is known."""
    if not len(games):
        return []
    if games.dated and games.time is not None and not games.date_doubt:
        days = (np.fmin.reduce(games.time), np.fmax.reduce(games.time))
        return [" to ".join(dict.fromkeys(str(iso_date(day)) for day in days))]
    if games.season:
        return [" to ".join(dict.fromkeys((games.season[0], games.season[-1])))]
    return [] if games.week is None else [f"to week {games.week.max():g}"]


def as_of(played: Games, title: str) -> str:
    """`Ranking as of 3 January 2010`, or the title alone."""
    if not (len(played) and played.dated and played.time is not None) or played.date_doubt:
        return title
    day = EPOCH + timedelta(days=float(np.fmax.reduce(played.time)))
    return f"{title} as of {day.day} {day:%B} {day.year}"


def typical_games(games: Floats | Ints, quantile: float = 0.5) -> float:
    """How many games a team has, at this quantile over game appearances."""
    ordered = np.sort(games)
    return float(ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() * quantile)])


def thin_records(games: Floats, min_games: int | None) -> Bools:
    """Teams with too few games to be ranked."""
    if min_games is not None:
        return games < min_games
    typical = typical_games(games)
    return ((games < typical / 4) & (games < 10)) | (games < 0.02 * typical)
