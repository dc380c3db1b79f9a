"""Chess games in Portable Game Notation. Only the tags are read, and the moves are passed over."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator

from rankcli.read.tables.records import from_records
from rankcli.read.tables.sheet import Sheet

OPENING = re.compile(rb'(\xef\xbb\xbf)?(\s*[%;][^\n]*\n)*+\s*\[[A-Za-z]\w*\s+"')
_RESULTS = frozenset({"White", "Black", "Result", "Date", "UTCDate", "UTCTime", "Round", "Termination"})
# These are there for --where and --with. Ratings, titles and links would only cost memory.
_FACTS = frozenset({"Event", "TimeControl", "Variant", "ECO", "Opening", "WhiteTeam", "BlackTeam"})


def read_pgn(name: str, data: bytes) -> Sheet:
    return from_records(name, enumerate(_games(data), 1), "game")


def _games(data: bytes) -> Iterator[dict[str, str]]:
    from chess.pgn import read_headers

    text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig")
    while (tags := read_headers(text)) is not None:
        game = {tag: value for tag, value in tags.items() if tag in _RESULTS or tag in _FACTS}
        day, time = game.pop("UTCDate", ""), game.pop("UTCTime", "")
        stamp = f"{_day(day)} {time}Z" if _day(day) and time[:1].isdigit() else _day(game.get("Date", day))
        yield game | {"Date": stamp}


def _day(tag: str) -> str:
    """An unknown month or day is the first, which keeps the game in its year."""
    found = re.fullmatch(r"(\d{4})[./-]([\d?]{1,2})[./-]([\d?]{1,2})", tag)
    if not found:
        return "" if "?" in tag else tag
    return "-".join(part.zfill(2) if part.isdecimal() and int(part) else "01" for part in found.groups())
