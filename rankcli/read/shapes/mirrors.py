"""Files that list each game twice, once from each side."""

from __future__ import annotations

from collections import Counter

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.entries import Entries
from rankcli.numerics.keys import identify, occurrence
from rankcli.read.audit.rows import Audit
from rankcli.read.roster import Roster
from rankcli.read.rows.outcomes import Outcomes
from rankcli.text import listing, quoted

_WORTH_A_SORT = 20_000
_FEWEST_BY_CHANCE = 6


def wholly_mirrored(audit: Audit, first: Ints, second: Ints, outcomes: Outcomes) -> bool:
    """A quick test for files whose headers give no reason to look: both sides have the same totals."""
    rows = audit.live & ~np.isnan(outcomes.share)
    if (games := int(rows.sum())) < _FEWEST_BY_CHANCE:
        return False
    if _nearly_mirrored(first, second, outcomes, rows):
        return True
    if 2 * outcomes.share.sum(where=rows) != games:
        return False
    sums = outcomes.scores or (outcomes.share, 1 - outcomes.share)
    totals = [
        np.stack([np.bincount(side[rows]), np.bincount(side[rows], np.nan_to_num(own[rows]))])
        for side, own in zip((first, second), sums, strict=True)
    ]
    # A league of nothing but draws looks mirrored.
    return np.array_equal(totals[0], totals[1]) and bool((outcomes.share[rows] != 0.5).any())


def _nearly_mirrored(first: Ints, second: Ints, outcomes: Outcomes, rows: Bools) -> bool:
    """A few teams' logs may be missing. Scores that seldom repeat do not mirror each other by chance."""
    if not outcomes.scores or not 4 * _FEWEST_BY_CHANCE <= rows.sum() <= _WORTH_A_SORT:
        return False
    if identify(*(each[rows] for each in outcomes.scores)).max() + 1 <= 0.5 * rows.sum():
        return False
    both_ways = zip((first, second, *outcomes.scores), (second, first, *outcomes.scores[::-1]), strict=True)
    own, mirror = np.split(identify(*(np.append(one[rows], other[rows]) for one, other in both_ways)), 2)
    return bool(np.isin(mirror, own).mean() >= 0.75)


def joined_spellings(
    audit: Audit, roster: Roster, first: Ints, second: Ints, outcomes: Outcomes, when: list[Floats | Ints]
) -> Ints:
    """The opponents, with short names replaced where the other side's row proves whose they are."""
    if not when or not outcomes.scores:
        return second
    rows = np.flatnonzero(audit.live & ~audit.wrong & ~np.isnan(outcomes.scores[0]))
    teams, opponents = first[rows], second[rows]
    strangers = ~np.isin(opponents, teams)
    if not strangers.any():
        return second
    # One team with the same score on the same day, in its own row and in another's, is one game.
    sides = [(first, *outcomes.scores, *when), (second, *outcomes.scores[::-1], *when)]
    keys = (np.concatenate([own[rows], other[rows]]) for own, other in zip(*sides, strict=True))
    own, other = np.split(identify(*keys), 2)
    witness = np.full(2 * len(rows), -1)
    witness[other] = teams
    proofs = Counter(zip(opponents[strangers].tolist(), witness[own][strangers].tolist(), strict=True))
    full_names: dict[int, int] = {}
    for (short, full), times in proofs.most_common():
        others = sum(n for (name, whose), n in proofs.items() if name == short and whose >= 0) - times
        if full >= 0 and times > 4 * others:
            full_names[short] = full
    if not full_names:
        return second
    pairs = (
        f"{quoted(roster.name(short))} is {quoted(roster.name(full))}" for short, full in full_names.items()
    )
    if (
        audit.guesses.choose("spellings", "joined", f"mirrored rows show that {listing(pairs, most=3)}")
        == "apart"
    ):
        return second
    renumbered = np.arange(int(second.max()) + 1)
    renumbered[list(full_names)] = list(full_names.values())
    return renumbered[second]


def skip_partners_rows(
    audit: Audit, lineups: Entries, sides: tuple[Ints, Ints], outcomes: Outcomes, when: list[Floats | Ints]
) -> None:
    """Where each player has a row, a side's rows differ only in who is named first."""
    rows = np.flatnonzero(audit.live & ~audit.wrong)
    size = lineups.headcounts[2 * rows]
    if not (size > 1).any():
        return
    view = identify(*(each[rows] for each in (*sides, outcomes.share, *(outcomes.scores or ()), *when)))
    game = identify(view, occurrence(identify(view, lineups.leaders()[0][rows])))
    if (np.bincount(game)[game] == size)[size > 1].mean() < 0.9:
        return
    if audit.guesses.choose("repeats", "once", "each player of a side has a row", not when) == "once":
        again = np.isin(np.arange(len(audit.live)), rows[occurrence(game) > 0])
        audit.skip(again, "a partner's row of a game", routine=True)


def skip_second_rows(
    audit: Audit,
    first: Ints,
    second: Ints,
    outcomes: Outcomes,
    when: list[Floats | Ints],
    venues: Ints | None,
) -> None:
    """Of two rows that are one game seen from each side, keep the first.

    `when` holds whatever tells games apart: ids or dates. Rows that merely happen to mirror each other
    are separate games, so much of the file must be mirrored for any of it to be.
    """
    rows = np.flatnonzero(audit.live & ~audit.wrong)
    if not len(rows):
        return
    flipped = (first > second)[rows]
    meeting = identify(
        np.minimum(first, second)[rows], np.maximum(first, second)[rows], *(w[rows] for w in when)
    )
    outcome = [np.where(flipped, 1 - outcomes.share[rows], outcomes.share[rows])]
    if outcomes.scores:
        own, other = (side[rows] for side in outcomes.scores)
        outcome += [np.where(flipped, other, own), np.where(flipped, own, other)]
    version = identify(meeting, *outcome)
    game = identify(version, occurrence(identify(version, flipped)))
    mirrored = np.bincount(game)[game] == 2
    lone_sides = [np.bincount(meeting, ~mirrored & side) > 0 for side in (flipped, ~flipped)]
    clash = (lone_sides[0] & lone_sides[1])[meeting] & ~mirrored & bool(when)
    # An opponent with no rows of its own could not have mirrored anything.
    could = np.isin(second[rows], first[rows])
    if not (mirrored | clash).any():
        return
    share = (mirrored | clash)[could].mean()
    once = share >= (0.9 if not when else 0.5 if outcomes.scores else 0.7)
    evidence = (
        f"{mirrored.sum():,} of {len(rows):,} rows have a mirror ({audit.lines(rows[mirrored | clash])})"
    )
    # With dates or ids to go by, a file that is mirrored throughout leaves no doubt.
    doubtful = (not when or share < 0.9) if once else mirrored.mean() > (0 if when else 0.5)
    if audit.guesses.choose("mirrors", "once" if once else "twice", evidence, bool(doubtful)) == "twice":
        return

    def marked(which: Ints) -> Bools:
        return np.isin(np.arange(len(first)), which)

    audit.reject(
        marked(rows[clash]),
        lambda row: (
            f"{audit.sheet.place(row)} has a different result from the opponent's row for the same game. "
            "Correct one of them."
        ),
    )
    pairs = rows[mirrored][np.argsort(game[mirrored], kind="stable")].reshape(-1, 2)
    if venues is not None:
        # Two rows that both claim to be away, or at home, were on neutral ground.
        venues[pairs[:, 0]] *= venues[pairs[:, 0]] == -venues[pairs[:, 1]]
    audit.skip(marked(pairs[:, 1]), "the other side's row of a game", routine=True)
