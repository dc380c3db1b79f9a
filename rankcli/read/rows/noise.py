"""Telling the rows that are not games from the games that are broken."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from enum import IntEnum, auto
from operator import not_

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, np, regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.shapes.dividers import heading
from rankcli.read.tables import limits
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.kinds import Kind, kind_of
from rankcli.text import listing, quoted, squash

_RULE = regex(r"[-=_*:~ ]{3,}")
_BYE = regex(vocabulary.BYE, re.IGNORECASE)
_LONGEST_SHORT_NAME = 6
_NOBODY = frozenset({"None", "null", "NULL", "nan", "NaN", "N/A"})
_FEWEST_BYES = 5
_BYES = regex(r"\bbyes?\b", re.IGNORECASE)
_DRAWN = regex(r"draw|tie", re.IGNORECASE)
_UNDECIDED = regex(vocabulary.UNDECIDED_TEAM, re.IGNORECASE)
TOTAL = regex(
    r"((grand )?(totals?|sum|averages?|avg|mean)|summe|gesamt|totale|totaal|totalt|"
    r"итого|合計|合计|합계|(durch)?schnitt|promedio|moyenne|out of|(prize )?pot|prize pool|"
    r"(max(imum)?|winning|highest) (possible|score|points)):?",
    re.IGNORECASE,
)
_NOT_A_COMMENT = regex(r"#(\d+(\s|$)|N/A|[A-Z/0]+[!?])")


class _Kind(IntEnum):
    EMPTY = auto()
    DIVIDER = auto()
    BYE = auto()
    TOTALS = auto()
    LONE_NAME = auto()
    MISSING_TEAM = auto()
    UNSPLIT = auto()


def clear_noise(audit: Audit, layout: Layout) -> None:
    sheet = audit.sheet
    first, second = (sheet.column(column) for column in layout.teams)

    _skip_headers(audit, layout)
    _skip_comments(audit, layout)
    if (ruled := first.where(_RULE.fullmatch)).any():
        audit.skip(ruled & second.where(_RULE.fullmatch), "divider")
    if layout.family == "winner" and (drawn := first.where(_DRAWN.fullmatch)).any():
        audit.skip(drawn & second.where(_DRAWN.fullmatch), "a draw that names no teams", note=True)
    _skip_banners(audit, layout)
    _check_ending(audit, layout)
    audit.skip(bye_cells(first) | bye_cells(second), "bye")
    if (half_empty := (first.where(not_) | second.where(not_)) & audit.live).any():
        _sort_out(audit, layout, half_empty)
    check_overflow(audit, layout.used - {*layout.remarks, *(layout.odds or ())})
    _check_above(audit, layout)
    for column, side in zip(layout.teams, (first, second), strict=True):
        if max(map(len, side.values), default=0) > limits.NAME:
            too_long = side.where(lambda name: len(name) > limits.NAME)
            audit.reject_cells(
                too_long, column, f"is longer than the limit of {limits.NAME} characters for a name."
            )


def skip_wins_over_nobody(audit: Audit, layout: Layout, share: Floats) -> None:
    """A program writes a bye's opponent as None. A team of that name would not always be second and lose."""
    first, second = (audit.sheet.column(column) for column in layout.teams)
    if _NOBODY.isdisjoint(second.values) or not _NOBODY.isdisjoint(first.values):
        return
    rows = audit.live & second.where(_NOBODY.__contains__)
    if rows.sum() >= _FEWEST_BYES and (share[rows] == 1).all():
        audit.skip(rows, "a win over nobody, taken as a bye", note=True)


def bye_cells(side: Labels) -> Bools:
    """Among whole names WO is a walkover, and among initials a player."""
    spelt_out = "WO" in side.values and np.median(list(map(len, side.values))) > _LONGEST_SHORT_NAME
    return side.where(_BYE.fullmatch) | (side.where("WO".__eq__) if spelt_out else False)


def _skip_headers(audit: Audit, layout: Layout) -> None:
    sheet, repeats = audit.sheet, audit.live
    for column in dict.fromkeys(
        [*layout.teams, *layout.stats.get("points", ()), layout.singles.get("winner")]
    ):
        if column is not None and repeats.any():
            header, labels = squash(sheet.headers[sheet.own_column(column)]), sheet.column(column)
            # Another season's table may call its scores PtsW and PtsL, where this one has Pts and Pts.1.
            scored = column in layout.stats.get("points", ())
            alike = {
                cell
                for cell in labels.values
                if squash(cell) == header
                or (scored and cell[:1].isalpha() and squash(cell)[:3] == header[:3])
            }
            repeats = repeats & labels.where(alike.__contains__)
    audit.skip(repeats, "repeated header")


def _skip_comments(audit: Audit, layout: Layout) -> None:
    opening = audit.sheet.column(0)
    marked = [cell for cell in opening.values if cell.startswith("#") and not _NOT_A_COMMENT.match(cell)]
    if not marked:
        return
    first, second = (audit.sheet.column(column) for column in layout.teams)
    if 0 in layout.teams:
        # A name may start with a hash; a comment has a space after it, or hides a name that others use.
        names = {*first.values, *second.values}
        marked = [cell for cell in marked if cell[1:2] in ("", " ", "#") or cell[1:] in names]
    comments = opening.where(set(marked).__contains__)
    audit.skip(
        comments & first.where(bool) & second.where(names_in(audit, layout.teams, ~comments).__contains__),
        "commented out",
        note=True,
    )
    audit.skip(comments, "comment")


def _skip_banners(audit: Audit, layout: Layout) -> None:
    """A heading that spanned the table comes out of a web page in every column."""
    sheet = audit.sheet
    first, second = (sheet.column(column) for column in layout.teams)
    if not (shared := set(first.values) & set(second.values)) or len(sheet.headers) < 3:
        return
    other = sheet.column(next(at for at in [*layout.score_columns, 0, 1, 2] if at not in layout.teams))
    if not (spanning := shared.intersection(other.values) - {""}):
        return
    rows = np.flatnonzero(
        audit.live & other.where(spanning.__contains__) & first.where(spanning.__contains__)
    )
    banners = np.zeros(sheet.length, bool)
    cells = np.split(Labels.join([column.take(rows) for column in (first, second, other)]).codes, 3)
    banners[rows] = (cells[0] == cells[1]) & (cells[0] == cells[2])
    if banners.any():
        audit.skip(banners & ~first.where(names_in(audit, layout.teams, ~banners).__contains__), "divider")


def _check_ending(audit: Audit, layout: Layout) -> None:
    """A download that was cut off stops in the middle of a row."""
    sheet = audit.sheet
    if not sheet.unended or not audit.live[-1] or sheet.unended > len(sheet.headers):
        return
    last, column = np.arange(sheet.length) == sheet.length - 1, sheet.unended - 1
    cell, date = sheet.column(column)[-1], layout.singles.get("date", len(sheet.headers))
    if column in layout.teams and cell and cell not in (known := names_in(audit, layout.teams, ~last)):
        cut = opens_a_name(sheet, cell, known) or (sheet.short and date < column < max(layout.teams))
    else:
        cut = sheet.short and date <= column < max(layout.teams) and sheet.column(date)[-1][:1].isdigit()
    if cut:
        reject_as_cut_off(audit, cell)
    elif sheet.short and column in layout.score_columns and cell:
        audit.notes.append(
            f"{sheet.place(sheet.length - 1)} is shorter than the other rows and has no line break. If the "
            f"file was cut off, {quoted(cell)} may be part of a score."
        )


def opens_a_name(sheet: Sheet, cell: str, others: Iterable[str]) -> bool:
    rests = (name.removeprefix(cell) for name in others if name.startswith(cell))
    return any(sheet.short or rest[0].isalpha() for rest in rests)


def reject_as_cut_off(audit: Audit, cell: str) -> None:
    audit.reject(
        np.arange(audit.sheet.length) == audit.sheet.length - 1,
        lambda row: (
            f"{audit.sheet.place(row)} stops at {quoted(cell)}, so the file seems to be cut off. Download it "
            "again; or if the row is whole, end it with a line break."
        ),
    )
    audit.live[-1] = False


def names_in(audit: Audit, columns: Sequence[int], rows: Bools) -> set[str]:
    """The names in the given rows that are still live."""
    return {
        name
        for column in columns
        for name in audit.sheet.column(column).take(rows & audit.live).in_use().values
    }


def _sort_out(audit: Audit, layout: Layout, half_empty: Bools) -> None:
    """Rows that lack a team: empty, a divider, or a game with something missing."""
    sheet = audit.sheet
    rows = np.flatnonzero(half_empty)
    columns = [sheet.column(column).take(rows) for column in range(len(sheet.headers))]
    filled = np.any([column.where(bool) for column in columns], axis=0)
    kinds = np.zeros(sheet.length, np.int8)
    kinds[rows[~filled]] = _Kind.EMPTY
    known = (
        {squash(name) for name in names_in(audit, layout.teams, ~half_empty)} - {""}
        if filled.any()
        else set()
    )
    for at in np.flatnonzero(filled).tolist():
        kinds[rows[at]] = _kind([column[at] for column in columns], layout, known)
    elsewhere = _in_other_columns(audit, half_empty, kinds == _Kind.DIVIDER)
    audit.reject(
        elsewhere,
        lambda row: (
            f"{sheet.place(row)} has nothing in columns {listing(map(sheet.title, layout.teams))}, but names "
            "and figures in columns that the games leave empty. Give every game the same columns."
        ),
    )
    audit.skip(kinds == _Kind.EMPTY, "empty", routine=True)
    audit.skip(kinds == _Kind.DIVIDER, "divider")
    audit.skip(kinds == _Kind.BYE, "bye")
    audit.skip(kinds == _Kind.TOTALS, "totals", note=True)
    audit.skip(kinds == _Kind.LONE_NAME, "one name and nothing else", note=True)
    alone = np.zeros(sheet.length, bool)
    if sheet.pairing:
        alone = (kinds == _Kind.MISSING_TEAM) & (np.bincount(sheet.pairing.ids)[sheet.pairing.ids] == 1)
    if audit.guesses.assumed.get("solos") == "skipped":
        audit.skip(alone, "a game with a row for one side only")

    def missing(row: int) -> str:
        column = next(column for column in layout.teams if not sheet.column(column)[row])
        if sheet.own_column(column) != column:
            return (
                f"{sheet.place(row)} has no one other row with the same game id, or the same teams and date. "
                "Each game needs a row for each team."
                + " To leave out the games that lack one, add --assume solos=skipped"
                * bool(alone[row])
            )
        return (
            f"{sheet.place(row)} looks like a game, but has no team in column {sheet.title(column)}. "
            "Fill it in, or remove the row."
        )

    audit.reject(kinds == _Kind.MISSING_TEAM, missing)
    audit.reject(
        kinds == _Kind.UNSPLIT,
        lambda row: (
            f"{sheet.place(row)} looks like a game, but is not split into columns as the other rows are. "
            "Check its delimiters."
        ),
    )
    audit.live &= ~half_empty


def _in_other_columns(audit: Audit, half_empty: Bools, dividers: Bools) -> Bools:
    """The rows that may be games of another layout, as when two tables were joined by their headers."""
    sheet, games = audit.sheet, audit.live & ~half_empty
    names, figures = np.zeros((2, sheet.length), int)
    for cells in map(sheet.column, range(len(sheet.headers)) if dividers.any() and games.any() else ()):
        if not cells.where(bool)[games].any():
            kinds = cells.map(lambda cell: kind_of(cell).value, int)
            names += kinds == Kind.TEXT.value
            figures += (kinds == Kind.NUMBER.value) + 2 * (kinds == Kind.SCORE.value)
    return dividers & (names > 1) & (figures > 1)


def _kind(row: list[str], layout: Layout, known: set[str]) -> _Kind:
    filled = [cell for cell in row if cell]
    names = [row[column] for column in layout.teams if row[column]]
    results = [*layout.score_columns, *(layout.win_counts or ())]
    scored = any(kind_of(row[column]) in (Kind.NUMBER, Kind.SCORE) for column in results)
    if TOTAL.fullmatch(filled[0]):
        return _Kind.TOTALS
    if not scored and any(_BYE.fullmatch(cell) or _BYES.search(cell) for cell in filled):
        return _Kind.BYE
    if not scored and all(heading(name) and squash(name) not in known for name in names or filled):
        return _Kind.DIVIDER
    dated = "date" in layout.singles and kind_of(row[layout.singles["date"]]) is Kind.DATE
    parts = dated and any(whole.startswith(squash(name) or "?") for name in names for whole in known)
    if scored or parts or any(squash(name) in known for name in names):
        return _Kind.MISSING_TEAM
    if _mentions(" ".join(filled), known) >= 2 and re.search(r"[\d,;|\t]", "".join(filled)):
        return _Kind.UNSPLIT
    winners_only = not results
    if names and (winners_only or dated):
        return (
            _Kind.MISSING_TEAM
            if "winner" in layout.singles and row[layout.singles["winner"]]
            else _Kind.LONE_NAME
        )
    return _Kind.DIVIDER


def _mentions(text: str, known: set[str]) -> int:
    words = [squash(word) for word in re.findall(r"\w+", text[:1000])]
    phrases = {
        "".join(words[start : start + length]) for start in range(len(words)) for length in range(1, 6)
    }
    return len(phrases & known)


def check_overflow(audit: Audit, read: Collection[int]) -> None:
    """Cells past the header are harmless only if nothing that is read can have been pushed along."""
    sheet = audit.sheet
    if not sheet.overflow:
        return
    rows = np.zeros(sheet.length, bool)
    rows[list(sheet.overflow)] = True
    last = len(sheet.headers) - 1
    if last in read:
        advice = (
            "Put quotes around a value that holds the delimiter, or give" if sheet.unit == "line" else "Give"
        )
        audit.reject(
            rows,
            lambda row: (
                f"{sheet.place(row)} has more cells than the header's {last + 1}. {advice} the extra column "
                "a header."
            ),
        )
    # A row that seemed empty may have all its cells out there.
    unread = audit.live & (last not in read)
    for reason in audit.skipped.keys() & {"empty", "no entrant"}:
        unread[audit.skipped[reason]] = True
    if (rows := rows & unread).any():
        audit.notes.append(
            f"{sheet.name} has cells past its last header, which were not read: "
            f"{audit.lines(np.flatnonzero(rows))}."
        )


def _check_above(audit: Audit, layout: Layout) -> None:
    """Sorting a sheet can leave games above its header."""
    sheet = audit.sheet
    names = [sheet.column(column).values for column in layout.teams]
    candidates = sheet.above if any(sheet.headers) and len(sheet.above) > 1 else []
    for number, row in enumerate(candidates[:-1], 1):
        if max(layout.teams) < len(row) and all(
            row[c] and row[c] != sheet.headers[c] and (row[c] in names[0] or row[c] in names[1])
            for c in layout.teams
        ):
            raise DataError(
                f"{sheet.name} {sheet.unit} {number} looks like a game ({quoted(row[layout.teams[0]])} v "
                f"{quoted(row[layout.teams[1]])}) but is above the header. Move the header to the top."
            )


def skip_undecided(audit: Audit, layout: Layout, unplayed: Bools) -> None:
    """Fixtures such as a final between TBD and TBD."""
    if not unplayed.any():
        return
    undecided = [audit.sheet.column(column).where(_UNDECIDED.fullmatch) for column in layout.teams]
    audit.skip((undecided[0] | undecided[1]) & unplayed, "teams not yet known")
