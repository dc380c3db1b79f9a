"""A race's entries as sides and contests."""

from __future__ import annotations

from dataclasses import replace

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.entries import Entries
from rankcli.model.labels import Labels
from rankcli.numerics.keys import identify, occurrence, run_starts, totals
from rankcli.read.audit.entries import EntryAudit
from rankcli.read.roster import Roster
from rankcli.read.rows.finishes import Finishes
from rankcli.read.shapes.partners import members_in, number_members
from rankcli.read.values.finishes import Measure
from rankcli.read.values.members import shared_places
from rankcli.text import quoted, squash

_LAST = 1e300
_SECOND_RESULT = "an entrant's second result in one contest, where the best stands"
_OPENING, _FEWEST_ALIKE, _MOST_IN_A_SIDE = 2000, 3, 20


def read_lineups(
    entries: EntryAudit, started: Bools, finishes: Finishes, roster: Roster
) -> tuple[Entries, Ints]:
    """The sound contests, in the order of their first rows, and the first entry of each side."""
    table, audit = entries.table, entries.audit
    names, chosen = table.names.labels, np.flatnonzero(started)
    first = np.full(entries.contest.max() + 1, len(started))
    np.minimum.at(first, entries.contest[chosen], chosen)
    contest, (side, by_result) = first[entries.contest[chosen]], _side_codes(entries, chosen, finishes)
    opens = np.ones(len(chosen), bool)
    if side is not None or (contest[1:] < contest[:-1]).any():
        sorting = np.lexsort([contest] if side is None else [side, contest])
        chosen, contest = chosen[sorting], contest[sorting]
        if side is not None:
            opens = (np.diff(contest, prepend=-1) != 0) | (np.diff(side[sorting], prepend=0) != 0)
    opening = np.split(names.codes[chosen[:_OPENING]], run_starts(contest[:_OPENING])[1:])
    members = table.sheet.members or members_in(
        names.values, [[names.values[code] for code in each] for each in opening], audit.guesses
    )
    if not members and table.width > 2 and (members := shared_places(names.values)):
        evidence = f"each name in {quoted(next(iter(members)))} is also an entrant"
        members = members if audit.guesses.choose("sides", "members", evidence) == "members" else {}
    alone = number_members(names, members, roster).regrouped(
        np.ones(len(chosen), np.intp), names.codes[chosen]
    )
    order, score = finishes.order[chosen], None if finishes.score is None else finishes.score[chosen]
    sides, first_member = chosen, alone.first_member
    if not opens.all():
        order, score = _by_side(opens, order, score, next(iter(table.results)) is Measure.SCORE)
        sides, contest, first_member = chosen[opens], contest[opens], first_member[np.append(opens, True)]
    first_side = np.append(run_starts(contest), len(sides))
    lineups = Entries(
        first_side, first_member, alone.team, np.minimum(order, _LAST), score, np.arange(len(sides))
    )
    keep = _without_repeats(entries, lineups, sides, roster)
    keep &= _without_false_ties(entries, lineups, sides, by_result)
    if keep.all() and (lineups.sizes > 1).all():
        return lineups, sides
    sizes = np.bincount(lineups.contest[keep], minlength=len(lineups))
    _refuse_solos(entries, sides[keep & (sizes[lineups.contest] == 1)])
    keep &= sizes[lineups.contest] > 1
    lineups = lineups.regrouped(sizes[sizes > 1], np.flatnonzero(keep))
    return replace(lineups, origin=np.arange(int(keep.sum()))), sides[keep]


def _by_side(opens: Bools, order: Floats, score: Floats | None, scored: bool) -> tuple[Floats, Floats | None]:
    """A side has its best member's result, or the sum of their scores if those differ."""
    starts, own = np.flatnonzero(opens), np.cumsum(opens) - 1
    if scored and score is not None and (score < np.fmax.reduceat(score, starts)[own]).any():
        return totals(own, order), totals(own, score)
    return np.minimum.reduceat(order, starts), None if score is None else np.fmax.reduceat(score, starts)


def _side_codes(entries: EntryAudit, chosen: Ints, finishes: Finishes) -> tuple[Ints | None, bool]:
    """Entries with the same code are one side. Also whether any side is known only by its result."""
    if not entries.table.side:
        codes = _sides_by_result(entries, chosen, finishes)
        return codes, codes is not None
    sides = Labels.join([entries.table.side.rewritten(squash)])
    codes = np.where(sides.where(bool)[chosen], sides.codes[chosen], -1 - chosen)
    # The column may be filled only where a draw needs it.
    blank = entries.count(sides.where(bool))[chosen] == 0
    if (others := _sides_by_result(entries, chosen[blank], finishes)) is not None:
        codes[blank] = others
    return codes, others is not None


def _sides_by_result(entries: EntryAudit, chosen: Ints, finishes: Finishes) -> Ints | None:
    table = entries.table
    if "side" in table.columns.off or not len(chosen):
        return None
    contest, order = entries.contest[chosen], finishes.order[chosen]
    if list(table.results) == [Measure.WINNER]:
        evidence = "most contests have several winners"
        winners, others = (entries.count(each)[chosen] for each in (finishes.order == 1, finishes.order != 1))
        # Where one alone loses each time, the rest only escaped.
        if (winners > 1).mean() < 0.5 or (others == 1).all():
            return None
        if ((winners > 1) & (others > np.maximum(_MOST_IN_A_SIDE, 4 * winners))).mean() > 0.5:
            raise DataError(
                f"Most contests in {table.sheet.name} have several winners and far more losers, as several "
                "races would. Name what parts them with --column game=HEADER, or add --column side="
            )
    else:
        evidence = "nearly every contest has two results, each shared"
        if not _fall_in_two(contest[:_OPENING], order[:_OPENING]):
            return None
    claim = "a contest's winners are one side and its losers the other"
    entries.audit.guesses.record(claim, evidence, "--column side=")
    group, results = _level_groups(contest, order)
    parted = np.isfinite(order) & (results > 1)
    return np.where(parted, group + 2, _usual_sides(contest, group, parted, -1 - chosen))


def _usual_sides(contest: Ints, group: Ints, parted: Bools, alone: Ints) -> Ints:
    """Where all are level, only their seats show who was with whom, if partners always sit alike."""
    seat, size = occurrence(contest), np.bincount(contest)[contest]
    leader = np.zeros(contest.max() + 1, np.intp)
    leader[contest[seat == 0]] = group[seat == 0]
    kind, opposes = identify(size, seat), group != leader[contest]
    seen, against = (np.bincount(kind, each)[kind] for each in (parted, parted & opposes))
    unusual = (seen < _FEWEST_ALIKE) | ((against > 0) & (against < seen))
    return np.where(np.isin(size, size[unusual]), alone, against > 0)


def _level_groups(contest: Ints, order: Floats) -> tuple[Ints, Ints]:
    """For each entry, a number for those who are level with it, and how many results its contest has."""
    group = identify(contest, order)
    return group, np.bincount(contest, occurrence(group) == 0).astype(np.intp)[contest]


def _fall_in_two(contest: Ints, order: Floats) -> bool:
    group, results = _level_groups(contest, order)
    halves = (results == 2) & (np.bincount(group)[group] > 1) & np.isfinite(order)
    decided = (results > 1) & (np.bincount(contest)[contest] > 2)  # singles may share the file
    return len(np.unique(contest[halves])) > 2 and bool(halves[decided].mean() >= 0.9)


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
    if table.width == 1:
        partnered = np.bincount(lineups.contest, np.diff(lineups.first_member) > 1) > 0
        rows, reason = sides[again[~partnered[lineups.contest[again]]]], _SECOND_RESULT
        # A second score may be another contest's, or a slip for someone else.
        if table.results.keys().isdisjoint({Measure.PLACE, Measure.TIME}):
            rows, reason = audit.sheet.repeated_rows(rows), "a copy of the row above"
        audit.skip(spare := np.isin(np.arange(len(twice)), rows), reason, note=True)
        twice &= ~spare
    entries.reject(
        twice,
        lambda entry: (
            f"{audit.sheet.place(entry // table.width)} has {quoted(roster.name(team[entry]))} twice in "
            "one contest. Correct one of the names."
        ),
    )
    return keep


def _without_false_ties(entries: EntryAudit, lineups: Entries, sides: Ints, by_result: bool) -> Bools:
    """A sheet's coming rounds may add up to 0. Sides that are known `by_result` are lost in a draw."""
    if not by_result and next(iter(entries.table.results)) is not Measure.SCORE:
        return np.ones(len(sides), bool)
    assert lineups.place is not None
    best, worst = (each.reduceat(lineups.place, lineups.first_side[:-1]) for each in (np.minimum, np.maximum))
    void = ((lineups.sizes > 2) & (best == worst) & (by_result | (best == 0)))[lineups.contest]
    reason = "a draw in which nothing shows the sides" if by_result else "a contest in which nobody scored"
    entries.audit.skip(entries.rows(np.isin(entries.contest, entries.contest[sides[void]])), reason, True)
    return ~void


def _refuse_solos(entries: EntryAudit, solos: Ints) -> None:
    audit, alone = entries.audit, np.isin(entries.contest, entries.contest[solos])
    # A row for the course's par heads a whole card, so nobody is missing from it.
    carded = entries.count(entries.table.names.labels.where("Par".__eq__)) == 1
    audit.skip(entries.rows(alone & carded) & (entries.width == 1), "a round of golf played alone", note=True)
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
