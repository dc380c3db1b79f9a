"""Choosing the games to rate: by season, date, week or any column."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from rankcli.choose.conditions import Condition, some
from rankcli.choose.teams import columns_called, find_name, only_condition, teams_having
from rankcli.errors import DataError, UsageError
from rankcli.lazy import Bools, np
from rankcli.model.games import EPOCH, Games
from rankcli.model.labels import Labels
from rankcli.model.periods import last_season, seasons, weeks
from rankcli.read import vocabulary
from rankcli.read.values import numbers
from rankcli.read.values.rounds import season_year
from rankcli.text import count, fold, listing, quoted, suggestion


def choose_games(
    games: Games,
    *,
    season: str | None = None,
    since: str | None = None,
    until: str | None = None,
    until_week: int | None = None,
    where: Sequence[str] = (),
    only: Sequence[str] = (),
    forecasting: bool = False,
    with_prior: bool = False,
) -> Games:
    """A forecast `with_prior` needs no played game."""

    def remaining(games: Games, flag: str) -> Games:
        if not (games.played.any() or (forecasting and with_prior and len(games))):
            raise DataError(
                f"No played games are left in {games.source.name} after {flag}. Run rank check to see its "
                "dates."
            )
        return games

    if season is not None:
        games = games.take(_in_seasons(games, season))
    before = games
    for condition in where:
        games = _where(games, condition)
    if forecasting and where:
        games = games.noting(*_lost_history(before, games))
    games = games.noting(*_moved_days(games, since, until))
    if since is not None:
        games = remaining(games.take(on_or_after(games, since)), f"--since {since}")
    if until is not None:
        games = remaining(as_fixtures(games, _after(games, until)), f"--until {until}")
    if (week := until_week) is not None:
        current, name = last_season(games, games.played if until else None)
        if not current.all():
            games = games.noting(
                f"--until-week was applied to the last season, {name}; earlier seasons count in full."
            )
        games = remaining(
            as_fixtures(games, current & ~(weeks(games, "--until-week") <= week)), f"--until-week {week}"
        )
    # The listing comes later, and has no notes of its own.
    for text in only:
        if (listed := only_condition(games, text)).operator == "!=":
            games = games.noting(*teams_having(games, listed)[1])
    if games.unlisted:
        present = games.taking_part()
        if missing := [games.teams[team] for team in games.unlisted if present[team]]:
            games = games.noting(
                f"The teams file does not list {count(len(missing), 'team')}: {listing(missing)}."
            )
    return games


def _moved_days(games: Games, since: str | None, until: str | None) -> list[str]:
    """A note where the reader's guess at the start of the day decides which games are chosen."""
    if not games.days_guessed or games.moment is None:
        return []
    in_utc, moved = replace(games, time=np.floor(games.moment)), np.zeros(len(games), bool)
    for day, chosen in ((since, on_or_after), (until, _after)):
        if day is not None:
            moved |= chosen(games, day) != chosen(in_utc, day)
    note = (
        f"An evening's games were kept together past midnight UTC, which moved "
        f"{count(int(moved.sum()), 'game')} across the chosen date. --timezone says where days begin."
    )
    return [note] * bool(moved.any())


def as_fixtures(games: Games, which: Bools) -> Games:
    return replace(games, result=np.where(which, np.nan, games.result), recorded=games.as_recorded().result)


def _lost_history(before: Games, after: Games) -> list[str]:
    kept, theirs = (
        int(after.played.sum()),
        int((before.played & (before.having(after.taking_part()) > 0)).sum()),
    )
    advice = "To forecast some games from them all, use --next or --game, or --until to go back in time."
    if theirs and not kept:
        raise DataError(
            f"--where leaves none of these teams' {count(theirs, 'result')} to rate them by. {advice}"
        )
    note = f"--where leaves only {kept:,} of these teams' {count(theirs, 'result')} to rate them by. {advice}"
    return [note] * (2 * kept < theirs)


def on_or_after(games: Games, bound: str) -> Bools:
    values, first, _ = _bound(games, "--since", bound)
    return ~(values < first)


def from_then_on(games: Games, flag: str, when: str) -> Bools:
    """`when` is a date, or a number: of the day if the games have day numbers, and else of the week."""
    if re.fullmatch("[0-9]+", when):
        if len(when) > 3:
            raise UsageError(f"{flag} takes a date as YYYY-MM-DD, or the number of a week or a day.")
        if column := next(columns_called(games, vocabulary.SINGLES["day_number"]), None):
            return ~(column.spread(numbers.read_numbers(column.values), float) < int(when))
        return ~(weeks(games, flag) < int(when))
    values, first, _ = _bound(games, flag, when)
    return ~(values < first)


def _after(games: Games, bound: str) -> Bools:
    values, _, last = _bound(games, "--until", bound)
    return ~(values <= last)


def _bound(games: Games, flag: str, text: str) -> tuple[Any, float, float]:
    """The games' times, and the first and last moment of a date or a year on the same clock."""
    year = re.fullmatch(r"\d{4}", text)
    try:
        first, last = (date.fromisoformat(text + end * bool(year)) for end in ("-01-01", "-12-31"))
    except ValueError:
        raise UsageError(f"{flag} takes a date as YYYY-MM-DD, or a year, not {quoted(text)}.") from None
    if games.dated:
        return games.clock(flag), (first - EPOCH).days, (last - EPOCH).days
    if year and games.season:
        return games.season.map(lambda name: season_year(name) or np.nan, float), first.year, last.year
    if games.date_doubt:
        raise DataError(games.date_doubt.message)
    other = (
        f"Give a season's year, as in {flag} {games.season[-1]}."
        if games.season
        else "Try --until-week or --where."
    )
    raise DataError(f"{flag} needs full dates, and {games.source.name} has none. {other}")


def _in_seasons(games: Games, text: str) -> Bools:
    if not games.season:
        games.clock("--season")
    season = seasons(games).in_use()
    if not games.season and not games.dated:
        raise DataError(
            f"{games.source.name} has no seasons or years for --season. "
            "Name a column with --column season=HEADER."
        )
    chosen: set[str] = set()
    for wanted in (part.strip() for part in text.split(",")):
        names = [name for name in season.values if fold(name) == fold(wanted)]
        if not names and (years := re.fullmatch(r"(\d{4})(?:(\.\.|[-/:])(\d{2}|\d{4}))?", wanted)):
            low = int(years[1])
            # 2011-12 and 2011/2012 are one season; 2010..2019 and 2010-2019 are ranges.
            high = int(years[3]) if years[3] and (years[2] == ".." or int(years[3]) > low + 1) else low
            names = [name for name in season.values if low <= (season_year(name) or 0) <= high]
        if not names:
            raise DataError(
                f"{games.source.name} has no season {quoted(wanted)}; it has {some(season.values)}."
                + " Its seasons are told from pauses in the dates; --since and --until choose by date."
                * (not games.season)
            )
        chosen.update(names)
    return season.where(chosen.__contains__)


def find_column(games: Games, name: str, flag: str) -> Labels:
    header = find_name(name, games.source.columns)
    if header is None:
        headers = list(games.source.columns)
        raise DataError(
            f"{games.source.name} has no column {quoted(name)} for {flag}; it has "
            f"{listing(headers, most=30)}.{suggestion(name, headers)}"
        )
    return games.column(header)


def _where(games: Games, text: str) -> Games:
    facts = [*games.team_facts, *games.source.facts]
    condition = Condition.parse("--where", text, [*games.source.columns, *facts])
    header = find_name(condition.column, games.source.columns)
    if header is None and games.racing and find_name(condition.column, games.source.facts):
        raise DataError(
            f"--where chooses whole contests, and {condition.column} differs between their entrants. To list "
            f"only some of them, use --only {text}"
        )
    if header is None and find_name(condition.column, facts):
        # A fact about teams keeps the games between two such teams.
        teams, notes = teams_having(games, condition)
        kept = games.having(~teams) == 0
    elif header and header == games.source.date_header and games.dated and condition.day is not None:
        # The days that every command goes by, which the cells alone may not give.
        kept, notes = condition.on_days(games.clock("--where")), []
    else:
        column = find_column(games, condition.column, "--where").in_use()
        meets, notes = condition.test(column.values)
        kept = column.spread(meets, bool)
    if not kept.any():
        raise DataError(f"No games are left in {games.source.name} after --where {text}. Try other values.")
    return games.take(kept).noting(*notes)
