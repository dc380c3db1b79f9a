"""Wins, losses and ties, and the line that says which games were used."""

from __future__ import annotations

from rankcli.lazy import Bools, Floats, np
from rankcli.model.games import Games, iso_date
from rankcli.numerics.graph import Graph
from rankcli.text import count


def records(games: Games) -> dict[str, Floats]:
    """Each team's games, wins, losses and ties, from played games."""
    size = len(games.teams)
    outcome = (2 * games.result).astype(np.int8)
    tally = Graph(3 * size, 3 * games.home + outcome, 3 * games.away + 2 - outcome).total(
        games.weight, games.weight
    )
    losses, ties, wins = tally.reshape(size, 3).T
    return {"games": wins + losses + ties, "wins": wins, "losses": losses, "ties": ties}


def games_used(games: Games) -> float:
    total = float(games.weight.sum())
    return int(total) if total.is_integer() else total


def summary(games: Games, teams: int | None = None) -> str:
    """`256 games, 32 teams, 2009-09-10 to 2010-01-03`."""
    teams = int(games.taking_part().sum()) if teams is None else teams
    parts = [count(games_used(games), "game"), count(teams, "team")]
    if games.dated and games.time is not None and not games.date_doubt:
        parts.append(
            " to ".join(dict.fromkeys(str(iso_date(day)) for day in (games.time.min(), games.time.max())))
        )
    elif games.season:
        parts.append(" to ".join(dict.fromkeys((games.season[0], games.season[-1]))))
    elif games.week is not None:
        parts.append(f"to week {games.week.max():g}")
    if games.source.skipped:
        parts.append(f"{count(games.source.skipped, 'other row')} skipped")
    return ", ".join(parts)


def thin_records(games: Floats, min_games: int | None) -> Bools:
    """Teams with too few games to be ranked. The typical team is the median over game appearances."""
    if min_games is not None:
        return games < min_games
    ordered = np.sort(games)
    typical = ordered[np.searchsorted(np.cumsum(ordered), ordered.sum() / 2)]
    return ((games < typical / 4) & (games < 10)) | (games < 0.02 * typical)
