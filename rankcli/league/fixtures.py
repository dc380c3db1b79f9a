"""The games that a season has left."""

from __future__ import annotations

from rankcli.errors import DataError
from rankcli.lazy import Ints, np
from rankcli.model.games import Games
from rankcli.model.ratings import Matchups
from rankcli.text import count

_MOST_FIXTURES = 2_000_000


def remaining_fixtures(season: Games, meetings: int | None) -> Matchups:
    listed = season.take(~season.played)
    fixtures = Matchups(listed.home, listed.away, listed.hosted, listed.time)
    if meetings:
        home, away = _missing_meetings(season, meetings)
        time = listed.time
        last = None if time is None else np.append(time, np.full(len(home), np.nan))
        hosted = np.append(listed.hosted, np.full(len(home), season.venues_known))
        fixtures = Matchups(np.append(listed.home, home), np.append(listed.away, away), hosted, last)
    if not len(fixtures.home):
        advice = (
            f"every pair has already met {count(meetings, 'time')}"
            if meetings
            else "add rows with blank scores, or supply them with --round-robin 2"
        )
        raise DataError(
            f"{season.source.name} has no fixtures left to simulate in its last season: {advice}. "
            "--until and --until-week go back in time."
        )
    return fixtures


def _missing_meetings(season: Games, meetings: int) -> tuple[Ints, Ints]:
    """The games that complete a round robin, each hosted by the side that has hosted the pair less."""
    teams = np.flatnonzero(season.taking_part())
    if len(teams) ** 2 * meetings > 2 * _MOST_FIXTURES:
        raise DataError(
            f"A round robin of {len(teams):,} teams has too many games to simulate. "
            "Choose one league with --where."
        )
    hosted = np.zeros((len(teams), len(teams)))
    np.add.at(
        hosted, (np.searchsorted(teams, season.home), np.searchsorted(teams, season.away)), season.weight
    )
    first, second = np.triu_indices(len(teams), 1)
    added = []
    for _ in range(meetings):
        lead = hosted[first, second] - hosted[second, first]
        swap = (lead > 0) | ((lead == 0) & ((first + second) % 2 == 1))
        short = hosted[first, second] + hosted[second, first] < meetings
        home, away = np.where(swap, second, first)[short], np.where(swap, first, second)[short]
        hosted[home, away] += 1
        added.append(teams[[home, away]])
    home, away = np.concatenate(added, axis=1)
    return home, away
