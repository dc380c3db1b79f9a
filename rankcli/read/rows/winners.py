"""A column that says who won, by name or by side."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rankcli.lazy import Bools, Floats, np, regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.headers import MARKERS, own_words, side_name
from rankcli.read.columns.layout import Layout
from rankcli.read.rows.viewpoint import figures_are_the_seconds, flags_are_the_seconds, for_whom
from rankcli.read.rows.winner_codes import by_number, by_scores, favour_one_side, speak_for_themselves
from rankcli.read.values import marks, numbers
from rankcli.read.values.names import loose_key, which_side
from rankcli.read.values.remarks import Remark, read_remark, status
from rankcli.read.values.results import read_result, share_of
from rankcli.text import fold, quoted, squash

_SENTENCE = regex(rf"(.+?) (?:{vocabulary.WINS})(?: .*)?|(?:winner|won by):? (.+)")
_SCORE_LINE = regex(r"(\D+) (\d{1,3}), (\D+) (\d{1,3})(?: \(\d?ot\))?")
_VICTORY = regex(vocabulary.VICTORIES)
_NUMBERED_SIDE = regex("(?i)team[ _]?[12ab]")
_MOST_COMPARED = 2000


@dataclass(frozen=True, eq=False)
class Verdict:
    """The first side's share by `column`, NaN where it says nothing.

    A `flag` has no way to say draw. One that is `explicit` is a name or a flag, and no mere code.
    """

    column: int
    share: Floats
    flag: bool = False
    explicit: bool = False


def read_verdict(audit: Audit, layout: Layout, by_score: Floats | None) -> Verdict | None:
    """With no scores, a value that cannot be read is an error. With them, they show what the values mean."""
    column = layout.singles.get("winner", layout.singles.get("loser_name"))
    if column is None:
        return None if by_score is None else _unlabelled(audit, layout, by_score)
    labels = audit.sheet.column(column)
    if layout.family == "winner":
        # The teams' own headers say who won, so this column can only add that it was a draw.
        return Verdict(column, np.where(labels.where(marks.is_draw), 0.5, np.nan))
    share = as_written = _by_name_or_word(audit, layout, labels)
    used = {fold(cell) for cell in labels.take(audit.live).in_use().values if _says_something(cell)}
    words = {word for word in used if not marks.is_draw(word)}
    if (
        words
        and words <= vocabulary.WON_OR_LOST.keys() - _initials(layout, words).keys()
        and layout.family != "opponent"
    ):
        share = for_whom(audit, layout, share, by_score)
    has_an_owner = share is not as_written
    unread = audit.live & ~audit.wrong & np.isnan(share) & labels.where(_says_something)
    if (
        by_score is not None
        and unread.any()
        and speak_for_themselves(audit, layout, column, unread, by_score)
    ):
        by_score = None
    learnt = unread & (by_score is not None)
    if by_score is None:
        if unread.any():
            share = np.where(
                unread, by_number(audit, layout.family, column, labels.take(unread))[labels.codes], share
            )
        _reject_strangers(audit, layout, column, unread & np.isnan(share))
    elif unread.any():
        slips = _misnamed(audit, layout, labels, unread & np.isnan(by_score))
        _reject_strangers(audit, layout, column, slips)
        unread &= ~slips
        share = np.where(unread, by_scores(audit, layout, column, unread, by_score), share)
    share = share if "winner" in layout.singles else 1 - share
    settled = has_an_owner or not audit.guesses.assumed.keys().isdisjoint({"ones", "results"})
    if "2" in words and words <= {"0", "1", "2"}:
        turned = by_score is None and figures_are_the_seconds(audit, layout, column)
    else:
        turned = (
            _are_flags(words)
            and not settled
            and flags_are_the_seconds(audit, layout, column, by_score is None)
        )
    if turned:
        share = np.where(learnt, share, 1 - share)
    by_name = any(
        len(word) > 2 and word not in _OUTCOMES and not numbers.looks_numeric(word) for word in words
    )
    flag = used <= vocabulary.YES | vocabulary.NO
    return Verdict(column, share, flag, by_name or flag)


def _reject_strangers(audit: Audit, layout: Layout, column: int, rows: Bools) -> None:
    first, second = map(audit.sheet.column, layout.teams)
    audit.reject(
        rows,
        lambda row: (
            f"{audit.sheet.cell(row, column)} is not {quoted(first[row])}, {quoted(second[row])} or a "
            "draw. Correct it, or leave it blank for a fixture."
        ),
    )


def _misnamed(audit: Audit, layout: Layout, winners: Labels, rows: Bools) -> Bools:
    """Winners who are some team, or nearly one of the two. Other text may only say when a fixture is."""
    if not rows.any():
        return rows
    from difflib import get_close_matches

    first, second = map(audit.sheet.column, layout.teams)
    names, found = {*first.values, *second.values}, np.zeros(len(rows), bool)
    for row in np.flatnonzero(rows)[:_MOST_COMPARED].tolist():
        cell, sides = winners[row], [fold(each[row][:100]) for each in (first, second)]
        found[row] = len(cell) > 2 and (
            cell in names or bool(get_close_matches(fold(cell[:100]), sides, 1, 0.75))
        )
    return found


def _are_flags(words: set[str]) -> bool:
    return bool(words) and words <= vocabulary.WON_OR_LOST.keys() | vocabulary.YES | vocabulary.NO | {"0.5"}


def _says_something(cell: str) -> bool:
    return not (
        marks.is_blank(cell) or status(cell) or read_remark(cell) & (Remark.FORFEIT | Remark.CANCELLED)
    )


def _unlabelled(audit: Audit, layout: Layout, by_score: Floats) -> Verdict | None:
    """A column under some other header that follows the score, or speaks only where it is level."""
    sheet = audit.sheet
    for column in layout.leftovers.verdicts:
        if re.search(vocabulary.NOT_WINNERS, squash(sheet.headers[column])):
            continue
        share = _by_name_or_word(audit, layout, sheet.column(column))
        picked = audit.live & (np.abs(share - 0.5) == 0.5)
        tested, settles = picked & (np.abs(by_score - 0.5) == 0.5), picked & (by_score == 0.5)
        agreeing = int((share == by_score)[tested].sum())
        if picked.sum() > 3 and np.ptp(share[picked]) == 0:
            continue  # it is another name for one side
        if agreeing == tested.sum() >= 3 * (not settles.any()) or agreeing >= max(9, 0.9 * tested.sum()):
            audit.guesses.record(
                f"column {sheet.title(column)} names the winner",
                f"it agrees with {agreeing:,} of {tested.sum():,} scores"
                if agreeing
                else "only level games have it",
                column_flag(sheet, "ignore", column),
                column_flag(sheet, "winner", column),
                matters=bool(settles.any()),
            )
            return Verdict(column, share, explicit=True)
    _note_possible_winners(audit, layout, by_score)
    return None


def _note_possible_winners(audit: Audit, layout: Layout, by_score: Floats) -> None:
    """Where the higher score is always on one side, it may only be written first."""
    sheet = audit.sheet
    for column in layout.leftovers.verdicts if layout.family != "winner" else ():
        if re.search(vocabulary.NOT_WINNERS, squash(sheet.headers[column])) or not favour_one_side(
            audit, by_score
        ):
            continue
        if {0, 1} <= set(_by_name_or_word(audit, layout, sheet.column(column))[audit.live].tolist()):
            claim = f"one column's side always won, and column {sheet.title(column)} names no winner"
            flags = column_flag(sheet, "winner", column), column_flag(sheet, "ignore", column)
            audit.guesses.record(claim, "the scores say so", *flags)


def _by_name_or_word(audit: Audit, layout: Layout, labels: Labels) -> Floats:
    teams = [audit.sheet.column(team) for team in layout.teams]
    by_name, words = which_side(labels, *teams), _OUTCOMES | side_words(audit, layout)
    for pair in layout.other_names:
        by_name = np.where(np.isnan(by_name), which_side(labels, *map(audit.sheet.column, pair)), by_name)
    letters = {fold(cell) for cell in labels.take(audit.live).in_use().values} - {""}
    words |= marks.result_letters(letters) | _initials(layout, letters)
    if layout.family == "numbered" and "b" in letters:
        words |= {"a": 1.0, "b": 0.0}
    if layout.family == "white":  # B+R and W+2.5, in go
        words |= {squash(cell): float(cell[0] == "w") for cell in letters if cell[:2] in ("b+", "w+")}
    by_word = labels.map(lambda cell: _share(cell, words), float)
    if letters == {"x"}:  # a tick and not a draw, but a blank beside it could be anything
        by_word[:] = np.nan
    given = audit.live & ~labels.where(marks.is_blank)
    # Teams called A and B make a word look like a name: whichever reading explains more rows is the file's.
    names_or_draws = np.where(np.isnan(by_name) & (by_word == 0.5), 0.5, by_name)
    by_names = (given & np.isnan(names_or_draws)).sum() <= (given & np.isnan(by_word)).sum()
    share = names_or_draws if by_names else np.where(np.isnan(by_word), by_name, by_word)
    if by_names and audit.sheet.members:  # a player may be named, where a pair is only numbered
        share = np.where(np.isnan(share) & labels.where(_NUMBERED_SIDE.fullmatch), by_word, share)
    _read_phrases(labels, teams, share, given & np.isnan(share))
    return share


def _initials(layout: Layout, letters: set[str]) -> dict[str, float]:
    """L is a loss only beside W. Beside R it is the left side."""
    initials = {
        markers[0][0]: share
        for markers, share in zip(MARKERS.get(layout.family, ()), (1.0, 0.0), strict=False)
    }
    codes = {letter for letter in letters if _says_something(letter) and not marks.is_draw(letter)}
    return initials if layout.family in ("left", "red", "white") and codes <= initials.keys() else {}


def _read_phrases(labels: Labels, teams: Sequence[Labels], share: Floats, rows: Bools) -> None:
    """`Ash won by 5 runs`, `KC 34, HOU 20`, or `Lakers` where just one side has that in its name."""
    rows = rows & labels.where(lambda cell: len(cell) > 1 and not numbers.looks_numeric(cell))
    if not rows.any():
        return
    everyone = {loose_key(name) for side in teams for name in side.values}
    for row in np.flatnonzero(rows).tolist():
        text, names = loose_key(labels[row][:200]), [loose_key(side[row]) for side in teams]
        if sentence := _SENTENCE.fullmatch(text):
            text = sentence[1] or sentence[2]
        elif (line := _SCORE_LINE.fullmatch(text)) and any(f" {line[1]} " in f" {name} " for name in names):
            text = line[1] if int(line[2]) > int(line[4]) else line[3]
            if line[2] == line[4]:
                share[row] = 0.5
                continue
        fits = [text == name or (text not in everyone and f" {text} " in f" {name} ") for name in names]
        if fits[0] != fits[1]:
            share[row] = fits[0]


_OUTCOMES = {squash(word): share for word, share in vocabulary.WON_OR_LOST.items()}
_OUTCOMES |= {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0}


def _share(cell: str, words: dict[str, float]) -> float:
    if numbers.looks_numeric(cell):
        return math.nan
    key = re.sub("(wins?|won|better|isbetter|victory)$", "", squash(cell)) or squash(cell)
    if key in words or marks.is_draw(cell):
        return words.get(key, 0.5)
    if _VICTORY.search(text := fold(cell[:100])):  # Team 1 hat gewonnen
        parts = _VICTORY.sub("", text).split()
        phrases = map(squash, [*parts, *map("".join, pairwise(parts))])
        if len(sides := {words[each] for each in phrases if len(each) > 2 and each in words}) == 1:
            return sides.pop()
    # W/L, or W 3-1 among plain letters.
    result = read_result(cell)
    return (
        share_of(result.score)
        if result and result.score and math.isnan(result.share)
        else result.share
        if result
        else math.nan
    )


def side_words(audit: Audit, layout: Layout) -> dict[str, float]:
    """The words for each side, such as `home` and `team2`, with the first side's share if that side wins."""
    ours, theirs = own_words(audit.sheet.headers, layout.teams)
    words = dict.fromkeys(ours, 1.0) | dict.fromkeys(theirs, 0.0)
    # Chinese has no spaces to part a side's mark from the rest of its header.
    openings = [audit.sheet.headers[at][:1] for at in layout.teams]
    if openings == list(vocabulary.CHINESE_SIDES):
        words |= dict(zip(openings, (1.0, 0.0), strict=True))
    for share, team, markers in zip(
        (1.0, 0.0), layout.teams, MARKERS.get(layout.family, ([], [])), strict=True
    ):
        spelt = [pattern.format(marker) for pattern in vocabulary.SIDE_PHRASES for marker in markers]
        words |= dict.fromkeys(
            filter(
                None,
                [
                    *spelt,
                    header := squash(audit.sheet.headers[team]),
                    header.removesuffix("name"),
                    side_name(header),
                ],
            ),
            share,
        )
    return words
