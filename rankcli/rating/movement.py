"""Places gained since an earlier ranking."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rankcli.choose.sections import Sections
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.games import Games
from rankcli.model.periods import weekly_periods
from rankcli.model.report import Report
from rankcli.rating.places import ranks_within
from rankcli.read.rankings import is_one_ranking, read_ranking
from rankcli.text import listing


@dataclass(frozen=True, eq=False)
class Earlier:
    """Each team's earlier rank or NaN, and the earlier ranks of teams that are not in these games."""

    ranks: Floats
    gone: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Movement:
    """Since a `previous` ranking or, if `weekly`, since the games of earlier weeks.

    `board` is the column and value of the games, where `--by` has parted them.
    """

    previous: Path | Report | None
    weekly: bool
    board: tuple[str, str] | None = None

    def column(self, before: Earlier | None, ranks: Floats) -> dict[str, Floats]:
        if self.previous is None and not self.weekly:
            return {}
        return {"change": (np.nan if before is None else before.ranks) - ranks}


def earlier_ranking(
    games: Games,
    method: str | None,
    since: Movement,
    rank_earlier: Callable[[Bools], Floats],
    tables: Sections | None,
) -> tuple[Earlier | None, list[str]]:
    """Ranks are within the `tables`, if teams have them."""
    previous = since.previous
    if since.weekly:
        if not (earlier := before_the_last_week(games)).any():
            return None, ["There are no games from an earlier week, so there is no movement yet."]
        return Earlier(rank_earlier(earlier)), []
    if previous is None:
        return None, []
    if isinstance(previous, Path) and str(previous) != "-" and _is_missing(previous):
        return None, [
            f"{previous} does not exist, so there is no movement yet. That is expected on a first run."
        ]
    saved = read_ranking(previous, "--previous", board=since.board)
    if not saved.teams:
        return None, [f"{saved.name} does not have this table, so there is no movement yet."]
    teams = saved.match(games, "--previous")
    ranks = np.full(len(games.teams), np.nan)
    ranks[teams[teams >= 0]] = saved.ranks[teams >= 0]
    parts = [ranks[tables.codes == each] for each in np.unique(tables.codes)] if tables else [ranks]
    if saved.ours and not all(map(is_one_ranking, parts)):
        return None, [
            f"{saved.name} has other tables than these, so there is no movement. Save it with the same --by."
        ]
    if tables:
        ranks = ranks_within(-ranks, np.where(np.isnan(ranks), -1, tables.with_blanks))
    gone = {
        name: rank
        for name, team, rank in zip(saved.teams, teams, saved.ranks.tolist(), strict=True)
        if team < 0
    }
    notes = []
    if (other := saved.about.get("method", method)) != method:
        notes.append(f"{saved.name} is a {other} ranking, so some of the change is the method's.")
    # In a ranking of ours, a name that is gone has left the games. In any other, it may be spelt another way.
    return Earlier(ranks, gone), notes + ([] if saved.ours else saved.unmatched(teams))


def before_the_last_week(games: Games) -> Bools:
    if games.week is None:
        time = games.clock("--movement")
        return time <= time.max() - 7
    index = weekly_periods(games, "--movement").index
    return index < index.max()


def _is_missing(path: Path) -> bool:
    """A file that is there but cannot be reached is an error, and not a first run."""
    try:
        path.stat()
    except FileNotFoundError:
        return True
    return False


def comings_and_goings(
    before: Earlier, teams: Sequence[str], ranks: Floats, rows: Ints, top: int | None
) -> tuple[dict[str, Any], list[str]]:
    """Who is new to the listing and who has dropped out of it, as JSON fields and as remarks."""
    limit = top or np.inf
    new = [teams[row] for row in rows[~np.isnan(ranks[rows]) & ~(before.ranks[rows] <= limit)].tolist()]
    left = {
        teams[team]: before.ranks[team]
        for team in np.flatnonzero((before.ranks <= limit) & ~(ranks <= limit)).tolist()
    }
    left |= {name: rank for name, rank in before.gone.items() if rank <= limit}
    dropped = sorted(left, key=lambda name: (left[name], name))
    remarks = [f"New to the list: {listing(new, most=12)}."] * bool(new)
    remarks += [
        f"Dropped out: {listing((f'{name} (was {left[name]:.0f})' for name in dropped), most=12)}."
    ] * bool(dropped)
    return {"new": new, "dropped": dropped}, remarks
