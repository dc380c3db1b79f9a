"""A score and a winner that both speak of a game."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.games import Decided
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.header_ways import counts_against, may_count_against, stated_way
from rankcli.read.columns.headers import words_of
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.remarks import having
from rankcli.read.rows.scores import Scores
from rankcli.read.rows.winner_codes import favour_one_side
from rankcli.read.rows.winners import Verdict
from rankcli.read.values import marks, numbers
from rankcli.read.values.remarks import GIVEN_UP, Remark
from rankcli.text import count, quoted, squash

_TOO_MANY_FOR_CHANCE, _FEW_POSTPONED = 8, 0.2
_ENOUGH_GAMES, _OPENING = 20, 5000


def reconcile(
    audit: Audit,
    layout: Layout,
    scores: Scores,
    share: Floats,
    verdict: Verdict,
    remarks: Ints,
    decided: Ints,
) -> None:
    """A winner must agree with the score. It settles a level one, and stands in for a missing one."""
    named = verdict.share
    clash = audit.live & (np.abs(share - named) == 1)
    overruled = clash & having(remarks, GIVEN_UP)
    if (clash := clash & ~overruled).any() and _is_winner_first(audit, layout, share, clash):
        scores.swap(np.flatnonzero(clash))
        share[clash], clash = named[clash], clash & False
    # A result letter may be for normal time.
    extended = having(remarks, Remark.OVERTIME | Remark.SHOOTOUT | GIVEN_UP)
    clash |= audit.live & (named == 0.5) & (np.abs(share - 0.5) == 0.5) & ~extended
    if clash.any() and _winner_stands(audit, layout, share, verdict, clash):
        # Figures that so often go against the winner are no score in any game.
        overruled |= ~np.isnan(named) if 4 * clash.sum() > audit.live.sum() else clash
    share[overruled] = named[overruled]
    scores.void(overruled)
    level = audit.live & (share == 0.5) & ~having(remarks, Remark.UNPLAYED)
    rows = np.flatnonzero(level & (np.abs(named - 0.5) == 0.5))
    if len(rows) and _settles(audit, verdict, rows, level):
        share[rows], decided[rows] = named[rows], Decided.NAMED
    # A flag that is false, or a formula's "draw", is there for games not yet played too.
    says = (named == 1) | (named == 0) & (not verdict.flag)
    np.copyto(share, named, where=says & np.isnan(share) & ~having(remarks, Remark.UNPLAYED))


def lower_wins_by_header(audit: Audit, layout: Layout) -> bool:
    """Both sides' figures may be strokes, or points lost."""
    headers = [audit.sheet.headers[at] for at in layout.stats.get("points", ())]
    if not headers or "winner" in audit.guesses.assumed or layout.family == "winner":
        return False
    # In Portuguese, Time is the team.
    theirs = {word for at in layout.teams for word in words_of(audit.sheet.headers[at])}
    own = [" ".join(word for word in words_of(header) if word not in theirs) for header in headers]
    if not (
        stated_way(headers[0]) < 0 or all(counts_against(each) or may_count_against(each) for each in own)
    ):
        return False
    audit.guesses.choose("winner", "low-score", f"of the header {quoted(headers[0])}")
    return True


def lower_always_wins(audit: Audit, scores: Scores, verdict: Verdict) -> bool:
    """Whether the named winner has the lower score every time, on either side. A flag may be the loser's."""
    lead = (scores.first - scores.second)[:_OPENING]
    agreement = lead * (verdict.share[:_OPENING] - 0.5)
    if verdict.flag or not verdict.explicit or (agreement > 0).any():
        return False
    games = int((against := agreement < 0).sum())
    if games < _TOO_MANY_FOR_CHANCE or len(np.unique(lead[against] > 0)) < 2:
        return False
    if audit.guesses.assumed.keys() & {"winner", "clashes"}:
        return False
    audit.guesses.choose("winner", "low-score", f"column {audit.sheet.title(verdict.column)} always says so")
    return True


def _is_winner_first(audit: Audit, layout: Layout, share: Floats, clash: Bools) -> bool:
    """A team's own schedule writes a loss as L and 3-1, and a draw sheet gives the winner's sets first."""
    could_be = "points" not in layout.stats and favour_one_side(audit, share)
    if not (could_be and (layout.family == "opponent" or clash.sum() > 1 or audit.live.sum() < 6)):
        return audit.guesses.assumed.get("scores") == "winner-first"
    return (
        audit.guesses.choose("scores", "winner-first", "the first figure is never the lower", False)
        == "winner-first"
    )


def _winner_stands(audit: Audit, layout: Layout, share: Floats, verdict: Verdict, clash: Bools) -> bool:
    """In cricket or debating the higher figure may lose. One such game, or nearly all, is a mistake."""
    rows = np.flatnonzero(clash)
    tested = int((audit.live & (np.abs(share - 0.5) == 0.5) & ~np.isnan(verdict.share)).sum())
    if verdict.explicit and tested >= _ENOUGH_GAMES and 1 < len(rows) < 0.5 * tested:
        evidence = f"it goes against the figures in {len(rows):,} of {tested:,} games ({audit.lines(rows)})"
        return audit.guesses.choose("clashes", "winner", evidence) == "winner"
    if "clashes" in audit.guesses.assumed:
        return audit.guesses.assumed["clashes"] == "winner"
    audit.reject_cells(
        clash,
        verdict.column,
        f"disagrees with the score. Correct one of them.{low_wins_advice(audit, clash, share)} To go by one "
        "of them wherever they differ, add --assume clashes=winner or --assume clashes=score",
    )
    return False


def low_wins_advice(audit: Audit, clash: Bools, share: Floats) -> str:
    always = clash.any() and not (audit.live & ~clash & (np.abs(share - 0.5) == 0.5)).any()
    return " If the lower score wins, add --assume winner=low-score." * bool(always)


def _settles(audit: Audit, verdict: Verdict, rows: Ints, level: Bools) -> bool:
    """A script that knows no draws gives every level game to the same side."""
    one_sided = len(rows) == level.sum() and np.ptp(verdict.share[rows]) == 0
    if one_sided and (verdict.flag or len(rows) >= _TOO_MANY_FOR_CHANCE):
        evidence = (
            f"column {audit.sheet.title(verdict.column)} is the same for {count(len(rows), 'level game')}"
        )
        return audit.guesses.choose("level", "draws", evidence, not verdict.flag) == "settled"
    return audit.guesses.assumed.get("level") != "draws"


def first_side_wins(
    audit: Audit, layout: Layout, scores: Scores, share: Floats, drawn: Bools, remarks: Ints, decided: Ints
) -> None:
    """The headers say who won, unless the row says that it was `drawn` or level scores are the custom."""
    sheet = audit.sheet
    given_up = having(remarks, GIVEN_UP) & (share != 1)
    if audit.guesses.assumed.get("clashes") == "winner":
        given_up |= share == 0
    scores.void(given_up)
    share[given_up] = 1
    if audit.guesses.assumed.get("clashes") != "score":
        complaint = "is the winner, but has the lower score. Swap the teams or the scores."
        advice = low_wins_advice(audit, share == 0, share)
        advice = advice or " If the scores are only totals over the sets, add --assume clashes=winner."
        audit.reject_cells(share == 0, layout.teams[0], complaint + advice)
    _count_scoreless(audit, layout, share, drawn, remarks)
    level = audit.live & (share == 0.5) & ~drawn
    share[level & having(remarks, Remark.SHOOTOUT)] = 1
    level &= (share == 0.5) & ~having(remarks, Remark.UNPLAYED)
    header = squash(sheet.headers[layout.teams[0]])
    if level.any() and not ("tie" in header or "draw" in header or drawn.any()):
        rows, games = np.flatnonzero(level), int(audit.live.sum())
        common = games >= _ENOUGH_GAMES and len(rows) >= 0.15 * games
        evidence = f"{len(rows):,} of {games:,} games are level ({audit.lines(rows)})"
        weekly = not common and _in_league_weeks(audit, layout, rows)
        evidence += ", all in a league's numbered weeks" * weekly
        evidence += f", and column {sheet.title(layout.teams[0])} names a winner" * (not (common or weekly))
        if audit.guesses.choose("level", "draws" if common or weekly else "settled", evidence) == "settled":
            share[rows], decided[rows] = 1, Decided.NAMED


def _count_scoreless(audit: Audit, layout: Layout, share: Floats, drawn: Bools, remarks: Ints) -> None:
    """A club may not keep every score. A league's schedule lists the weeks to come under the same headers."""
    blank = audit.live & ~audit.wrong & np.isnan(share) & ~having(remarks, Remark.UNPLAYED | Remark.UNDER_WAY)
    if not blank.any():
        return
    for column in layout.score_columns:
        blank &= audit.sheet.column(column).where(marks.is_blank)
    if not len(rows := np.flatnonzero(blank)):
        return
    scored, weekly = np.flatnonzero(audit.live & ~np.isnan(share)), _has_league_weeks(audit, layout)
    earlier = int((rows < scored.max(initial=0)).sum())
    if earlier > _FEW_POSTPONED * len(scored) * weekly:
        reading, evidence = "wins", f"column {audit.sheet.title(layout.teams[0])} names one"
    else:
        reading, evidence = "fixtures", "few are among the results" if earlier else "they come last"
    matters = reading == "wins" or not weekly
    if audit.guesses.choose("scoreless", reading, f"{evidence} ({audit.lines(rows)})", matters) == "wins":
        share[rows] = np.where(drawn[rows], 0.5, 1)


def _has_league_weeks(audit: Audit, layout: Layout) -> bool:
    column = layout.singles.get("week")
    return column is not None and bool(
        re.search(vocabulary.LEAGUE_WEEKS, squash(audit.sheet.headers[column]))
    )


def _in_league_weeks(audit: Audit, layout: Layout, rows: Ints) -> bool:
    if not _has_league_weeks(audit, layout):
        return False
    weeks = audit.sheet.column(layout.singles["week"]).take(rows).in_use()
    return all(map(numbers.looks_numeric, weeks.values))


def check_other_scores(audit: Audit, layout: Layout, share: Floats) -> None:
    """A game with no score is no fixture if it has goals or points under some other header."""
    sheet = audit.sheet
    for pair in layout.other_scores if np.isnan(share).any() else ():
        first, second = (audit.trial().numbers(column) for column in pair)
        ignore = " ".join(column_flag(sheet, "ignore", column) for column in pair)
        audit.reject_cells(
            np.isnan(share) & ~audit.wrong & (first + second > 0),
            pair[0],
            "may be a result, but the row has no score. Fill that in, write W and forfeit or else "
            f"cancelled in its place, or make it a fixture with {ignore}",
        )
