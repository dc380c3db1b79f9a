"""From which side a result is written, where it has one column."""

from __future__ import annotations

import re

from rankcli.errors import DataError
from rankcli.lazy import Floats, np, regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.headers import side_meant
from rankcli.read.columns.layout import Layout
from rankcli.read.values.names import which_side
from rankcli.text import quoted, squash

_ORDER = regex(r"([^\W_]+) ?(?:[-:/]|vs?\.? ) ?([^\W_]+)\W*$")
_FIRST_GAMES = 8
_OWNERS = frozenset({"team", "teamname", "player", "playername", "name", "club"})


def is_listed_second_first(layout: Layout, chess: bool) -> bool:
    """Results run as Blue and Red are listed. By custom the host's come first, and White's at chess."""
    free = layout.family in ("red", "left", "x") or (layout.family == "white" and not chess)
    return free and layout.teams[1] < layout.teams[0]


def figures_are_the_seconds(audit: Audit, layout: Layout, column: int, chess: bool = False) -> bool:
    """Whether a score such as 2-1, or a margin, starts from the second side."""
    sheet = audit.sheet
    header, teams = sheet.headers[column], [sheet.headers[at] for at in layout.teams]
    if order := _ORDER.search(header):  # Score (B-A)
        sides = [side_meant(f"team {word}", layout.family, teams) for word in order.groups()]
        if sides in ([0, 1], [1, 0]):
            return bool(sides[0])
    if "margin" in layout.singles and (side := side_meant(header, layout.family, teams)) is not None:
        return bool(side)
    if column != layout.score_cell or layout.family != "home":  # that one is settled with the roles
        _note_custom(audit, layout, column)
    return is_listed_second_first(layout, chess)


def _note_custom(audit: Audit, layout: Layout, column: int) -> None:
    """Results start from the host or one's own side, but perhaps not where the other is listed first."""
    sheet, (first, second) = audit.sheet, layout.teams
    if layout.family in ("home", "opponent") and second < first and column not in layout.pinned:
        audit.guesses.record(
            f"column {sheet.title(column)} starts from the side in column {sheet.title(first)}",
            "that is the custom",
            f"{column_flag(sheet, 'team1', second)} {column_flag(sheet, 'team2', first)}",
        )


def flags_are_the_seconds(audit: Audit, layout: Layout, column: int, doubtful: bool) -> bool:
    """Its header may say so. One that names no side is `doubtful` where the second side comes first."""
    sheet = audit.sheet
    key, teams = squash(sheet.headers[column]), [sheet.headers[at] for at in layout.teams]
    if (side := side_meant(sheet.headers[column], layout.family, teams)) is not None:
        # That the second side lost is a win for the first.
        lost = "los" in key and not re.search("win|won", key)
        return side == 1 and "winner" in layout.singles and not lost
    if layout.teams[0] < layout.teams[1] or layout.family not in ("red", "left", "white", "home"):
        return False
    side = int(is_listed_second_first(layout, chess=not layout.score_columns))
    if doubtful and column not in layout.pinned:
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
        if by_score is None:
            _refuse_players_logs(audit, layout, teams)
        return share
    theirs = np.where(which_side(owner, *teams) == 0, 1 - share, share)
    if np.array_equal(theirs, share, equal_nan=True):
        return share
    if by_score is not None:
        return theirs if (theirs == by_score).sum() > (share == by_score).sum() else share
    own = audit.guesses.choose("results", "own", f"{whose} plays in every game") == "own"
    return theirs if own else share


def _refuse_players_logs(audit: Audit, layout: Layout, teams: list[Labels]) -> None:
    """W and L may be a player's, whose team is in all the player's games but is named first in only some."""
    sheet = audit.sheet
    for at in layout.leftovers.words:
        if not re.fullmatch(vocabulary.BOX_SCORE_PLAYERS, squash(sheet.headers[at])) or not audit.live.any():
            continue
        players = sheet.column(at).codes
        rows = np.flatnonzero(audit.live & (players == players[audit.live.argmax()]))[:_FIRST_GAMES].tolist()
        games = [[side[row] for side in teams] for row in rows]
        always = set(games[0]).intersection(*games)
        if len(always) == 1 and len({game.index(min(always)) for game in games}) == 2:
            raise DataError(
                f"The results in {sheet.name} may be those of each {sheet.title(at)}, whose side it does not "
                f"give. Add a column called team; or if they are the first side's, add "
                f"{column_flag(sheet, 'ignore', at)}"
            )
