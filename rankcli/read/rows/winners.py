"""A column that says who won, by name or by side."""

from __future__ import annotations

import math
import re

from rankcli.errors import DataError
from rankcli.lazy import Floats, np
from rankcli.model import Labels
from rankcli.read import vocabulary
from rankcli.read.audit import Audit
from rankcli.read.columns.headers import MARKERS
from rankcli.read.columns.layout import Layout
from rankcli.read.values import cells
from rankcli.read.values.names import same_numbering
from rankcli.text import fold, quoted, squash

_DRAW = re.compile(vocabulary.DRAW)
# Under these headers, 0 and 1 are as likely to number the sides as to be a flag.
_NUMBERS_A_SIDE = frozenset({"winner", "choice", "preferred", "vote"})


def read_winners(audit: Audit, layout: Layout, strict: bool) -> Floats:
    """The first team's share of the win. A value that cannot be read is an error if `strict`, else NaN."""
    sheet, column = audit.sheet, layout.singles["winner"]
    labels, teams = sheet.column(column), [sheet.column(team) for team in layout.teams]
    if layout.family == "winner":
        # The teams' own headers say who won, so this column can only add that it was a draw.
        return np.where(
            labels.where(lambda cell: _DRAW.fullmatch(fold(cell))), 0.5, 1.0 if strict else np.nan
        )
    winner, first, second = same_numbering([labels, *teams])
    by_name = np.where(winner == first, 1.0, np.where(winner == second, 0.0, np.nan))
    words = _side_words(audit, layout) | _side_numbers(
        audit, column, labels.take(audit.live & np.isnan(by_name)), strict
    )
    by_word = labels.map(lambda cell: _share(cell, words), float)
    given = audit.live & ~labels.where(lambda cell: fold(cell) in vocabulary.BLANK or cells.is_status(cell))
    # Teams called A and B make a word look like a name: whichever reading explains more rows is the file's.
    names_or_draws = np.where(np.isnan(by_name) & (by_word == 0.5), 0.5, by_name)
    words_or_names = np.where(np.isnan(by_word), by_name, by_word)
    by_names = (given & np.isnan(names_or_draws)).sum() <= (given & np.isnan(by_word)).sum()
    share = names_or_draws if by_names else words_or_names
    if strict:
        audit.reject(
            given & np.isnan(share),
            lambda row: (
                f"{sheet.cell(row, column)} is not {quoted(teams[0][row])}, {quoted(teams[1][row])} or a "
                "draw. "
                "Correct it, or leave it blank for a fixture."
            ),
        )
    return share


def _share(cell: str, words: dict[str, float]) -> float:
    text = fold(cell)
    if re.fullmatch(r"-?\d+([.,]\d+)?", text):
        return words.get(f"{float(text.replace(',', '.')):g}", math.nan)
    key = re.sub("(wins?|won|better|isbetter)$", "", squash(text)) or squash(text)
    return words.get(key, 0.5 if _DRAW.fullmatch(text) else math.nan)


def _side_words(audit: Audit, layout: Layout) -> dict[str, float]:
    words = {**vocabulary.WON_OR_LOST, "true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
    for share, team, markers in zip(
        (1.0, 0.0), layout.teams, MARKERS.get(layout.family, ([], [])), strict=True
    ):
        spelt = [prefix + marker for prefix in ("", "team", "model", "player") for marker in markers]
        words |= dict.fromkeys([*spelt, squash(audit.sheet.headers[team])], share)
    return words


def _side_numbers(audit: Audit, column: int, labels: Labels, strict: bool) -> dict[str, float]:
    """What a number means depends on which others the column has."""
    sheet, figures = audit.sheet, set(cells.numbers(labels.in_use().values))
    if 2 in figures or -1 in figures:
        return {"1": 1.0, "2" if 2 in figures else "-1": 0.0, "0": 0.5}
    if strict and 0 in figures and 0.5 not in figures and squash(sheet.headers[column]) in _NUMBERS_A_SIDE:
        raise DataError(
            f"Column {sheet.title(column)} of {sheet.name} holds 0 and 1, which could number the winner or "
            "say that the first team won. Write the winner's name or 1 and 2 there, or rename the column "
            "'result' if 1 means that the first team won."
        )
    return {"1": 1.0, "0": 0.0, "0.5": 0.5}
