"""Which of a season's games count in its table, and which teams are in tables apart."""

from __future__ import annotations

from dataclasses import dataclass

from rankcli.choose.sections import Sections
from rankcli.errors import DataError, UsageError
from rankcli.lazy import Bools, np
from rankcli.league.pools import (
    after_the_pools,
    check_drawn,
    drawn_pools,
    labelled_pools,
    pool_games,
    pool_note,
    unlabelled_pools,
)
from rankcli.model.games import Games, Stage
from rankcli.model.periods import last_season
from rankcli.read import vocabulary
from rankcli.text import count, fold, listing, quoted, squash, suggestion

_STAGES = {stage.name.lower(): stage for stage in Stage}


@dataclass(frozen=True, eq=False)
class Scope:
    """`games` count in the table, and `knockouts` follow it. `pools` are sets of teams that never meet there.

    `drawn` are the groups that the user has named, which are the pools unless they play each other.
    """

    games: Games
    knockouts: Games
    pools: Sections | None = None
    drawn: Sections | None = None


def current_season(games: Games) -> Games:
    current, name = last_season(games, games.played)
    if current.all():
        return games
    return games.take(current).noting(
        f"Only the last season, {name}, is in the table. --season chooses another."
    )


def scope_of(season: Games, stages: str | None, by: str | None, ended: Bools | None = None) -> Scope:
    """`ended` marks games that the user has said come after the table."""
    late = np.zeros(len(season), bool) if ended is None else ended
    pools = drawn_pools(season)
    if stages:
        counted = _of_stages(season, stages) & ~late
    else:
        # A tournament's groups may be in a file of every kind of game.
        kinds = [[Stage.LEAGUE, Stage.CUP]] if pools else [[Stage.LEAGUE], [Stage.CUP]]
        choices = (np.isin(season.stage, kind) & ~late for kind in [*kinds, [Stage.PLAYOFF, Stage.KNOCKOUT]])
        counted = next((choice for choice in choices if choice.any()), ~late)
    notes, drawn = [] if stages else _left_out(season, ~counted & ~late), pools
    kind = Stage.PLAYOFF if (season.stage[counted] == Stage.LEAGUE).any() and not pools else Stage.KNOCKOUT
    late = late | (~counted & ((season.stage == Stage.PLAYOFF) | (season.stage == kind)))
    games = season.take(counted)
    pools = pools or labelled_pools(games)
    inside = pool_games(games, pools) if pools else None
    if pools and inside is not None and (inside.all() or fold(stages or "") != "all"):
        if not inside.all():
            rows = np.flatnonzero(counted)
            late[rows[after_the_pools(games, pools, inside)]] = True
            games, notes = games.take(inside), [pool_note(season, games.take(inside), pools)]
    else:
        pools = None if drawn else unlabelled_pools(games)
    notes += check_drawn(season, drawn) if drawn else []
    games = games.noting(*notes, *([] if by else _mixed_kinds(games, pools)))
    return Scope(games, season.take(late), *([] if is_one_table(by) else [pools, drawn]))


def is_one_table(by: str | None) -> bool:
    return fold(by or "") == "none"


def without_knockouts(games: Games) -> Games:
    """For games that are about to be parted, so that the playoffs do not become a table of their own."""
    return (
        games
        if games.knockout.all()
        else games.take(~games.knockout).noting(*_left_out(games, games.knockout))
    )


def _of_stages(season: Games, text: str) -> Bools:
    names = [fold(name).removesuffix("s") for name in text.split(",")]
    for name in set(names) - {"all", *_STAGES}:
        raise UsageError(
            f"--stages takes all, or some of {listing(_STAGES)}, not "
            f"{quoted(name)}.{suggestion(name, _STAGES)}"
        )
    kept = np.isin(season.stage, [stage for name, stage in _STAGES.items() if {name, "all"} & set(names)])
    if not kept.any():
        raise DataError(f"No games are left after --stages {text}. rank check counts the stages.")
    return kept


def _left_out(season: Games, rows: Bools) -> list[str]:
    played = np.bincount(season.stage[rows & season.played], minlength=len(Stage))
    kinds = [count(played[stage], f"{name} game") for name, stage in _STAGES.items() if played[stage]]
    note = (
        f"Left out of the table: {listing(kinds)}. --stages all counts them, and --stages league confirms it."
    )
    return [note] * bool(kinds)


def _mixed_kinds(games: Games, pools: Sections | None) -> list[str]:
    """A note where a column tells kinds of game apart, in words that do not say which belong in a table."""
    headers = {
        *vocabulary.PLAYOFF_HEADERS,
        *f"{vocabulary.SINGLES['competition']} {vocabulary.SECTION_HEADERS}".split(),
    }
    for header in games.source.columns if len(np.unique(games.stage)) == 1 and not pools else ():
        if squash(header) in headers and len((kinds := games.column(header).in_use()).values) > 1:
            usual = kinds.values[int(np.argmax(np.bincount(kinds.codes)))]
            return [
                f"The table counts games of every {header}: {listing(map(quoted, kinds.values), most=3)}. "
                f"For one alone, add --where {quoted(f'{header}={usual}')}; --by none confirms it."
            ]
    return []
