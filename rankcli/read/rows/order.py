"""The order in which a file's games were played, from all that it says of time."""

from __future__ import annotations

import re

from rankcli.lazy import Floats, Ints, np
from rankcli.model.games import Games
from rankcli.numerics.keys import identify, occurrence
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.timeline import KNOCKOUTS, Timeline, runs_backward
from rankcli.read.values import clocks, rounds
from rankcli.text import squash

_SAMPLE = 20_000


def in_true_order(games: Games, audit: Audit, layout: Layout, timeline: Timeline) -> Games:
    """By day or else season, then time of day, round, game number and place in the file."""
    if len(games) < 2:
        return games

    def mine(values: Floats | None) -> Floats | None:
        return None if values is None else games.from_rows(values)

    era = games.time if timeline.sortable else mine(timeline.year)
    keys = {} if era is None else {"date" if timeline.sortable else "season": era}
    if games.moment is not None and timeline.sortable:
        keys["time"] = games.moment
    progress, number = mine(timeline.progress), _game_numbers(games, audit, layout, era)
    backward = _is_newest_first(games, audit, timeline, keys, [progress, number])
    if progress is not None and _rounds_give_order(games, timeline, era, progress):
        keys["week"] = np.nan_to_num(progress)
    # Numbers that count up through a file that runs backward only count its rows.
    if number is not None and not (backward and (np.diff(number) > 0).all()):
        keys["number"] = number
    settled = not backward and _is_sorted(keys)
    order = np.arange(0 if settled else len(games))[:: -1 if backward else 1]
    for role, column in layout.singles.items():
        if role in keys and (role in layout.guessed or (role == "number" and column not in layout.pinned)):
            others = {other: key for other, key in keys.items() if other != role}
            audit.guesses.record(
                f"column {audit.sheet.title(column)} gives the order of the games",
                "it numbers them" if role == "number" else f"it holds {role}s",
                column_flag(audit.sheet, "ignore", column),
                column_flag(audit.sheet, role, column),
                not settled and _changes_a_team(games, _sorted(order, keys), _sorted(order, others)),
            )
    if not settled and not timeline.sortable and "week" in keys:
        _record_rounds(games, audit, layout, order, keys)
    return games if settled else games.take(_sorted(order, keys))


def _record_rounds(games: Games, audit: Audit, layout: Layout, order: Ints, keys: dict[str, Floats]) -> None:
    """With no dates, the rows' own order is a rival to that of their rounds."""
    column = layout.singles.get("week", layout.singles.get("phase"))
    others = {role: key for role, key in keys.items() if role != "week"}
    if (
        column is not None
        and column not in layout.pinned
        and _changes_a_team(games, _sorted(order, keys), _sorted(order, others))
    ):
        audit.guesses.record(
            f"the games were played in the order of the rounds in column {audit.sheet.title(column)}",
            "the rows are far from it, and have no dates",
            column_flag(audit.sheet, "ignore", column),
            column_flag(audit.sheet, "week", column),
        )


def _sorted(order: Ints, keys: dict[str, Floats]) -> Ints:
    return order[np.lexsort([key[order] for key in reversed(keys.values())])] if keys else order


def _is_sorted(keys: dict[str, Floats]) -> bool:
    level = np.True_
    for key in keys.values():
        if (level & ~(key[1:] >= key[:-1])).any():
            return False
        level = level & (key[1:] == key[:-1])
    return True


def _changes_a_team(games: Games, one: Ints, other: Ints) -> bool:
    """Whether two orders differ for any team. Games between different teams may swap to no effect."""

    def by_team(order: Ints) -> Ints:
        teams, game = games.take(order).appearances()
        return order[game][np.argsort(teams, kind="stable")]

    return not np.array_equal(by_team(one), by_team(other))


def _game_numbers(games: Games, audit: Audit, layout: Layout, era: Floats | None) -> Floats | None:
    """None unless each game of a day or season has its own. Ids count only if they run one way throughout."""
    if "number" not in layout.singles:
        # A time that the user has named, with no date, is of one day.
        if "time" not in layout.singles or "date" in layout.singles:
            return None
        times = audit.sheet.column(layout.singles["time"]).map(
            lambda cell: (clocks.read_clock(cell) or (None,))[0], float
        )
        return np.nan_to_num(games.from_rows(times))
    column = layout.singles["number"]
    is_id = re.search("id$", squash(audit.sheet.headers[column])) and column not in layout.pinned
    # An id that counts up says no more than the file's order does, and is costly to read.
    opening = map(rounds.game_number, audit.sheet.peek(column)[:20])
    if is_id and not runs_backward(np.diff([each for each in opening if each is not None])):
        return None
    number = games.from_rows(audit.sheet.column(column).map(rounds.game_number, float))
    steps = np.diff(number)
    if (steps < 0).all() or (steps > 0).all():
        return number
    if is_id or np.isnan(number).any():
        return None
    return None if occurrence(identify(number, *([] if era is None else [era]))).mean() > 0.02 else number


def _is_newest_first(
    games: Games, audit: Audit, timeline: Timeline, keys: dict[str, Floats], counters: list[Floats | None]
) -> bool:
    era = next(iter(keys.values()), None)
    if timeline.sortable or (timeline.days and timeline.days.day is not None):
        clock = keys.get("time", games.time)
        assert clock is not None
        backward, what = runs_backward(np.diff(clock)), "dates"
    else:
        # Seasons may be listed newest first while each runs forward.
        together = slice(None) if era is None else era[1:] == era[:-1]
        steps = [np.diff(each)[together] for each in counters if each is not None]
        steps += [] if era is None else [np.diff(era)]
        telling = next((each for each in steps if (np.abs(each) > 0).any()), np.zeros(0))
        backward, what = bool((telling < 0).any() and not (telling > 0).any()), "rounds, numbers or seasons"
    if not backward and "order" not in audit.guesses.assumed:
        return False
    sample = np.arange(min(len(games), _SAMPLE))
    ties = {
        **keys,
        **{str(at): each for at, each in enumerate(counters) if each is not None and timeline.sortable},
    }
    matters = _changes_a_team(games, _sorted(sample, ties), _sorted(sample[::-1], ties))
    return (
        audit.guesses.choose("order", "newest-first", f"its {what} run backward", matters) == "newest-first"
    )


def _is_jumbled(timeline: Timeline, eras: Floats, progress: Floats) -> bool:
    """A game or two out of their round were put off. Many mean that the file is in some other order."""
    clock = eras * KNOCKOUTS + np.nan_to_num(progress)
    late = int((clock < np.maximum.accumulate(clock)).sum())
    return timeline.days is None and late > max(2, len(clock) / 4)


def _rounds_give_order(games: Games, timeline: Timeline, era: Floats | None, progress: Floats) -> bool:
    """In a day, a knockout or a jumble, but not where a team plays a round twice."""
    eras = np.zeros(len(games)) if era is None else era
    if (
        not timeline.sortable
        and not (progress > KNOCKOUTS / 2).any()
        and not _is_jumbled(timeline, eras, progress)
    ):
        return False
    if not ((eras[1:] == eras[:-1]) & (np.abs(np.diff(np.nan_to_num(progress))) > 0)).any():
        return False
    rows = np.flatnonzero(~np.isnan(progress))[:_SAMPLE]
    teams, game = games.take(rows).appearances()
    repeats = occurrence(identify(teams, eras[rows][game], progress[rows][game])) > 0
    unknown = np.isnan(progress) & (games.stage != 0)
    return bool(repeats.mean() <= 0.05 and not unknown.any())
