"""Columns whose header or dates say that they tell contests apart, unless their values show otherwise."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.lazy import Bools, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, least, numbered, repeat_count
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.measures import SIDE_HEADERS
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import FEW_REPEATS, MOST_REPEATS, Entrants
from rankcli.read.rows.days import filled_down
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind
from rankcli.text import fold


def by_named_keys(
    probe: Probe, entrants: Entrants, known: Sequence[int], guesses: Guesses
) -> tuple[Ints, list[int]]:
    """A number for each row, and those of the `known` columns that give it."""
    sheet, columns = probe.sheet, probe.columns
    contest, keys = np.zeros(sheet.length, np.intp), list[int]()
    known = _without_bibs(probe, entrants, known)
    doubtful = [
        at for at in known if re.search(vocabulary.MAYBE_PERSONAL, columns.keys[at]) and not probe.forced(at)
    ]
    legs = [at for at in known if columns.keys[at].startswith("leg")]
    headless: list[int] = []
    # Dates first, so that any other label is judged within a day; and last what may be no contest's.
    for at in sorted(known, key=lambda at: (at in legs, at in doubtful, probe.kind(at) is not Kind.DATE)):
        if not re.search(vocabulary.NOT_GAME_DATES, columns.keys[at]):
            finer = split_by(contest, sheet.column(at), entrants.rows)
            finer = _with_dropouts_joined(contest, finer, sheet.column(at), entrants)
            if keys and _scatters_a_game(probe, entrants, keys, (contest, finer)):
                continue
            if at in legs and _are_a_relays(probe, at, entrants, contest):
                continue
            if at in doubtful and _is_the_entrants(probe, at, entrants, (contest, finer), guesses):
                continue
            if (keys and entrants.parts_copies(contest, finer)) or _is_personal(sheet.column(at), finer):
                continue
            if entrants.are_whole(finer) or entrants.are_parted(contest, finer):
                contest, keys = entrants.with_whole_fields(contest, finer), sorted([*keys, at])
            elif at not in doubtful:
                headless.append(at)
    return _with_extracts_apart(probe, entrants, contest, keys, headless)


def _with_extracts_apart(
    probe: Probe, entrants: Entrants, contest: Ints, keys: list[int], columns: Sequence[int]
) -> tuple[Ints, list[int]]:
    """A file may have only some of each field, and so few winners. Its `columns` then work only together."""
    finer = contest
    for at in columns if entrants.place is not None else ():
        finer = split_by(finer, probe.sheet.column(at), entrants.rows)
    if finer.max() == contest.max() or (entrants.are_whole(contest) and not entrants.repeats(contest)):
        return contest, keys
    own = finer[entrants.rows]
    if np.median(np.bincount(own)[own]) > 2 and in_runs(own) and entrants.repeats(finer) <= FEW_REPEATS:
        return entrants.with_whole_fields(contest, finer), sorted([*keys, *columns])
    return contest, keys


def folded(cells: Labels) -> Labels:
    """With one code for each value, whatever its case or spacing."""
    cells = cells if "".join(cells.values).isdecimal() else cells.rewritten(fold)
    return cells if len(set(cells.values)) == len(cells.values) else Labels.join([cells])


def split_by(contest: Ints, cells: Labels, rows: Bools) -> Ints:
    """A value may be written only on the first row of its contest."""
    cells = folded(cells)
    codes, given = cells.codes, cells.where(bool)
    if (
        given[: rows.argmax() + 1].any()
        and 2 * given[rows].sum() <= rows.sum()
        and not (given[1:] & given[:-1]).any()
    ):
        codes = filled_down(np.cumsum(given) * 1.0, given).astype(np.intp)
    return numbered(contest * (int(codes.max()) + 1) + codes)


def _with_dropouts_joined(contest: Ints, finer: Ints, cells: Labels, entrants: Entrants) -> Ints:
    """A course or a date may be blank for those who did not finish, where the rest have only one."""
    result = entrants.time if entrants.place is None else entrants.place
    if result is None or not np.isinf(result).any():
        return finer
    blank = entrants.rows & cells.where(marks.is_blank)
    out = blank & (np.bincount(finer, entrants.rows & ~np.isinf(result))[finer] == 0)
    if not out.any():
        return finer
    parts = np.where(entrants.rows & ~out, finer, np.nan)
    first, last = least(contest, parts), -least(contest, -parts)
    return numbered(np.where(out & (first == last), first, finer).astype(np.intp))


def _scatters_a_game(
    probe: Probe, entrants: Entrants, keys: Sequence[int], splits: tuple[Ints, Ints]
) -> bool:
    """Under one game's id, `race` may be Zerg or Terran, and leave many alone."""
    if entrants.place is not None or set(keys).isdisjoint(probe.columns.named("game")):
        return False
    before, after = ((np.bincount(each, entrants.rows)[each] == 1)[entrants.rows].mean() for each in splits)
    return bool(not before and after > MOST_REPEATS and not entrants.repeats(splits[0]))


def _without_bibs(probe: Probe, entrants: Entrants, known: Sequence[int]) -> Sequence[int]:
    """With the other labels, a runner's race number leaves everyone alone."""
    keys = probe.columns.keys
    others = [at for at in known if not re.fullmatch("race(no|nr|num|number)", keys[at]) or probe.forced(at)]
    if not 0 < len(others) < len(known) or entrants.time is None:
        return known
    finest = identify(*(probe.sheet.column(at).codes[entrants.rows] for at in known))
    return others if finest.max() + 1 == len(finest) else known


def _is_personal(cells: Labels, finer: Ints) -> bool:
    """As the time at which someone left is: those who have a value are alone, and the others have none."""
    if "" not in cells.values:
        return False
    given = cells.where(bool)
    return bool(given.sum() > 1 and (np.bincount(finer)[finer[given]] == 1).all())


def _are_a_relays(probe: Probe, column: int, entrants: Entrants, contest: Ints) -> bool:
    """Whether the legs are of one race, as they are if each team's runners all have its place."""
    if entrants.place is None:
        return False
    placed, place = entrants.rows & np.isfinite(entrants.place), identify(entrants.place)
    for at in (at for at in probe.columns.unclaimed() if probe.columns.keys[at] in SIDE_HEADERS):
        team = identify(contest, probe.sheet.column(at).codes, place)
        teamed = placed & probe.sheet.column(at).where(bool)
        if teamed.any() and (np.bincount(team[teamed])[team[teamed]] > 1).mean() > 0.9:
            # Partners at darts play each leg together.
            legs = probe.sheet.column(column).codes[teamed]
            together = repeat_count(team[teamed], legs) > MOST_REPEATS * len(legs)
            return not (together or repeat_count(team[teamed], entrants.name[teamed]))
    return False


def _is_the_entrants(
    probe: Probe, column: int, entrants: Entrants, splits: tuple[Ints, Ints], guesses: Guesses
) -> bool:
    """A race's own year has rows that follow each other, or entrants who return."""
    contest, finer = splits
    if finer.max() == contest.max() or entrants.repeats(contest) > FEW_REPEATS:
        return False
    placed_apart = entrants.faults(finer) < entrants.faults(contest) / 10
    if placed_apart or (in_runs(finer[entrants.rows]) and not probe.mostly(column, str.isalpha)):
        return False
    claim = f"column {probe.sheet.title(column)} is about the entrants, and parts no contests"
    doubtful = entrants.place is None and probe.mostly(
        column, lambda cell: cell[:4].isdecimal() and len(cell) > 3
    )
    guesses.record(claim, "nobody is in a contest twice without it", "--column game=HEADER", matters=doubtful)
    return True


def in_runs(contest: Ints) -> bool:
    return bool(np.count_nonzero(np.diff(contest)) < 1.1 * len(np.unique(contest)))
