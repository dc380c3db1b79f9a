"""How each row's game ended, from everything in the row that speaks of it."""

from __future__ import annotations

from dataclasses import dataclass

from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model import Decided
from rankcli.read.audit import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.deciders import apply_deciders
from rankcli.read.rows.remarks import having, read_remarks, winners_in_remarks
from rankcli.read.rows.scores import Scores, from_sets, read_scores
from rankcli.read.rows.winners import Verdict, read_verdict
from rankcli.read.values.remarks import Remark
from rankcli.text import count, squash

_GIVEN_UP = Remark.FORFEIT | Remark.RETIRED
_BEYOND_TIME = Remark.OVERTIME | Remark.SHOOTOUT
# Later ones win, so a shoot-out after overtime is a shoot-out.
_DECIDED = ("OVERTIME", "SHOOTOUT", "RETIRED", "FORFEIT")
_TOO_MANY_FOR_CHANCE = 8


@dataclass(frozen=True, eq=False)
class Outcomes:
    """By row. `share` is the first team's share of the win, and NaN for a fixture."""

    share: Floats
    decided: Ints
    scores: tuple[Floats, Floats] | None


def read_outcomes(audit: Audit, layout: Layout, low_wins: bool) -> Outcomes:
    remarks = read_remarks(audit, layout)
    audit.skip(having(remarks, Remark.CANCELLED) & ~having(remarks, Remark.FORFEIT), "cancelled", note=True)
    scores, share = read_scores(audit, layout), np.full(0, np.nan)
    if scores:
        remarks |= scores.remarks
        audit.skip(having(scores.remarks, Remark.CANCELLED), "cancelled", note=True)
        share = scores.shares(low_wins)
        _skip_double_forfeits(audit, layout, scores)
        apply_deciders(audit, layout, scores, share, remarks)
        _check_sets(audit, layout, share)
        if np.isnan(share).all() and (layout.family == "winner" or "winner" in layout.singles):
            scores = None
    verdict = read_verdict(audit, layout, share if scores else None)
    decided = np.zeros(audit.sheet.length, np.int8)
    if layout.family == "winner":
        share = _first_side_wins(audit, layout, scores, share, verdict, remarks, decided)
    elif scores and verdict:
        _reconcile(audit, layout, scores, share, verdict, remarks, decided)
    elif not scores:
        share = verdict.share if verdict else np.ones(audit.sheet.length)
    if remarks.any():
        _apply_remarks(audit, layout, scores, share, remarks)
        for name in _DECIDED:
            decided[having(remarks, Remark[name])] = Decided[name]
    if verdict and not scores and layout.family != "winner":
        _blank_winners(audit, share, remarks)
    return Outcomes(share, decided, (scores.first, scores.second) if scores else None)


def _skip_double_forfeits(audit: Audit, layout: Layout, scores: Scores) -> None:
    """In chess the players share one point, so 0-0 means that neither came."""
    opening = slice(1000)
    totals = scores.first[opening] + scores.second[opening]
    if np.isin(totals[~np.isnan(totals)], (0, 1)).all() and (layout.family == "white" or 0.5 in scores.first):
        audit.skip((scores.first == 0) & (scores.second == 0), "forfeited by both sides", note=True)


def _check_sets(audit: Audit, layout: Layout, share: Floats) -> None:
    """Sets beside a total give the result where it is blank, and must not say otherwise where it is not."""
    if layout.sets and ("points" in layout.stats or layout.score_cell is not None):
        by_sets = from_sets(audit.trial(), layout.sets).shares()
        if len(clash := np.flatnonzero(audit.live & (np.abs(share - by_sets) == 1))):
            audit.notes.append(
                f"In {audit.sheet.name} the side with the higher total won fewer sets, and the total was "
                f"used: {audit.lines(clash)}."
            )
        np.copyto(share, by_sets, where=np.isnan(share))


def _void(scores: Scores, rows: Bools) -> None:
    """Whoever gives up loses, whatever the score was by then."""
    scores.first[rows] = scores.second[rows] = np.nan


def _first_side_wins(
    audit: Audit,
    layout: Layout,
    scores: Scores | None,
    by_score: Floats,
    verdict: Verdict | None,
    remarks: Ints,
    decided: Ints,
) -> Floats:
    """The headers say who won, unless a remark, a flag or a level score makes it a draw."""
    drawn = having(remarks, Remark.DRAWN) | (verdict.share == 0.5 if verdict else False)
    if not scores:
        return np.where(drawn, 0.5, 1.0)
    share, sheet = by_score, audit.sheet
    given_up = having(remarks, _GIVEN_UP) & (share != 1)
    _void(scores, given_up)
    share[given_up] = 1
    complaint = "is the winner, but has the lower score. Swap the teams or the scores."
    audit.reject_cells(share == 0, layout.teams[0], complaint + _low_wins_advice(audit, share == 0, share))
    level = audit.live & (share == 0.5) & ~drawn
    share[level & having(remarks, Remark.SHOOTOUT)] = 1
    level &= (share == 0.5) & ~having(remarks, Remark.UNPLAYED)
    header = squash(sheet.headers[layout.teams[0]])
    if level.any() and not ("tie" in header or "draw" in header or drawn.any()):
        rows, games = np.flatnonzero(level), int(audit.live.sum())
        common = games >= 20 and len(rows) >= 0.15 * games
        evidence = f"{len(rows):,} of {games:,} games are level ({audit.lines(rows)})"
        evidence += "" if common else f", and column {sheet.title(layout.teams[0])} names a winner"
        if audit.guesses.choose("level", "draws" if common else "settled", evidence) == "settled":
            share[rows], decided[rows] = 1, Decided.NAMED
    return share


def _low_wins_advice(audit: Audit, clash: Bools, share: Floats) -> str:
    always = clash.any() and not (audit.live & ~clash & (np.abs(share - 0.5) == 0.5)).any()
    return " If the lower score wins, add --assume winner=low-score." * bool(always)


def _reconcile(
    audit: Audit,
    layout: Layout,
    scores: Scores,
    share: Floats,
    verdict: Verdict,
    remarks: Ints,
    decided: Ints,
) -> None:
    """A named winner must agree with the score. It settles a level one, and stands in for a missing one."""
    sheet, named = audit.sheet, verdict.share
    clash = audit.live & (np.abs(share - named) == 1)
    _void(scores, given_up := clash & having(remarks, _GIVEN_UP))
    share[given_up], clash = named[given_up], clash & ~given_up
    if clash.any() and "points" not in layout.stats:
        # A team's own schedule writes a loss as L and 3-1, and a draw sheet gives the winner's sets first.
        higher_first = not (audit.live & (share == 0)).any()
        likely = higher_first and (layout.family == "opponent" or clash.sum() > 1 or audit.live.sum() < 6)
        reading = "winner-first" if likely else audit.guesses.assumed.get("scores")
        if (
            reading
            and audit.guesses.choose("scores", reading, "the first figure is never the lower", False)
            == "winner-first"
        ):
            scores.swap(np.flatnonzero(clash))
            share[clash], clash = named[clash], clash & False
    # A result letter may be for normal time, and a flag says the same of a draw as of a loss.
    clash |= (
        audit.live
        & (named == 0.5)
        & (np.abs(share - 0.5) == 0.5)
        & ~having(remarks, _BEYOND_TIME | _GIVEN_UP)
    )
    by_winner = " ".join(column_flag(sheet, "ignore", column) for column in layout.score_columns)
    audit.reject_cells(
        clash,
        verdict.column,
        f"disagrees with the score. Correct one of them.{_low_wins_advice(audit, clash, share)} To go by the "
        f"score alone, add {column_flag(sheet, 'ignore', verdict.column)}; by the winner alone, {by_winner}",
    )
    level = audit.live & (share == 0.5) & ~having(remarks, Remark.UNPLAYED)
    if len(rows := np.flatnonzero(level & (np.abs(named - 0.5) == 0.5))) and _settles(
        audit, verdict, rows, level
    ):
        share[rows], decided[rows] = named[rows], Decided.NAMED
    # A flag that is false, or a formula's "draw", is there for games not yet played too.
    missing = (
        np.isnan(share)
        & ~having(remarks, Remark.UNPLAYED)
        & ((named == 1) | (named == 0) & (not verdict.flag))
    )
    share[missing] = named[missing]


def _settles(audit: Audit, verdict: Verdict, rows: Ints, level: Bools) -> bool:
    """A script that knows no draws gives every level game to the same side."""
    one_sided = len(rows) == level.sum() and np.ptp(verdict.share[rows]) == 0
    if one_sided and (verdict.flag or len(rows) >= _TOO_MANY_FOR_CHANCE):
        evidence = (
            f"column {audit.sheet.title(verdict.column)} is the same for {count(len(rows), 'level game')}"
        )
        return audit.guesses.choose("level", "draws", evidence, not verdict.flag) == "settled"
    return audit.guesses.assumed.get("level") != "draws"


def _apply_remarks(audit: Audit, layout: Layout, scores: Scores | None, share: Floats, remarks: Ints) -> None:
    sheet = audit.sheet
    if scores:
        # Exports give an unplayed game zeros; a real score beside "postponed" was made up later.
        share[having(remarks, Remark.UNPLAYED) & (scores.first == 0) & (scores.second == 0)] = np.nan
    elif not layout.win_counts:
        share[having(remarks, Remark.UNPLAYED) & (layout.family == "winner")] = np.nan
        # A bout that went to the judges and has no winner was drawn.
        share[having(remarks, Remark.DRAWN | Remark.JUDGED) & np.isnan(share)] = 0.5
    share[having(remarks, Remark.UNDER_WAY)] = np.nan
    undecided = audit.live & (share != 0) & (share != 1)
    forfeit = undecided & having(remarks, Remark.FORFEIT)
    audit.skip(forfeit & having(remarks, Remark.BOTH_SIDES), "forfeited by both sides", note=True)
    given_up = undecided & audit.live & having(remarks, _GIVEN_UP)
    shot_out = undecided & (share == 0.5) & having(remarks, Remark.SHOOTOUT)
    rows = np.flatnonzero(given_up | shot_out)
    said = winners_in_remarks(audit, layout, rows)
    share[rows] = np.where(np.isnan(said) & ~given_up[rows], 0.5, said)
    audit.reject(
        given_up & np.isnan(share),
        lambda row: (
            f"{sheet.place(row)} was forfeited or given up, but does not say who won. "
            "Give the awarded score, or write 'forfeit' only for the side that gave the game up."
        ),
    )
    if len(rows := np.flatnonzero(shot_out & (share == 0.5))):
        audit.notes.append(
            f"{sheet.name} does not say who won {count(len(rows), 'shoot-out')}, so the level score "
            "counts as "
            f"a tie: {audit.lines(rows)}."
        )


def _blank_winners(audit: Audit, share: Floats, remarks: Ints) -> None:
    """With no scores, a blank among the results may be a draw. After the last one it is a fixture."""
    blank = audit.live & ~audit.wrong & np.isnan(share) & (remarks == 0)
    if not blank.any() or not len(played := np.flatnonzero(audit.live & ~np.isnan(share))):
        return
    rows = np.flatnonzero(blank)
    among = rows[(rows > played[0]) & (rows < played[-1])]
    if len(among) or "blanks" in audit.guesses.assumed:
        evidence = f"nothing else says how they ended ({audit.lines(among)})"
        if audit.guesses.choose("blanks", "fixtures", evidence, not (share == 0.5).any()) == "draws":
            share[rows] = 0.5
