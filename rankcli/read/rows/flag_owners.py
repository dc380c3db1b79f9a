"""Whose a column of won and lost is."""

from __future__ import annotations

import re

from rankcli.lazy import Floats, np
from rankcli.model.labels import Labels
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.headers import side_meant
from rankcli.read.columns.layout import Layout
from rankcli.read.values.names import which_side
from rankcli.text import quoted, squash

_OWNERS = frozenset({"team", "teamname", "player", "playername", "name", "club"})


def is_the_seconds(audit: Audit, layout: Layout, column: int, doubtful: bool) -> bool:
    """Its header may say so. One that names no side is `doubtful` where the second side comes first."""
    sheet = audit.sheet
    key, teams = squash(sheet.headers[column]), [sheet.headers[at] for at in layout.teams]
    if (side := side_meant(sheet.headers[column], layout.family, teams)) is not None:
        # That the second side lost is a win for the first.
        lost = "los" in key and not re.search("win|won", key)
        return side == 1 and "winner" in layout.singles and not lost
    if not doubtful or layout.teams[0] < layout.teams[1] or layout.family not in ("red", "white", "home"):
        return False
    # Results are by custom the host's and White's, but Red has no such claim over Blue.
    side = int(layout.family == "red")
    if column not in layout.pinned:
        audit.guesses.record(
            f"column {sheet.title(column)} is about the side in column {sheet.title(layout.teams[side])}",
            "its header names neither side",
            column_flag(sheet, "loser_name" if "winner" in layout.singles else "winner", column),
        )
    return bool(side)


def for_whom(audit: Audit, layout: Layout, share: Floats, by_score: Floats | None) -> Floats:
    """W and L are for the first side, unless the file is one club's, or says whose each row is."""
    sheet = audit.sheet
    teams = [sheet.column(team) for team in layout.teams]
    owners = [at for at in layout.leftovers.verdicts if squash(sheet.headers[at]) in _OWNERS]
    both = Labels.join([side.take(audit.live) for side in teams])
    uses = np.bincount(both.codes, minlength=1)
    if owners:
        whose, owner = f"the side in column {sheet.title(owners[0])}", sheet.column(owners[0])
    elif (uses == audit.live.sum()).sum() == 1 and (layout.family == "home" or by_score is not None):
        club = both.values[int(uses.argmax())]
        whose, owner = quoted(club), Labels(np.zeros(sheet.length, np.intp), [club])
    else:
        return share
    theirs = np.where(which_side(owner, *teams) == 0, 1 - share, share)
    if np.array_equal(theirs, share, equal_nan=True):
        return share
    if by_score is not None:
        return theirs if (theirs == by_score).sum() > (share == by_score).sum() else share
    own = audit.guesses.choose("results", "own", f"{whose} plays in every game") == "own"
    return theirs if own else share
