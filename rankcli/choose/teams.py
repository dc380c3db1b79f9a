"""Finding teams by name or by what is known of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rankcli.choose.conditions import Condition
from rankcli.errors import DataError
from rankcli.lazy import Bools, np
from rankcli.model.games import Games
from rankcli.model.labels import Labels
from rankcli.read.rankings import find_teams
from rankcli.text import fold, listing, quoted, squash, suggestion


def find_name(name: str, choices: Iterable[str]) -> str | None:
    return next((choice for same in (fold, squash) for choice in choices if same(choice) == same(name)), None)


def team_fact(games: Games, name: str) -> Sequence[str] | None:
    """Each team's value from the teams file, or else from its latest game that has one."""
    if found := find_name(name, games.team_facts):
        return games.team_facts[found]
    if not (found := find_name(name, games.source.side_columns)):
        return None
    both = Labels.join(games.side_column(found))
    given = np.flatnonzero(both.where(bool))
    latest = np.full(len(games.teams), -1)
    np.maximum.at(
        latest, np.concatenate([games.home, games.away])[given], given % len(games) * 2 + given // len(games)
    )
    return ["" if at < 0 else both[at // 2 + at % 2 * len(games)] for at in latest.tolist()]


def teams_having(games: Games, condition: Condition) -> tuple[Bools, list[str]]:
    name, flag = condition.column, condition.flag
    values = games.teams if squash(name) == "team" else team_fact(games, name)
    if values is None:
        known = ["team", *games.team_facts, *games.source.side_columns]
        raise DataError(
            f"Teams have no {quoted(name)} for {flag}; they have {listing(known, most=12)}. "
            f"Give a --teams file with that column.{suggestion(name, known)}"
        )
    column = Labels.of(values)
    meets, notes = condition.test(column.values)
    return column.spread(meets, bool), notes


def only_condition(games: Games, text: str) -> Condition:
    return Condition.parse("--only", text, ["team", *games.team_facts, *games.source.side_columns])


def listed_teams(games: Games, only: Sequence[str]) -> Bools:
    listed = np.ones(len(games.teams), bool)
    for text in only:
        listed &= teams_having(games, only_condition(games, text))[0]
    return listed


def require_some(listed: Bools) -> None:
    if not listed.any():
        raise DataError("No team in the chosen games is left after --only. Try other values.")


def find_team(games: Games, name: str) -> int:
    (found,) = find_teams(games, [name])
    if found < 0:
        advice = suggestion(name, games.teams) or f" Its teams include {listing(games.teams, most=4)}."
        raise DataError(f"{games.source.name} has no team {quoted(name)}.{advice}")
    return found
