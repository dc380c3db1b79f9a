"""Which rows of entrants belong to the same contest."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from rankcli.lazy import Ints, np, regex
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters, identify, numbered, occurrence
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.contest_ids import kept_whole
from rankcli.read.columns.contest_moments import by_close_moments
from rankcli.read.columns.contest_runs import restarts, sections
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.measures import SIDE_HEADERS
from rankcli.read.columns.named_keys import by_named_keys, in_runs, split_by
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.race_entrants import FEW_REPEATS, MOST_REPEATS, Entrants
from rankcli.read.columns.race_places import has_overall_places
from rankcli.read.columns.race_search import worded_places
from rankcli.read.columns.stray_rows import with_strays_joined
from rankcli.read.values import clocks
from rankcli.read.values.kinds import Kind
from rankcli.text import listing

_MOST_TRIED, _FEWEST_WHOLE, _MOST_DAYS, _MOST_COURSES = 40, 3, 4, 12
_CROWD, _RETURNS_TO_A_NAMESAKE = 1000, 100
_STOPPED_SHORT = regex(f"^({vocabulary.LAPS}|{vocabulary.TASKS_DONE})$|{vocabulary.REMARK_HEADER}")
_NO_CONTESTS = regex(f"{vocabulary.NOTES}|{vocabulary.WITHIN_A_CONTEST}")


def find_contests(
    probe: Probe, entrants: Entrants, used: Collection[int], guesses: Guesses
) -> tuple[Ints, list[int]] | None:
    """A number for each row, and the columns that give it. None if the entrants still repeat."""
    sheet, columns = probe.sheet, probe.columns
    if not entrants.rows.any():
        return None
    if given := columns.given("game"):
        contest = np.zeros(sheet.length, np.intp)
        for at in given:
            contest = split_by(contest, sheet.column(at), entrants.rows)
        return contest, given
    free = [at for at in columns.unclaimed() if at not in used]
    known = [at for at in free if probe.heads_contests(at) or probe.kind(at) is Kind.DATE]
    known += columns.moments
    contest, keys = by_named_keys(probe, entrants, known, guesses)
    if (
        not keys
        and entrants.repeats(contest)
        and (close := by_close_moments(probe, entrants, known, guesses))
    ):
        return close
    joined = kept_whole(probe, entrants, contest, keys, guesses)
    contest = contest if joined is None else joined
    if keys and (copies := entrants.copies(contest)) is not None:
        entrants = replace(entrants, rows=entrants.rows & ~copies)
    others = [at for at in free if at not in known and not _NO_CONTESTS.fullmatch(columns.keys[at])]
    others, guessed = [at for at in others if columns.keys[at] not in SIDE_HEADERS][:_MOST_TRIED], False
    if keys and (finer_id := _finer_id(probe, entrants, contest, others)):
        contest, keys, guessed = finer_id[0], [*keys, finer_id[1]], True
    why = "each entrant is then in a contest once"
    if entrants.place is None and (course := _course(probe, entrants, contest, others)):
        contest, keys, guessed, why = course[0], [*keys, course[1]], True, "the times are far apart"
    elif entrants.place is None and (sexes := _by_sex(probe, entrants, contest, others)):
        contest, keys, guessed, why = sexes[0], [*keys, sexes[1]], True, "men and women are listed apart"
    elif entrants.place is None:
        contest = _by_opening_words(probe, entrants, contest, others, guesses)
    elif has_overall_places(probe, entrants, contest):
        entrants = replace(entrants, place=None)  # they are within classes
    plain = contest, keys, guessed
    while (faults := entrants.faults(contest)) > FEW_REPEATS and not entrants.are_ties(contest):
        trials = {at: split_by(contest, sheet.column(at), entrants.rows) for at in others}
        trials = {at: each for at, each in trials.items() if _may_be_contests(probe, entrants, contest, each)}
        best = min(trials, key=lambda at: (entrants.faults(trials[at]), trials[at].max()), default=None)
        better = best is not None and (
            entrants.faults(trials[best]) <= faults / 2 or entrants.are_ties(trials[best])
        )
        if best is not None and (better or entrants.repeats(contest) > FEW_REPEATS):
            contest, keys, guessed = trials[best], [*keys, best], True
        if not better:
            # A side's members share a place, but are still each in a contest once.
            namesakes = _RETURNS_TO_A_NAMESAKE * entrants.repeats(contest)
            parted = entrants.repeats(plain[0]) > max(FEW_REPEATS, namesakes)
            if not parted or entrants.have_several_podiums(contest):
                contest, keys, guessed = plain
            break
    if faults and keys and (mended := _without_shared_labels(probe, entrants, contest, others)):
        contest, keys, guessed, faults = mended[0], [*keys, mended[1]], True, entrants.faults(mended[0])
    for at in known if keys and faults > MOST_REPEATS else ():
        # Race 6 of many days is many races, even if the file has only one runner from each.
        if (
            at in columns.named("date")
            and at not in keys
            and _span_many_days(contest, sheet.column(at), entrants)
        ):
            contest, keys = split_by(contest, sheet.column(at), entrants.rows), sorted([*keys, at])
            faults = entrants.faults(contest)
    if keys and (whole := with_strays_joined(sheet, entrants, contest, keys, guesses)) is not None:
        contest = joined = whole
        faults = entrants.faults(contest)
    if faults and keys and _are_partners_places(probe, entrants, contest, keys):
        faults = 0
    if faults and not keys and (runs := sections(entrants)) is not None:
        claim = "a contest ends at each empty row or heading"
        guesses.record(claim, "no column tells the contests apart", "--column game=HEADER")
        contest = runs
    elif faults and (runs := restarts(contest, entrants, keyed=bool(keys))) is not None:
        claim = "a contest starts wherever the places start again or an entrant returns"
        guesses.record(claim, "no column tells all the contests apart", "--column game=HEADER")
        contest = runs
    elif keys and (joined is None or guessed):
        claim = f"rows with the same {listing(map(sheet.title, keys))} are one contest"
        flags = "--column game=HEADER", column_flag(sheet, "game", *keys)
        guesses.record(claim, why, *flags, matters=guessed or _joins_ids(probe, entrants, contest, known))
    # With no place twice, the rows are one contest whatever the names.
    lone = entrants.place is not None and faults == entrants.repeats(contest)
    # So are those of a crowd with only times, in which a few have the same name.
    lone |= entrants.place is None and entrants.time is not None and entrants.rows.sum() >= _CROWD
    bearable = MOST_REPEATS if contest.any() or lone else FEW_REPEATS
    if contest.any() or entrants.place is not None:
        bearable = max(bearable, 1 / entrants.rows.sum())
    return (contest, keys) if not faults or entrants.repeats(contest) <= bearable else None


def _joins_ids(probe: Probe, entrants: Entrants, contest: Ints, columns: Sequence[int]) -> bool:
    """Whether a contest has rows of several that the file gives ids, as if each had too few entrants."""
    ids = (at for at in columns if re.fullmatch("(race|game|match)id", probe.columns.keys[at]))
    return any(dissenters(contest, probe.sheet.column(at).codes, entrants.rows).any() for at in ids)


def _are_partners_places(probe: Probe, entrants: Entrants, contest: Ints, keys: Sequence[int]) -> bool:
    """Places 1, 2, 1, 2 are not two contests under one game's id, or where each is a side's."""
    if entrants.place is None or entrants.repeats(contest) or entrants.have_several_podiums(contest):
        return False
    words, place = probe.columns.keys, identify(entrants.place)
    sides = (probe.sheet.column(at) for at in probe.columns.unclaimed() if words[at] in SIDE_HEADERS)
    for side in (identify(contest, each.codes) for each in sides):
        partnered = (np.bincount(side, entrants.rows)[side[entrants.rows]] > 1).mean() > 0.5
        if partnered and not dissenters(side, place, entrants.rows).any():
            return True
    return any(re.fullmatch(vocabulary.GAME_IDS, words[at]) for at in keys) and entrants.have_equal_sides(
        contest
    )


def _span_many_days(contest: Ints, dates: Labels, entrants: Entrants) -> bool:
    days = Labels.join([dates.rewritten(lambda cell: clocks.split_stamp(cell)[0])]).codes[entrants.rows]
    own = contest[entrants.rows]
    spans = np.bincount(own, occurrence(identify(own, days)) == 0)[own]
    return bool(((spans > _MOST_DAYS) & (3 * spans > np.bincount(own)[own])).mean() > 0.5)


def _finer_id(
    probe: Probe, entrants: Entrants, contest: Ints, columns: Sequence[int]
) -> tuple[Ints, int] | None:
    """A column that has a value of its own for most contests names them. Where it has two, they are two."""
    rows = np.flatnonzero(entrants.rows)
    for at in columns:
        cells = probe.cells(at)
        if "" in cells or probe.kind(at) is Kind.CLOCK or 2 * len(set(cells)) > len(cells):
            continue
        codes = probe.sheet.column(at).codes
        if dissenters(codes, contest, entrants.rows).any():
            continue
        finer = entrants.with_whole_fields(contest, split_by(contest, probe.sheet.column(at), entrants.rows))
        sizes, firsts = np.bincount(finer[rows]), rows[occurrence(finer[rows]) == 0]
        parts = np.bincount(contest[firsts])[contest[firsts]]
        whole, parted = sizes[finer[firsts[parts == 1]]], sizes[finer[firsts[parts > 1]]]
        few = len(parted) and len(whole) >= max(_FEWEST_WHOLE, len(parted) / 2)
        if few and parted.min() >= max(2, whole.min() / 2) and entrants.are_whole(finer):
            return finer, at
    return None


def _may_be_contests(probe: Probe, entrants: Entrants, contest: Ints, finer: Ints) -> bool:
    """Classes that are mixed down the rows ran together, if a second column of places orders them all."""
    if not entrants.are_whole(finer):
        return False
    mixed = not in_runs(finer[entrants.rows])
    return not mixed or (entrants.raced_apart(contest, finer) and len(worded_places(probe)) < 2)


def _course(
    probe: Probe, entrants: Entrants, contest: Ints, columns: Sequence[int]
) -> tuple[Ints, int] | None:
    """With no places, only the times show that a column tells a long race from a short one."""
    for at in columns if entrants.time is not None else ():
        if 1 < len(probe.sample(at)) <= _MOST_COURSES and not _STOPPED_SHORT.search(probe.columns.keys[at]):
            finer = split_by(contest, probe.sheet.column(at), entrants.rows)
            if entrants.differ_in_length(contest, finer):
                return finer, at
    return None


def _by_sex(
    probe: Probe, entrants: Entrants, contest: Ints, columns: Sequence[int]
) -> tuple[Ints, int] | None:
    """A meeting's events may have one name for men and women. In one field, they would be mixed."""
    for at in columns if entrants.time is not None else ():
        if re.fullmatch(vocabulary.SEXES, probe.columns.keys[at]) and len(probe.sample(at)) <= 3:
            finer = split_by(contest, probe.sheet.column(at), entrants.rows)
            own, parts = contest[entrants.rows], finer[entrants.rows]
            mixed = np.bincount(own, occurrence(parts) == 0)[own] > 1
            crowded = mixed.any() and np.median(np.bincount(parts)[parts[mixed]]) > 2
            if crowded and len(np.unique(own[mixed])) >= _FEWEST_WHOLE and in_runs(parts[mixed]):
                return finer, at
    return None


def _by_opening_words(
    probe: Probe, entrants: Entrants, contest: Ints, columns: Sequence[int], guesses: Guesses
) -> Ints:
    """A class may open with its distance, as 10-F20 and Half M40 do."""
    for at in columns if entrants.time is not None else ():
        if (
            probe.kind(at) is Kind.TEXT
            and 1 < len(set(map(_opening_word, probe.sample(at)))) <= _MOST_COURSES
        ):
            finer = split_by(contest, probe.sheet.column(at).rewritten(_opening_word), entrants.rows)
            if not _STOPPED_SHORT.search(probe.columns.keys[at]) and entrants.differ_in_length(
                contest, finer
            ):
                claim = f"the first word in column {probe.sheet.title(at)} tells races apart"
                guesses.record(claim, "the times are far apart", column_flag(probe.sheet, "ignore", at))
                return finer
    return contest


def _opening_word(cell: str) -> str:
    return re.split("[ _/-]", cell, maxsplit=1)[0]


def _without_shared_labels(
    probe: Probe, entrants: Entrants, contest: Ints, columns: Sequence[int]
) -> tuple[Ints, int] | None:
    """Two contests may have one id by a slip. Another column may part them, each with its own winner."""
    if entrants.place is None:
        return None
    winners = entrants.rows & (entrants.place == 1)
    rows = np.flatnonzero(entrants.rows & (np.bincount(contest, winners)[contest] > 1))
    for at in columns if len(rows) else ():
        part = identify(contest[rows], probe.sheet.column(at).codes[rows])
        whole = (np.bincount(part) > 2) & (np.bincount(part, winners[rows]) > 0)
        # Those who share first place are in one contest, with no other place twice.
        seconds = np.bincount(part, entrants.place[rows] == 2) > 0
        parted = np.bincount(contest[rows], occurrence(part) == 0)[contest[rows]] > 1
        parted &= ~np.isin(contest[rows], contest[rows][~(whole & seconds)[part]])
        if parted.any() and in_runs(part[parted]):
            finer = contest.copy()
            finer[rows[parted]] = contest.max() + 1 + part[parted]
            return numbered(finer), at
    return None
