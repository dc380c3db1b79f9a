"""Chess games in Portable Game Notation. Only the tags are read, and the moves are passed over."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rankcli.lazy import regex
from rankcli.read.tables.sheet import Sheet
from rankcli.text import count

OPENING = regex(rb'(\xef\xbb\xbf)?(\s*[%;][^\n]*\n)*+\s*\[[A-Za-z]\w*\s+"')
_RESULTS = frozenset({"White", "Black", "Result", "Date", "UTCDate", "UTCTime", "Round", "Termination"})
# These are there for --where and --with. Ratings, titles and links would only cost memory.
_FACTS = frozenset({"Event", "TimeControl", "Variant", "ECO", "Opening", "WhiteTeam", "BlackTeam"})
_PART_UNKNOWN = regex(r"\d{4}(?=.*(\?|[./-]0+\b))[./-][\d?]{1,2}[./-][\d?]{1,2}")


def read_pgn(name: str, data: bytes) -> Sheet:
    from rankcli.read.tables.records import from_records

    vague: list[int] = []
    sheet = from_records(name, _games(data, vague), "game")
    if not vague:
        return sheet
    note = (
        f"{count(len(vague), 'game')} in {name} had no month or no day and took the first, "
        f"starting with game {vague[0]}."
    )
    return replace(sheet, notes=[note])


def _games(data: bytes, vague: list[int]) -> Iterator[tuple[int, dict[str, str]]]:
    """Numbered from 1. Those whose date had to be completed are added to `vague`."""
    from chess.pgn import read_headers

    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")
    for number, tags in enumerate(iter(partial(read_headers, text), None), 1):
        game = {tag: value for tag, value in tags.items() if tag in _RESULTS or tag in _FACTS}
        day, time = game.pop("UTCDate", ""), game.pop("UTCTime", "")
        timed = _day(day) and time[:1].isdigit()
        written = day if timed else game.get("Date", day)
        if _PART_UNKNOWN.fullmatch(written):
            vague.append(number)
        yield number, game | {"Date": f"{_day(written)} {time}Z" if timed else _day(written)}


def _day(tag: str) -> str:
    """An unknown month or day is the first, which keeps the game in its year."""
    found = re.fullmatch(r"(\d{4})[./-]([\d?]{1,2})[./-]([\d?]{1,2})", tag)
    if not found:
        return "" if "?" in tag else tag
    return "-".join(part.zfill(2) if part.isdecimal() and int(part) else "01" for part in found.groups())
