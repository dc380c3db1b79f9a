"""Files of users' ratings as one `Reviews`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from rankcli.errors import DataError, UsageError
from rankcli.lazy import Floats, Ints, np
from rankcli.model.labels import Labels
from rankcli.model.reviews import Reviews
from rankcli.read import vocabulary
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.flags import positions
from rankcli.read.columns.header_row import apply_choices, list_headers, parse_choices
from rankcli.read.columns.unknown_header import plain_header
from rankcli.read.hints import Choices
from rankcli.read.shapes.reviews import review_columns
from rankcli.read.tables.containers import open_sheets
from rankcli.read.tables.sheet import HeaderFinder, Rows, Sheet
from rankcli.read.teams import TeamsFile, read_teams
from rankcli.read.values.names import tidy_name
from rankcli.text import count, fold, listing, squash

_ROLES = tuple(vocabulary.REVIEW_FILE)


@dataclass(frozen=True, eq=False)
class _File:
    """Its sound rows. `time` is 0 unless the file has timestamps in figures."""

    user: Labels
    item: Labels
    rating: Floats
    time: Floats
    notes: Sequence[str]


def read_reviews(
    sources: Sequence[Any],
    *,
    column: Sequence[str],
    delimiter: str | None,
    encoding: str | None,
    sheet: Sequence[str],
    teams: Any,
) -> Reviews:
    if not sources:
        raise UsageError("Give at least one file of ratings.")
    choices, known = parse_choices(column), TeamsFile() if teams is None else read_teams(teams)
    finders: list[HeaderFinder] = [partial(_find_header, choices=choices), plain_header]
    files = [
        _read(each, choices)
        for source in sources
        for each in open_sheets(source, finders, delimiter, encoding, sheet)
    ]
    users = _by_name(Labels.join([file.user for file in files]).in_use(), {})
    cells = Labels.join([file.item for file in files]).in_use()
    names = _item_names(cells.values, known)
    items, notes = _by_name(cells, names), [note for file in files for note in file.notes]
    rating, time = (np.concatenate([getattr(file, name) for file in files]) for name in ("rating", "time"))
    if len(latest := _latest(users.codes * len(items.values) + items.codes, time)) < len(rating):
        notes.append(f"Left out {count(len(rating) - len(latest), 'rating')} of items that were rated again.")
    if known.name and (unlisted := [cell for cell in cells.values if cell not in names and cell.isdecimal()]):
        notes.append(f"{known.name} does not list {count(len(unlisted), 'item')}: {listing(unlisted)}.")
    listed = {names.get(cell, cell): known.aliases.get(fold(cell), cell) for cell in cells.values}
    facts = {
        title: [values.get(listed.get(item, item), "") for item in items.values]
        for title, values in known.facts.items()
    }
    return Reviews(
        users.values, items.values, users.codes[latest], items.codes[latest], rating[latest], facts, notes
    )


def _find_header(rows: Rows, choices: Choices) -> tuple[list[str], int] | None:
    for index, row in enumerate(rows):
        named = {role for role, wanted in choices if not wanted.isdecimal() and positions(row, wanted)}
        if named | review_columns(list(map(squash, row))).keys() >= set(_ROLES):
            return row, index + 1
    return None


def _read(sheet: Sheet, choices: Choices) -> _File:
    columns = apply_choices(sheet, choices)
    roles = review_columns(columns.keys) | {role: at for role in _ROLES for at in columns.given(role)}
    if missing := [role for role in _ROLES if role not in roles]:
        raise DataError(
            f"critics needs a user, an item and a rating on each row, and cannot tell which column of "
            f"{sheet.name} is the {listing(missing)}. {list_headers(sheet)} Name them with "
            f"{' '.join(f'--column {role}=HEADER' for role in missing)}. For games, see rank methods."
        )
    audit, (user, item, rating) = Audit(sheet), (sheet.column(roles[role]) for role in _ROLES)
    audit.skip(~(user.where(bool) | item.where(bool) | rating.where(bool)), "empty")
    audit.skip(rating.where(lambda cell: cell == sheet.headers[roles["rating"]] != ""), "repeated header")
    figures = audit.numbers(roles["rating"])
    audit.skip(np.isnan(figures), "no rating", note=True)
    for role, cells in (("user", user), ("item", item)):
        audit.reject_cells(
            ~cells.where(bool), roles[role], f"names no {role}. Fill it in, or remove the row."
        )
    audit.reject(
        np.isin(np.arange(sheet.length), sheet.overflow),
        lambda row: (
            f"{sheet.place(row)} has more cells than the header. Put quotes around a name with a comma."
        ),
    )
    audit.refuse_problems()
    if not len(rows := np.flatnonzero(audit.live)):
        raise DataError(f"{sheet.name} has a header but no ratings.")
    return _File(
        user.take(rows),
        item.take(rows),
        figures[rows],
        _times(sheet, columns.keys, rows, user, item),
        audit.notes,
    )


def _times(sheet: Sheet, keys: Sequence[str], rows: Ints, user: Labels, item: Labels) -> Floats:
    """Read only if a user rated an item twice, since there may be millions of them."""
    pairs = user.codes[rows].astype(np.int64) * len(item.values) + item.codes[rows]
    if "timestamp" not in keys or len(np.unique(pairs)) == len(rows):
        return np.zeros(len(rows))
    return np.nan_to_num(Audit(sheet).numbers(keys.index("timestamp"))[rows])


def _item_names(cells: Sequence[str], known: TeamsFile) -> dict[str, str]:
    """Two films may have one title, so ids that share a name stay apart."""
    names = {cell: known.aliases[fold(cell)] for cell in cells if fold(cell) in known.aliases}
    if known.name and not names:
        raise DataError(
            f"{known.name} names none of the items, such as {listing(cells[:3])}. Is it the right file?"
        )
    ids = Counter(name for cell, name in names.items() if cell.isdecimal())
    return {
        cell: f"{name} [{cell}]" if cell.isdecimal() and ids[name] > 1 else name
        for cell, name in names.items()
    }


def _by_name(cells: Labels, names: dict[str, str]) -> Labels:
    """Case and spacing do not count, and the first spelling stands."""
    first: dict[str, str] = {}
    tidy = [tidy_name(names.get(cell, cell)) for cell in cells.values]
    return Labels.join([Labels(cells.codes, [first.setdefault(fold(name), name) for name in tidy])])


def _latest(pairs: Ints, time: Floats) -> Ints:
    order = np.lexsort((time, pairs))
    return order[np.diff(pairs[order], append=-1) != 0]
