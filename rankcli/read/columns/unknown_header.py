"""Where the games start in a file whose headers are unknown or absent."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, pairwise

from rankcli.read import vocabulary
from rankcli.read.columns.measures import entrant_columns, has_parted_names, measures_named
from rankcli.read.columns.member_headers import header_words, is_a_member
from rankcli.read.columns.plain_headers import plain_keys
from rankcli.read.columns.probe import Columns, Probe
from rankcli.read.columns.side_search import likely_sides, likely_two_rows
from rankcli.read.shapes.grid import grid_frame
from rankcli.read.shapes.matchups import likely_matchup, split_matchup
from rankcli.read.tables.sheet import Rows, from_rows
from rankcli.read.values.kinds import Kind, column_kind, is_a_date, kind_of
from rankcli.read.values.names import split_score
from rankcli.text import squash

Header = tuple[list[str], int]
_LONGEST_WAIT = 20


def grid_header(rows: Rows) -> Header | None:
    for index, row in enumerate(rows[:_LONGEST_WAIT]):
        if (
            sum(map(bool, row)) > 2
            and len(rows) - index <= len(row) + 20
            and grid_frame(row, rows[index + 1 :])
            # The last few rows of any sparse table may happen to look like a grid.
            and not (index > 1 and all(sum(map(bool, above)) > 2 for above in rows[index - 2 : index]))
        ):
            return row, index + 1
    return None


def header_by_values(rows: Rows) -> Header | None:
    """The top of rows that hold two sides."""
    headers, start = plain_header(rows)
    body = rows[start:]
    probe = Probe(from_rows("", headers, body, range(len(body))), Columns(("",) * len(headers)))
    return (
        (headers, start)
        if likely_sides(probe) or likely_two_rows(probe) or likely_matchup(probe) is not None
        else None
    )


def grouped(groups: list[str], headers: list[str]) -> list[str]:
    """One header from two rows, as when Home and Away each stand over Team and Score."""
    filled: Iterable[str] = accumulate([*groups, *[""] * len(headers)], lambda left, cell: cell or left)
    return [f"{group} {header}".strip() for group, header in zip(filled, headers, strict=False)]


def members_header(rows: Rows) -> Header | None:
    """A row with four headers or more for the members of sides."""
    for index, row in enumerate(rows[:_LONGEST_WAIT]):
        members = [cell for cell in row if is_a_member(header_words(cell))]
        if len(members) > 3 and not any(set(members) & set(below) for below in rows[index + 1 : index + 4]):
            sides = rows[index - 1] if index and len(set(members)) < len(members) else []
            return grouped(sides, row) if sum(map(bool, sides)) > 1 else row, index + 1
    return None


def race_header(rows: Rows) -> Header | None:
    """A row with a word for a result, and one for an entrant or a date. Or an entrant, and then dates."""
    for index, row in enumerate(rows[:_LONGEST_WAIT]):
        keys = plain_keys(row)
        entrant = entrant_columns(keys)
        contests = [key for key in keys if re.fullmatch(vocabulary.CONTEST_HEADER, key)]
        listed = any(key.endswith("list") and re.fullmatch(vocabulary.FIELD_HEADER, key) for key in keys)
        if (entrant or listed or has_parted_names(keys) or "date" in keys) and any(map(measures_named, keys)):
            return _below_the_teams(rows, index) or (row, index + 1)
        if (
            contests
            and len(measures := set(filter(measures_named, keys))) > 1
            and measures & vocabulary.PLACES
        ):
            return row, index + 1
        if entrant and contests and re.search(vocabulary.RACE_SCORE_WORDS, " ".join(keys)):
            return row, index + 1
        if (entrant[:1] == [0] or keys[:1] == ("",)) and sum(map(_says_when, row)) > max(2, len(row) / 2):
            return row, index + 1
    return None


def _says_when(cell: str) -> bool:
    return is_a_date(cell) or bool(re.fullmatch(vocabulary.YEARS, cell))


def _below_the_teams(rows: Rows, start: int) -> Header | None:
    """A meet's results may open with the teams' scores, and go on to a wider table of the runners."""

    def entrant(row: list[str]) -> str:
        keys = list(map(squash, row))
        return keys[found[0]] if (found := entrant_columns(keys)) and any(map(measures_named, keys)) else ""

    if not entrant(rows[start]).startswith(("team", "school", "club")):
        return None
    for index, (above, row) in enumerate(pairwise(rows[start:]), start + 1):
        wider = not any(above) and sum(map(bool, row)) > sum(map(bool, rows[start]))
        if wider and entrant(row) not in ("", entrant(rows[start])):
            return row, index + 1
    return None


def no_header(rows: Rows) -> Header | None:
    """Blank headers, if all the rows are alike."""
    headers, start = plain_header(rows)
    return (headers, start) if len(headers) > 2 and not any(headers) else None


def plain_header(rows: Rows) -> Header:
    """The row above the first one that reads like the rest, or blank headers if that is only a title."""
    fills = Counter(sum(map(bool, row)) for row in rows if any(row))
    usual = max(fills, key=lambda fill: fills[fill] * min(fill, 3), default=0)
    full = [at for at, row in enumerate(rows) if sum(map(bool, row)) >= max(min(usual, 2), 0.4 * usual, 1)]
    if not full:
        return [], 0
    width = max(len(rows[at]) for at in full)
    table = [row + [""] * (width - len(row)) for row in rows]
    votes = {at: _likeness(table[at], table[at + 1 :]) for at in full[:_LONGEST_WAIT]}
    start = next((at for at, vote in votes.items() if vote > 0), None)
    above = [at for at in votes if (start is None or at < start) and sum(map(bool, rows[at])) >= 0.6 * usual]
    if above or start is None:
        # Of rows that show nothing either way, only the first can be a header: the rest are games.
        unlike = [at for at in above if votes[at] < 0 and start is not None]
        header = unlike[-1] if unlike else (above or full)[0]
        return table[header], header + 1
    # Dividers, and games with little filled in, may come before the first full row.
    return [""] * width, 0


def is_data(row: list[str], below: Rows) -> bool:
    return _likeness(row, below) > 0


def _likeness(row: list[str], below: Rows) -> int:
    """A header has words above the numbers. A game has what its columns have, or names seen again."""
    below = [other for other in below if other != row]
    # pandas numbers the columns that have no names, and leaves a blank over its own numbers of rows.
    indexed = not row[0] and [other[0] for other in below[:2]] == ["0", "1"] and "".join(row).isdecimal()
    if indexed or row == [str(at) for at in range(len(row))]:
        return -1
    seen, vote = {cell for other in below for cell in other}, 0
    # Rounds may be headed 1, 2 and 3, between headers that are words.
    worded = row[-1][:1].isalpha() and column_kind([other[-1] for other in below]) is Kind.NUMBER
    numbered = worded and ",1,2,3," in ",".join(row) and kind_of(row[-1]) is Kind.TEXT and row[-1] not in seen
    for at, cell in enumerate(row):
        if numbered and cell.isdecimal():
            continue
        own, kind = kind_of(cell), column_kind([other[at] for other in below])
        own = Kind.TEXT if kind is Kind.NUMBER and cell[:3].isalpha() and own is not Kind.BLANK else own
        if own is Kind.TEXT and kind is Kind.TEXT:
            # A winner is named twice in a row, in this one as in the others.
            twice = row.count(cell) > 1 and any(other[at] and other.count(other[at]) > 1 for other in below)
            vote += twice or (cell in seen and any(other[at] in row for other in below))
        elif own is Kind.TEXT:
            vote -= kind is not Kind.BLANK and cell not in seen
        elif own is not Kind.BLANK:
            vote += kind is not Kind.TEXT
    # With nothing else to go by, a line such as Ash 2-1 Birch is a game if those below it are.
    for split in (split_matchup, split_score) if vote == 0 and below else ():
        cells = [other[0] for other in below if other[0]]
        vote += bool(split(row[0])) and 2 * sum(map(bool, map(split, cells))) > len(cells)
    return vote
