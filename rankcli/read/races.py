"""A table of entrants as games."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.entries import Entries
from rankcli.model.games import Games, Source
from rankcli.model.labels import Labels
from rankcli.numerics.keys import run_starts, totals
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import RACE, Layout
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.singles import find_singles
from rankcli.read.games import FileGames
from rankcli.read.hints import Hints
from rankcli.read.roster import Roster
from rankcli.read.rows.finishes import EntryAudit, Finishes, read_order
from rankcli.read.rows.noise import TOTAL, check_overflow
from rankcli.read.rows.order import in_true_order
from rankcli.read.rows.timeline import YEAR, read_timeline
from rankcli.read.shapes.partners import NOBODY, members_in, number_members
from rankcli.read.shapes.race_table import RaceTable
from rankcli.read.tables import limits
from rankcli.read.values import marks
from rankcli.read.values.finishes import NOT_STARTED, Measure, read_finishes
from rankcli.text import quoted, squash

_WHEN = (
    "date",
    "time",
    "month",
    "year",
    "day_number",
    "week",
    "season",
    "phase",
    "competition",
    "number",
    "void",
)
_MOST_ROUNDS = 45
_LAST = 1e300


def read_races(table: RaceTable, hints: Hints, roster: Roster) -> FileGames:
    sheet = table.sheet
    if not table.results:
        raise DataError(
            f"{sheet.place(0)} has an entrant in column {sheet.title(table.names.columns[0])}, but rank "
            "finds neither places nor scores. Name them with --column place=HEADER, score=HEADER or "
            "time=HEADER."
        )
    audit = Audit(sheet, Guesses(sheet.name, hints.assumed, table.guesses.made))
    layout, entries = _layout(table), EntryAudit(audit, table)
    present = _named_entries(entries, layout)
    finishes = read_order(entries, present)
    started = present & (finishes.order != NOT_STARTED)
    audit.skip(~entries.rows(started), "did not start" if table.width == 1 else "no results")
    lineups, sides = _lineups(entries, started, finishes, roster)
    rows = sides[lineups.first_side[:-1]] // table.width
    assert lineups.place is not None
    played = ~np.isnan(lineups.place[lineups.first_side[:-1]])
    with_results = entries.rows(started & ~np.isnan(finishes.order))
    timeline = read_timeline(audit, layout, with_results, hints)

    def mine(values: Floats | None) -> Floats | None:
        return None if values is None else values[rows]

    first, days = lineups.first_side[:-1], timeline.days
    lead = 1.0 * (lineups.place[first] < lineups.place[first + 1]) - (
        lineups.place[first] > lineups.place[first + 1]
    )
    games = Games(
        teams=(),
        home=rows,
        away=rows,
        result=np.where(played, (1 + lead) / 2, np.nan),
        hosted=np.zeros(len(rows), bool),
        decided=np.zeros(len(rows), np.int8),
        stage=timeline.stage[rows],
        weight=np.ones(len(rows)),
        time=mine(timeline.time),
        moment=mine(days.moment) if days and timeline.dated else None,
        week=mine(timeline.week),
        season=timeline.season and timeline.season.take(rows),
        source=_source(entries, layout, sides),
        dated=timeline.dated,
        date_doubt=days.doubt if days else None,
        days_guessed=bool(days and days.shifted),
        rows=rows,
        low_wins=finishes.low_wins or (hints.low_wins and finishes.score is None),
    ).with_lineups(lineups)
    games = in_true_order(_between_two(games), audit, layout, timeline)
    if games.time is None and timeline.year is not None:
        games = replace(games, time=_season_clock(games.from_rows(timeline.year)))
    sound = audit.live & ~audit.wrong
    counts = int((sound & with_results).sum()), int((sound & ~with_results).sum())
    return FileGames(games, layout, audit, timeline.sortable, days.day_first if days else None, counts)


def _layout(table: RaceTable) -> Layout:
    """With the columns that say when a contest was. One that differs between its entrants does not."""
    sheet, columns, first = table.sheet, table.columns, table.names.columns[0]
    # The columns that tell contests apart may also be their date or round.
    keys = [
        squash(sheet.headers[at]) if key == "game" and at in columns.forced else key
        for at, key in enumerate(columns.keys)
    ]
    columns = replace(columns, keys=tuple(keys), forced=columns.forced - set(columns.given("game")))
    taken = {at for role, at in table.roles if role != "game"}
    singles = find_singles(Probe(sheet, columns), RACE, (first, first), taken, scored=True)
    singles = {
        role: at
        for role, at in singles.items()
        if role in _WHEN and (role == "date" or _is_shared(table, at))
    }
    numbered = [at for at in table.keys if re.fullmatch(vocabulary.NUMBERED_CONTEST, keys[at])]
    if numbered and not singles.keys() & {"date", "week"} and "week" not in columns.off:
        rounds = [
            int(cell) for cell in sheet.column(numbered[0]).values if cell.isdecimal() and len(cell) < 9
        ]
        if rounds and (
            max(rounds) <= _MOST_ROUNDS or ("season" not in singles and max(rounds) <= 2 * len(rounds))
        ):
            singles["week"] = numbered[0]
    return Layout(
        family=RACE,
        teams=(first, first),
        stats={},
        facts={},
        singles=singles,
        win_counts=None,
        remarks=(),
        odds=None,
        pinned=columns.forced,
        ignored=columns.ignored,
        further_roles=[(role, at) for role, at in table.roles if at not in singles.values()],
    )


def _is_shared(table: RaceTable, column: int) -> bool:
    if table.width > 1 or column in table.keys:
        return True
    cells, one = table.sheet.column(column), np.zeros(table.contest.max() + 1, np.intp)
    given = cells.where(bool) & table.names.labels.where(bool)
    one[table.contest[given]] = cells.codes[given]
    return bool((one[table.contest] == cells.codes)[given].all())


def _named_entries(entries: EntryAudit, layout: Layout) -> Bools:
    """Skips the rows that are no part of a contest, and gives the entries that have an entrant."""
    audit, table, sheet = entries.audit, entries.table, entries.audit.sheet
    names, (measure, results) = table.names, next(iter(table.results.items()))
    own = results if table.blank_is_absent else names
    column = own.columns[0]
    audit.skip(
        sheet.column(column).where(lambda cell: cell == sheet.headers[column] != ""), "repeated header"
    )
    labels = [at for at in {0, 1, names.columns[0]} if at < len(sheet.headers)]
    audit.skip(
        np.any([sheet.column(at).where(TOTAL.fullmatch) for at in labels], axis=0), "totals", note=True
    )
    if "void" in layout.singles:
        audit.skip(
            sheet.column(layout.singles["void"]).where(lambda cell: cell.lower() in vocabulary.YES),
            "cancelled",
            note=True,
        )
    if any(re.fullmatch(vocabulary.GOLF_HEADER, key) for key in table.columns.keys):
        audit.skip(entries.rows(names.labels.where("Par".__eq__)) & (table.width == 1), "the course's par")
    named = ~own.labels.where(marks.is_blank if table.blank_is_absent else NOBODY.__contains__)
    if results.columns != names.columns and measure is not Measure.WINNER:
        figures = results.labels.spread(read_finishes(results.labels.values, measure), float)
        entries.reject(
            ~named & np.isfinite(figures) & ((figures != 0) | (table.width == 1)),
            lambda entry: (
                f"{entries.cell(results, entry)} is a result with no one in column "
                f"{sheet.title(names.column(entry))}. Fill in the name, or remove the result."
            ),
        )
    audit.skip(~entries.rows(named), "no entrant", routine=True)
    check_overflow(audit, layout)
    entries.reject(
        names.labels.where(lambda name: len(name) > limits.NAME),
        lambda entry: (
            f"{entries.cell(names, entry)} is longer than the limit of {limits.NAME} characters for a name."
        ),
    )
    return named & names.labels.where(bool) & entries.live


def _lineups(entries: EntryAudit, started: Bools, finishes: Finishes, roster: Roster) -> tuple[Entries, Ints]:
    """The sound contests, in the order of their first rows, and the first entry of each side."""
    table, audit = entries.table, entries.audit
    names, chosen = table.names.labels, np.flatnonzero(started)
    first = np.full(entries.contest.max() + 1, len(started))
    np.minimum.at(first, entries.contest[chosen], chosen)
    contest, side = first[entries.contest[chosen]], _side_codes(entries, chosen, finishes)
    if side is None:
        sorting, opens = np.argsort(contest, kind="stable"), np.ones(len(chosen), bool)
    else:
        sorting = np.lexsort((side, contest))
        opens = (np.diff(contest[sorting], prepend=-1) != 0) | (np.diff(side[sorting], prepend=0) != 0)
    chosen, contest, starts = chosen[sorting], contest[sorting], np.flatnonzero(opens)
    opening = np.split(names.codes[chosen[:2000]], run_starts(contest[:2000])[1:])
    members = members_in(
        names.values, [[names.values[code] for code in each] for each in opening], audit.guesses
    )
    alone = number_members(names, members, roster).regrouped(
        np.ones(len(chosen), np.intp), names.codes[chosen]
    )
    order, score = finishes.order[chosen], None if finishes.score is None else finishes.score[chosen]
    own = np.cumsum(opens) - 1
    if (
        score is not None
        and next(iter(table.results)) is Measure.SCORE
        and (score != score[starts][own]).any()
    ):
        order, score = totals(own, order)[own], totals(own, score)[own]  # a side's score is its players' sum
    lineups = Entries(
        np.append(run_starts(contest[starts]), len(starts)),
        alone.first_member[np.append(starts, len(chosen))],
        alone.team,
        np.minimum(np.minimum.reduceat(order, starts), _LAST) if len(starts) else order,
        None if score is None else score[starts],
        np.arange(len(starts)),
    )
    sides, keep = chosen[starts], _without_repeats(entries, lineups, chosen[starts], roster)
    sizes = np.bincount(lineups.contest[keep], minlength=len(lineups))
    _refuse_solos(entries, sides[keep & (sizes[lineups.contest] == 1)])
    keep &= sizes[lineups.contest] > 1
    lineups = lineups.regrouped(sizes[sizes > 1], np.flatnonzero(keep))
    return replace(lineups, origin=np.arange(int(keep.sum()))), sides[keep]


def _side_codes(entries: EntryAudit, chosen: Ints, finishes: Finishes) -> Ints | None:
    """Entries with the same code are one side. With nothing but flags, several winners are."""
    table = entries.table
    if table.side:
        sides = Labels.join([Labels(table.side.codes, list(map(squash, table.side.values)))]).take(chosen)
        return np.where(sides.where(bool), sides.codes, -1 - chosen)
    if list(table.results) != [Measure.WINNER] or "side" in table.columns.off:
        return None
    order = finishes.order[chosen]
    if not len(chosen) or (entries.count(finishes.order == 1)[chosen] > 1).mean() < 0.5:
        return None
    claim = "a contest's winners are one side and its losers the other"
    entries.audit.guesses.record(claim, "most contests have several winners", "--column side=")
    return np.where(np.isfinite(order), order, -1 - chosen).astype(np.intp)


def _without_repeats(entries: EntryAudit, lineups: Entries, sides: Ints, roster: Roster) -> Bools:
    """The sides that count. A driver who took over another car has two places, and the best stands."""
    assert lineups.place is not None
    keep, table, audit = np.ones(len(sides), bool), entries.table, entries.audit
    if not len(lineups.repeats()):
        return keep
    ranked = lineups.regrouped(lineups.sizes, best := np.lexsort((lineups.place, lineups.contest)))
    repeats = ranked.repeats()
    keep[again := best[ranked.side[repeats]]] = False
    team = dict(zip(sides[again].tolist(), ranked.team[repeats].tolist(), strict=True))
    twice = np.isin(np.arange(len(entries.contest)), sides[again])
    if lineups.solo and table.width == 1 and table.results.keys() & {Measure.PLACE, Measure.TIME}:
        audit.skip(twice, "an entrant's second result in one contest, where the best stands", note=True)
    else:
        entries.reject(
            twice,
            lambda entry: (
                f"{audit.sheet.place(entry // table.width)} has {quoted(roster.name(team[entry]))} twice in "
                "one contest. Correct one of the names."
            ),
        )
    return keep


def _refuse_solos(entries: EntryAudit, solos: Ints) -> None:
    audit, alone = entries.audit, np.isin(entries.contest, entries.contest[solos])
    if audit.guesses.assumed.get("solos") == "skipped":
        audit.skip(entries.rows(alone), "a contest with one entrant")
    else:
        entries.reject(
            np.isin(np.arange(len(alone)), solos) & ~audit.wrong.repeat(entries.width),
            lambda entry: (
                f"{audit.sheet.place(entry // entries.width)} is a contest with no one against "
                f"{quoted(entries.table.names.labels[entry])}. Add the others, or leave such contests out "
                "with --assume solos=skipped"
            ),
        )


def _source(entries: EntryAudit, layout: Layout, sides: Ints) -> Source:
    table, sheet = entries.table, entries.audit.sheet
    headers = {header: at for at, header in reversed(list(enumerate(sheet.headers))) if header}
    shared = cache(lambda header: _is_shared(table, headers[header]))
    labels = [at for at in table.keys if at != layout.singles.get("date")]

    def by_side(load: Callable[[], Labels]) -> Labels:
        return load().take(sides)

    return Source(
        sheet.name,
        sheet.place,
        {},
        {header: partial(sheet.column, at) for header, at in reversed(headers.items()) if shared(header)},
        {},
        skipped=entries.audit.gameless_rows,
        date_header=sheet.headers[layout.singles["date"]] if "date" in layout.singles else None,
        entry_columns={
            name: partial(by_side, load)
            for name, load in table.facts.items()
            if table.width > 1 or name not in headers or not shared(name)
        },
        title=(lambda row: " ".join(sheet.column(at)[row] for at in labels).strip()) if labels else None,
    )


def _between_two(games: Games) -> Games:
    """Where every contest has two sides, they are games like any others."""
    entries, source = games.entries, games.source
    if not len(games) or (entries.sizes != 2).any():
        return games
    assert games.rows is not None
    game = np.zeros(games.rows.max() + 1, np.intp)
    game[games.rows] = np.arange(len(games))

    def pair(load: Callable[[], Labels]) -> tuple[Labels, Labels]:
        return load().take(2 * game), load().take(2 * game + 1)

    score = entries.score
    source = replace(
        source,
        stats={} if score is None else {"points": lambda: (score[2 * game], score[2 * game + 1])},
        side_columns={name: partial(pair, load) for name, load in source.entry_columns.items()},
        entry_columns={},
    )
    lineups = None if entries.solo else Entries(entries.first_side, entries.first_member, entries.team)
    return replace(games, source=source, lineups=lineups)


def _season_clock(year: Floats) -> Floats:
    """With seasons alone, each one's contests follow each other, at most a week apart."""
    number = np.arange(len(year)) - np.searchsorted(year, year)
    return YEAR * year + np.floor(number * min(7, 7 * _MOST_ROUNDS / (number.max(initial=0) + 1)))
