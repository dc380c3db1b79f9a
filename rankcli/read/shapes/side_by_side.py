"""Groups of columns that stand side by side: whole tables, each race's results, or each player's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from rankcli.lazy import Ints, np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.columns.entrant_search import is_a_person
from rankcli.read.columns.headers import OPPONENTS
from rankcli.read.columns.measures import entrant_columns, measures_named
from rankcli.read.columns.probe import Probe
from rankcli.read.rows.damage import checked_for_damage
from rankcli.read.rows.noise import TOTAL
from rankcli.read.shapes.name_headers import is_a_name
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.finishes import Measure, read_finishes
from rankcli.read.values.kinds import Kind, column_kind, is_a_date

# A group's columns, under the headers that they will have.
Group = Mapping[str, int]

_FEWEST_PLACES, _FEWEST_NAMES = 2, 3


def with_groups_stacked(probe: Probe) -> Sheet:
    """One below another, as a row for each entrant. Any other sheet comes back as it is."""
    shapes = _from_tables, _from_lists, _from_titled_groups, _from_series
    return next(filter(None, (shape(probe) for shape in shapes)), probe.sheet)


def _from_tables(probe: Probe) -> Sheet | None:
    """`Place,Name,Time,Place,Name,Time`. Where the places start again, so does a contest."""
    sheet, keys = probe.sheet, probe.columns.keys
    people = [at for at in sorted(entrant_columns(keys)) if is_a_person(keys[at])]
    places = [at for at, key in enumerate(keys) if key in vocabulary.PLACES and _first_place(probe, at)]
    if len(people) < 2 or not places or places[0] > people[0]:
        return None
    shared = len(places) == 1
    starts = people if shared else places
    spans = [[at for at in range(*span) if keys[at]] for span in pairwise([*starts, len(keys)])]
    words = [[keys[at] for at in span] for span in spans]
    parted = all(not keys[start - 1] for start in starts[1:])
    if not (all(each == words[0] for each in words) or (parted and len(set(map(_measures, words))) == 1)):
        return None
    if not all(sum(at in people for at in span) == 1 for span in spans) or (
        shared and not _measures(words[0])
    ):
        return None
    groups = [_by_role(probe, [*places[:1] * shared, *span], places[0], people) for span in spans]
    firsts = [_first_place(probe, group[sheet.headers[places[0]]]) for group in groups]
    contest = np.cumsum(np.equal(firsts, 1))
    titles = [f"table {number}" for number in contest] if contest[-1] > contest[0] else []
    stacked = _stacked(sheet, [at for at in range(places[0]) if keys[at]], groups, "contest", titles)
    if titles and any(re.search(vocabulary.AWARDS, key) for key in words[0]):
        note = f"Each table in {sheet.name} counts as a contest. If one is the standings, remove it."
        return replace(stacked, notes=[*stacked.notes, note])
    return stacked


def _measures(keys: Sequence[str]) -> frozenset[Measure]:
    return frozenset(measure for key in keys for measure, _ in measures_named(key))


def _by_role(probe: Probe, columns: Sequence[int], place: int, people: Sequence[int]) -> Group:
    """With its place and its name under the first table's headers."""
    headers = probe.sheet.headers
    own = {headers[people[0] if at in people else at]: at for at in reversed(columns[1:])}
    return {headers[place]: columns[0], **dict(reversed(own.items()))}


def _first_place(probe: Probe, column: int) -> float:
    """0 unless the places count up down the rows, which those of a game's two sides do not."""
    places = np.array(read_finishes(probe.cells(column), Measure.PLACE), float)
    steps = np.diff(places := places[np.isfinite(places)])
    counted = len(places) >= _FEWEST_PLACES and ((steps == 1) | (places[1:] == 1)).mean() > 0.6
    return places[0] if counted and (steps == 1).any() else 0


def _from_lists(probe: Probe) -> Sheet | None:
    """Names and figures down each two columns, under a title such as Game 1, or with the best at the top."""
    sheet = probe.sheet
    filled = [at for at in range(len(sheet.headers)) if probe.sample(at)]
    names, figures = filled[::2], filled[1::2]
    if len(names) != len(figures) or len(names) < 2 or not all(map(probe.numeric, figures)):
        return None
    fields = [list(filter(None, probe.names(at))) for at in names]
    once = all(len(set(field)) == len(field) >= _FEWEST_NAMES for field in fields)
    if not once or any(probe.kind(at) is not Kind.TEXT for at in names):
        return None
    titles = [sheet.headers[at] or probe.cells(at)[0] * (not probe.cells(at + 1)[0]) for at in names]
    if not all(map(_titles_a_contest, titles)):
        titles = _titles_above(sheet, names)
        steps = [np.diff(own[np.isfinite(own)]) for own in map(probe.figures, figures)]
        listed = len(names) > 2 and all((each <= 0).all() and each.any() for each in steps)
        if not (listed or (titles and all(map(_titles_a_contest, titles)))):
            return None
    untitled = {at: sheet.column(at).rewritten(lambda cell: cell * (cell not in titles)) for at in names}
    sheet, header = sheet.with_columns(untitled), sheet.headers[figures[0]] or "result"
    groups = [{"name": name, header: figure} for name, figure in zip(names, figures, strict=True)]
    return _stacked(sheet, [], groups, "contest", titles or [f"table {at + 1}" for at in range(len(names))])


def _titles_a_contest(title: str) -> bool:
    return bool(re.search(vocabulary.CONTEST_TITLES, title, re.IGNORECASE)) or is_a_date(title)


def _from_titled_groups(probe: Probe) -> Sheet | None:
    """`Pos,Pts` under each race's name, or under each player's."""
    sheet, keys = probe.sheet, probe.columns.keys
    first = next((at for at, key in enumerate(keys) if key and keys.count(key) > 1), None)
    starts = [at for at, key in enumerate(keys) if first is not None and key == keys[first]]
    if not (starts and starts[0] and (titles := _titles_above(sheet, starts))):
        return None
    if not any(keys[: starts[0]]) and any(sheet.above[-2][: starts[0]]):
        return None  # the row above is the header, and these are the parts of a result
    words = [key for key in keys[starts[0] : starts[-1]] if key]
    measures, lead = _measures(words), list(range(starts[0]))
    # Totals may follow the last group.
    end = next(
        (at for at in range(starts[-1], len(keys)) if _ends_groups(probe, at, starts[-1], words)), len(keys)
    )
    groups = {
        title: {sheet.headers[at]: at for at in range(*span) if keys[at]}
        for title, span in zip(titles, pairwise([*starts, end]), strict=True)
        if not TOTAL.fullmatch(title) and title.lower() != "overall"
    }
    if not (measures and len(groups) > 1) or entrant_columns(words):
        return None
    if entrant_columns(keys[: starts[0]]) or all(re.search(r"\d", title) for title in groups):
        # Times and scores with no places, or under the names of legs, are the parts of one contest.
        apart = Measure.TIME not in measures or all(map(_titles_a_contest, groups))
        races = Measure.PLACE in measures and apart and not any(map(probe.heads_contests, lead))
        return _stacked(sheet, lead, list(groups.values()), "contest", list(groups)) if races else None
    if len(groups) < _FEWEST_NAMES or not all(map(is_a_name, groups)):
        return None
    return _stacked(sheet, lead, list(groups.values()), "player", list(groups))


def _ends_groups(probe: Probe, column: int, start: int, words: Sequence[str]) -> bool:
    keys = probe.columns.keys
    return keys[column] not in words or keys[column] in keys[start:column]


def _from_series(probe: Probe) -> Sheet | None:
    """`Game 1` to `Game 3`, on a row for each bowler of each evening."""
    sheet, keys = probe.sheet, probe.columns.keys
    games = [
        at for at, key in enumerate(keys) if re.fullmatch(r"game\d", key) and probe.kind(at) is Kind.NUMBER
    ]
    lead = list(range(games[0] if games else 0))
    people = entrant_columns(keys[: len(lead)])
    if (
        len(games) < 2
        or not people
        or not OPPONENTS.isdisjoint(keys)
        or not any(map(probe.heads_contests, lead))
    ):
        return None
    names = probe.names(people[0])
    apart = len(set(names)) <= 0.7 * len(names) or not {"court", "table"}.isdisjoint(keys)
    if not apart or "game" in keys:
        return None
    return _stacked(sheet, lead, [{"score": at} for at in games], "game", [sheet.headers[at] for at in games])


def _titles_above(sheet: Sheet, columns: Sequence[int]) -> list[str]:
    """Empty unless each has one of its own."""
    row = sheet.above[-2] if len(sheet.above) > 1 else []
    titles = [row[at] if at < len(row) else "" for at in columns]
    return titles if all(titles) and len(set(titles)) == len(titles) else []


def _stacked(sheet: Sheet, lead: list[int], groups: Sequence[Group], role: str, titles: list[str]) -> Sheet:
    """Each group's title goes into a column for its `role`. Where those are players, each row is a game."""
    read = [*lead, *(at for each in groups for at in each.values())]
    sheet = checked_for_damage(sheet, [at for at in read if column_kind(sheet.peek(at)) is Kind.TEXT], read)
    group, row = np.divmod(np.arange(len(groups) * sheet.length), sheet.length)
    blank = Labels.blank(sheet.length)
    own = {
        header: Labels.join([sheet.column(each[header]) if header in each else blank for each in groups])
        for header in dict.fromkeys(header for each in groups for header in each)
    }
    # Places that all the tables share run on below the shorter ones.
    given = (cells for header, cells in own.items() if len({each.get(header) for each in groups}) > 1)
    kept: Ints = np.flatnonzero(np.any([cells.where(bool) for cells in given], axis=0))
    added = {role: Labels.of(titles).take(group)} if titles else {}
    if role != "contest":
        kept = kept[np.argsort(row[kept], kind="stable")]
    if role == "player":
        added = {"game id": Labels(row, [str(at + 1) for at in range(sheet.length)]), **added}
    columns = [*(sheet.column(at).take(row) for at in lead), *added.values(), *own.values()]
    headers = [*(sheet.headers[at] for at in lead), *added, *own]
    return sheet.reshaped(headers, row[kept], lambda at: columns[at].take(kept).in_use())
