"""A column of winners whose cells are codes, such as 1, X and 2."""

from __future__ import annotations

import math
import re

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, np, regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import column_flag
from rankcli.read.columns.headers import INDEX, names_an_outcome, words_of
from rankcli.read.columns.layout import Layout
from rankcli.read.values import numbers
from rankcli.text import fold, squash

# Under these headers, as under Winner, 0 and 1 are as likely to number the sides as to be a flag.
_CHOICES = frozenset({"choice", "preferred", "vote"})
_VERDICT, _CODE = regex("result|outcome|.{1,12}(win|won)"), regex(r"t?[012](\.0)?|[ab]|true|false|yes|no")
_MOST_CODES, _FEW_SLIPS, _FEWEST_GAMES = 4, 0.2, 4


def speak_for_themselves(audit: Audit, layout: Layout, column: int, rows: Bools, by_score: Floats) -> bool:
    """Scores cannot teach what 1 and 2 mean if the winner's is always first, nor that 1 is team 2."""
    if not heads_winners(audit, layout, column):
        return False
    cells = audit.sheet.column(column).take(decided := rows & (np.abs(by_score - 0.5) == 0.5)).in_use()
    figures = set(codes := numbers.read_numbers(cells.values))
    if figures == {1, 2} and layout.family == "numbered" and "winner" in layout.singles:
        return bool(np.mean(2 - cells.spread(codes, float) != by_score[decided]) > _FEW_SLIPS)
    return figures in ({1, 2}, {0, 1}, {-1, 1}) and favour_one_side(audit, by_score)


def by_scores(audit: Audit, layout: Layout, column: int, rows: Bools, by_score: Floats) -> Floats:
    """What the codes in `rows` say. One that the scores do not explain is an error if it may matter."""
    sheet, labels = audit.sheet, audit.sheet.column(column)
    share = _learnt(labels, rows, by_score if "winner" in layout.singles else 1 - by_score)
    if not len(doubted := np.flatnonzero(rows & np.isnan(share))) or numbers.looks_numeric(
        labels[doubted[0]]
    ):
        return share
    headed, most = heads_winners(audit, layout, column), len(doubted) >= 0.5 * audit.live.sum()
    if headed and most and favour_one_side(audit, by_score) and np.ptp(labels.codes[doubted]):
        raise DataError(
            f"{sheet.cell(doubted[0], column)} is neither side, and the winner's score may always come "
            f"first. Write the winners' names; or to go by the scores, add "
            + column_flag(sheet, "ignore", column)
        )
    if headed or not most:
        audit.notes.append(
            f"{sheet.cell(doubted[0], column)} is neither side, so the score alone was used: "
            f"{audit.lines(doubted)}."
        )
    return share


def refuse_unread_winners(audit: Audit, layout: Layout, share: Floats) -> None:
    """If one column's side won every game, a column that says who won would not vary."""
    if layout.family == "winner" or not favour_one_side(audit, share):
        return
    sheet, decided = audit.sheet, audit.live & (np.abs(share - 0.5) == 0.5)
    known = {at for role, at in layout.roles() if role != "winner"} | layout.ignored | layout.pinned
    for column, key in enumerate(map(squash, sheet.headers)):
        worded = names_an_outcome(key, 0) or names_an_outcome(key, 1)
        likely = worded or _VERDICT.fullmatch(key) or _speaks_of_winning(sheet.headers[column])
        if column in known or not (likely or _may_hold_winners(audit, column, key, decided)):
            continue
        cells = set(map(fold, sheet.column(column).take(decided).in_use().values)) - vocabulary.BLANK
        if len(cells) == 2 and (worded or all(map(_CODE.fullmatch, cells))):
            used, ignored = (column_flag(sheet, role, column) for role in ("winner", "ignore"))
            if not likely:
                claim = f"column {sheet.title(column)} does not say who won"
                audit.guesses.record(claim, "the scores always favour one column's side", used, ignored)
                continue
            raise DataError(
                f"The scores of {sheet.name} always favour one column's side, but column "
                f"{sheet.title(column)} varies. If it says who won, add {used}; if not, add {ignored}"
            )


def _speaks_of_winning(header: str) -> bool:
    words = set(words_of(header)) & set(vocabulary.SIDES["winner"][0].split()) - {"w"}
    return bool(words) and not re.search(vocabulary.NOT_WINNERS, squash(header))


def _may_hold_winners(audit: Audit, column: int, key: str, decided: Bools) -> bool:
    """Under an unknown header, the sides' numbers or letters. Courts and rounds have those too."""
    if decided.sum() < _FEWEST_GAMES or re.search(f"{vocabulary.NOT_RESULTS}|group|pool|div|day", key):
        return False
    return set(map(fold, audit.sheet.peek(column))) - vocabulary.BLANK in ({"1", "2"}, {"a", "b"})


def heads_winners(audit: Audit, layout: Layout, column: int) -> bool:
    """Result may as well hold points, or how a game ended."""
    key = squash(audit.sheet.headers[column])
    return column in layout.pinned or bool(re.search(vocabulary.WINNERS, key)) or names_an_outcome(key, 1)


def favour_one_side(audit: Audit, by_score: Floats) -> bool:
    first, second = (bool((audit.live & (by_score == share)).any()) for share in (1, 0))
    return first != second


def by_number(audit: Audit, family: str, column: int, labels: Labels) -> Floats:
    """For each distinct value. What a number means depends on which others the column has."""
    sheet, figures = audit.sheet, numbers.read_numbers(labels.values)
    key = squash(sheet.headers[column])
    used = {figures[code] for code in np.unique(labels.codes).tolist()}
    from_zero = family == "indexed" or re.search(INDEX, key)
    meanings: dict[float | None, float] = {1: 1.0, 0: 0.0, 0.5: 0.5}
    if 2 in used or -1 in used:
        meanings = {1: 1.0, 2 if 2 in used else -1: 0.0, 0: 0.5}
    elif audit.guesses.assumed.get("ones", "second" if from_zero else "") == "second":
        meanings = {1: 0.0, 0: 1.0, 0.5: 0.5}
    elif (
        0 in used
        and 0.5 not in used
        and (key in _CHOICES or names_an_outcome(key, 0) or names_an_outcome(key, 1))
        and "ones" not in audit.guesses.assumed
    ):
        raise DataError(
            f"Column {sheet.title(column)} of {sheet.name} holds 0 and 1, which could number the winner or "
            "say that the first team won. Say which side 1 stands for: --assume ones=first or "
            "--assume ones=second"
        )
    return np.array([meanings.get(figure, math.nan) for figure in figures])


def _learnt(labels: Labels, rows: Bools, by_score: Floats) -> Floats:
    """Codes such as 1, X and 2 mean whatever the scores beside them nearly always say."""
    scored = rows & ~np.isnan(by_score)
    tally = np.zeros((len(labels.values), 3))
    np.add.at(tally, (labels.codes[scored], (2 * by_score[scored]).astype(np.intp)), 1)
    lost, level, won = tally.T
    meaning = np.where(level > 2 * (lost + won), 0.5, np.where(won == lost, np.nan, won > lost))
    coded = np.count_nonzero(tally.sum(axis=1)) <= _MOST_CODES and {0, 1} <= set(meaning.tolist())
    consistent = np.minimum(won, lost).sum() <= _FEW_SLIPS * (won + lost).sum()
    return labels.spread(meaning if coded and consistent else meaning * np.nan, float)
