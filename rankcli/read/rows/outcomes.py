"""How each row's game ended, from everything in the row that speaks of it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from rankcli.lazy import Floats, Ints, np
from rankcli.model.games import Decided
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.agreement import (
    check_other_scores,
    first_side_wins,
    lower_always_wins,
    lower_wins_by_header,
    reconcile,
)
from rankcli.read.rows.deciders import apply_deciders
from rankcli.read.rows.open_games import early_results
from rankcli.read.rows.remarks import having, read_remarks, winners_in_remarks
from rankcli.read.rows.scores import Scores, from_sets, read_scores
from rankcli.read.rows.winner_codes import refuse_unread_winners
from rankcli.read.rows.winners import read_verdict
from rankcli.read.values.remarks import GIVEN_UP, Remark, read_remark
from rankcli.text import count, squash

# Later ones win, so a shoot-out after overtime is a shoot-out.
_DECIDED = ("OVERTIME", "SHOOTOUT", "RETIRED", "FORFEIT")
_FEWEST_TO_SHOW_A_HABIT = 10


@dataclass(frozen=True, eq=False)
class Outcomes:
    """By row. `share` is the first team's share of the win, and NaN for a fixture."""

    share: Floats
    decided: Ints
    scores: tuple[Floats, Floats] | None
    low_wins: bool


def read_outcomes(audit: Audit, layout: Layout, low_wins: bool) -> Outcomes:
    remarks = read_remarks(audit, layout)
    audit.skip(having(remarks, Remark.CANCELLED) & ~having(remarks, Remark.FORFEIT), "cancelled", note=True)
    scores, share = read_scores(audit, layout, having(remarks, GIVEN_UP)), np.full(0, np.nan)
    if scores:
        remarks |= scores.remarks
        audit.skip(having(scores.remarks, Remark.CANCELLED), "cancelled", note=True)
        low_wins = low_wins or lower_wins_by_header(audit, layout)
        share = scores.shares(low_wins)
        _skip_double_forfeits(audit, layout, scores)
        apply_deciders(audit, layout, scores, share, remarks, low_wins)
        _check_sets(audit, layout, share)
        if np.isnan(share).all() and (layout.family == "winner" or "winner" in layout.singles):
            scores = None
    verdict = read_verdict(audit, layout, share if scores else None)
    if scores and verdict and not low_wins and lower_always_wins(audit, scores, verdict):
        low_wins, share = True, np.where(np.abs(scores.first - scores.second) > 0, 1 - share, share)
    decided = np.zeros(audit.sheet.length, np.int8)
    if layout.family == "winner":
        drawn = having(remarks, Remark.DRAWN) | (verdict.share == 0.5 if verdict else False)
        if scores:
            first_side_wins(audit, layout, scores, share, drawn, remarks, decided)
        else:
            share = np.where(drawn, 0.5, 1.0)
    elif scores and verdict:
        reconcile(audit, layout, scores, share, verdict, remarks, decided)
        scores = None if np.isnan(scores.first).all() else scores
    elif not scores:
        share = verdict.share if verdict else np.ones(audit.sheet.length)
    if remarks.any():
        _apply_remarks(audit, layout, scores, share, remarks)
        for name in _DECIDED:
            decided[having(remarks, Remark[name])] = Decided[name]
    check_other_scores(audit, layout, share)
    if scores and not (verdict and np.isfinite(verdict.share).any()):
        refuse_unread_winners(audit, layout, share)
    if verdict and not scores and layout.family != "winner":
        _blank_winners(audit, layout, share, remarks)
        _skip_unplayed_ties(audit, layout, share)
    # Last, or these would be taken for games with no winner. One that was given up was not completed either.
    if layout.remarks or "completed" in layout.singles:
        ended = audit.live & ~np.isnan(share) & ~having(remarks, GIVEN_UP)
        share[early_results(audit, layout, ended)] = np.nan
    return Outcomes(share, decided, (scores.first, scores.second) if scores else None, low_wins)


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


def _apply_remarks(audit: Audit, layout: Layout, scores: Scores | None, share: Floats, remarks: Ints) -> None:
    sheet = audit.sheet
    if scores:
        # Exports give an unplayed game zeros; a real score beside "postponed" was made up later.
        share[having(remarks, Remark.UNPLAYED) & (scores.first == 0) & (scores.second == 0)] = np.nan
        _level_as_declared(audit, scores, share, remarks)
    elif not layout.win_counts:
        share[having(remarks, Remark.UNPLAYED) & (layout.family == "winner")] = np.nan
        # A bout that went to the judges and has no winner was drawn.
        share[having(remarks, Remark.DRAWN | Remark.JUDGED) & np.isnan(share)] = 0.5
    if not scores:
        # An overturned win is no contest. A few become draws, but if all do, Draw only means no winner.
        overturned = having(remarks, Remark.OVERTURNED)
        all_level = overturned.sum() > 2 and (share[overturned] == 0.5).all()
        audit.skip(overturned & ((share != 0.5) | all_level), "overturned", note=True)
        audit.skip(having(remarks, Remark.RETIRED) & (share == 0.5), "given up, with no winner", note=True)
    share[having(remarks, Remark.UNDER_WAY)] = np.nan
    undecided = audit.live & (share != 0) & (share != 1)
    forfeit = undecided & having(remarks, Remark.FORFEIT)
    audit.skip(forfeit & having(remarks, Remark.BOTH_SIDES), "forfeited by both sides", note=True)
    given_up = undecided & audit.live & ~audit.wrong & having(remarks, GIVEN_UP)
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


def _level_as_declared(audit: Audit, scores: Scores, share: Floats, remarks: Ints) -> None:
    """A rain rule can tie a match whose scores differ."""
    declared = having(remarks, Remark.DECLARED_LEVEL) & ~having(remarks, Remark.SHOOTOUT)
    if (uneven := audit.live & declared & (np.abs(share - 0.5) == 0.5)).any():
        share[uneven] = 0.5
        scores.void(uneven)
        audit.notes.append(
            f"{audit.sheet.name} calls some games tied although their scores differ, and they count as ties: "
            f"{audit.lines(np.flatnonzero(uneven))}."
        )


def _skip_unplayed_ties(audit: Audit, layout: Layout, share: Floats) -> None:
    """A washed-out match may be written as a tie. It lacks the figures that every decided game has."""
    sheet, tied, decided = audit.sheet, share == 0.5, audit.live & (np.abs(share - 0.5) == 0.5)
    if not tied.any() or decided.sum() < _FEWEST_TO_SHOW_A_HABIT:
        return
    keys = {at: squash(header) for at, header in enumerate(sheet.headers) if at not in layout.ignored}
    scores = [sheet.column(at) for at, key in keys.items() if re.search(vocabulary.SCORE_WORDS, key)]
    figures = [column.where(lambda cell: cell.replace(".", "").strip("0").isdecimal()) for column in scores]
    if len(usual := [given for given in figures if given[decided].mean() > 0.99]) >= 2:
        audit.skip(tied & ~np.any(usual, axis=0), "a tie with none of the usual scores", note=True)


def _blank_winners(audit: Audit, layout: Layout, share: Floats, remarks: Ints) -> None:
    """With no scores, a blank among the results may be a draw. After the last one it is a fixture."""
    blank = audit.live & ~audit.wrong & np.isnan(share) & (remarks == 0)
    if not blank.any() or not len(played := np.flatnonzero(audit.live & ~np.isnan(share))):
        return
    for column in map(audit.sheet.column, layout.leftovers.words):
        said = column.take(blank).in_use().map(read_remark, np.int16)
        # A word such as Draw may be about something else, but then games with a winner have it too.
        own = ~np.isin(column.codes[blank], column.codes[played])
        share[np.flatnonzero(blank)[having(said, Remark.JUDGED) | having(said, Remark.DRAWN) & own]] = 0.5
    rows = np.flatnonzero(blank & np.isnan(share))
    among = rows[(rows > played[0]) & (rows < played[-1])]
    if len(among) or "blanks" in audit.guesses.assumed:
        evidence = f"nothing else says how they ended ({audit.lines(among)})"
        if audit.guesses.choose("blanks", "fixtures", evidence, not (share == 0.5).any()) == "draws":
            share[rows] = 0.5
