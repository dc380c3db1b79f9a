"""Finding teams by name or by what is known of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from rankcli.choose.conditions import Condition
from rankcli.errors import DataError, UnsuitedError
from rankcli.lazy import Bools, np
from rankcli.model.games import Games
from rankcli.model.labels import Labels
from rankcli.read.rankings import find_teams
from rankcli.text import fold, listing, quoted, squash, suggestion


def find_name(name: str, choices: Iterable[str]) -> str | None:
    return next((choice for same in (fold, squash) for choice in choices if same(choice) == same(name)), None)


def columns_called(games: Games, words: str) -> Iterator[Labels]:
    """The games' columns that have a header from a line of the vocabulary, in its order."""
    headers = (find_name(word, games.source.columns) for word in words.split())
    return map(games.column, filter(None, headers))


def team_fact(games: Games, name: str) -> Sequence[str] | None:
    """Each team's value from the teams file, or else from its latest game that has one."""
    if found := find_name(name, games.team_facts):
        return games.team_facts[found]
    if not (found := find_name(name, games.source.facts)):
        return None
    cells = games.fact(found).take(games.entries.side)
    given, latest = np.flatnonzero(cells.where(bool)), np.full(len(games.teams), -1)
    np.maximum.at(latest, games.entries.team[given], given)
    return ["" if at < 0 else cells[at] for at in latest.tolist()]


def teams_having(games: Games, condition: Condition) -> tuple[Bools, list[str]]:
    name, flag = condition.column, condition.flag
    values = games.teams if squash(name) == "team" else team_fact(games, name)
    if values is None:
        known = ["team", *games.team_facts, *games.source.facts]
        raise DataError(
            f"Teams have no {quoted(name)} for {flag}; they have {listing(known, most=12)}. "
            f"Give a --teams file with that column.{suggestion(name, known)}"
        )
    column = Labels.of(values)
    meets, notes = condition.test(column.values)
    return column.spread(meets, bool), notes


def only_condition(games: Games, text: str) -> Condition:
    return Condition.parse("--only", text, ["team", *games.team_facts, *games.source.facts])


def listed_teams(games: Games, only: Sequence[str]) -> Bools:
    listed = np.ones(len(games.teams), bool)
    for text in only:
        listed &= teams_having(games, only_condition(games, text))[0]
    return listed


def require_teams(games: Games, purpose: str) -> None:
    if games.lineups is not None:
        kind = "contests of more than two" if games.racing else "sides of several players"
        whole = " To keep each side as one team, add --assume sides=whole" * (not games.racing)
        raise UnsuitedError(
            f"{purpose} needs games between two teams, and {games.source.name} has {kind}. rank colley gives "
            f"everyone's record, and rank predict the chances.{whole}"
        )


def require_some(listed: Bools) -> None:
    if not listed.any():
        raise DataError("No team in the chosen games is left after --only. Try other values.")


def find_team(games: Games, name: str) -> int:
    (found,) = find_teams(games, [name])
    if found < 0:
        advice = suggestion(name, games.teams) or f" Its teams include {listing(games.teams, most=4)}."
        raise DataError(f"{games.source.name} has no team {quoted(name)}.{advice}")
    return found


def split_names(games: Games, text: str, separator: str) -> list[str]:
    """At each separator that is not part of a team's name."""
    parts, names = re.split(f"({separator})", text), []
    while parts:
        runs = ["".join(parts[:end]) for end in range(min(len(parts), 7), 0, -1) if end % 2]
        name = next(
            (run for run, team in zip(runs, find_teams(games, runs), strict=True) if team >= 0), parts[0]
        )
        names.append(name.strip())
        parts = parts[len(re.split(f"({separator})", name)) + 1 :]
    return list(filter(None, names))


def find_side(games: Games, text: str) -> list[int]:
    """One team, or where sides may have several members, names such as `Ana / Ben`."""
    names = [text] if games.lineups is None else split_names(games, text, "[/&+,]")
    return [find_team(games, name) for name in names or [text]]
