"""Times of day, alone or after a date."""

from __future__ import annotations

import math
import re
from datetime import datetime

from rankcli.lazy import regex
from rankcli.text import fold

DAY = 86_400
_CLOCK = regex(
    r"(?P<hour>\d\d?)(?:[:h](?P<minute>[0-5]\d|\d(?=:))(?::(?P<second>[0-5]?\d(?:[.,]\d+)?))?)?"
    r" ?(?:(?P<half>[ap])\.?(?:m\.?)?)?"
    r" ?(?P<zone>z|utc|gmt|[a-z]{1,4})? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?(?: \(.*\))?"
)
_AFTER_DATE = regex(r"(?:t|,? (?:at |- |@ )?|_)(\d{1,2}(?:[:h]\d[\d:].*| ?[ap]m.*))$")
_ISO = regex(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")


def read_clock(cell: str) -> tuple[float, float] | None:
    """The time as written and its offset from UTC, both in days. The offset is NaN where none is given."""
    if not (found := _CLOCK.fullmatch(fold(cell))) or not (found["minute"] or found["half"]):
        return None
    hour = int(found["hour"]) % 12 + 12 * (found["half"] == "p") if found["half"] else int(found["hour"])
    seconds = 3600 * hour + 60 * int(found["minute"] or 0) + float((found["second"] or "0").replace(",", "."))
    offset = 0.0 if found["zone"] in ("z", "utc", "gmt") else math.nan
    if found["sign"]:
        offset = int(found["sign"] + "1") * (int(found["hours"]) / 24 + int(found["minutes"] or 0) / 1440)
    return (seconds / DAY, offset) if hour < 24 else None


def split_stamp(cell: str) -> tuple[str, float, float]:
    """A cell's date as text, its time of day and its offset from UTC. NaN stands for what is not given."""
    if _ISO.match(cell):  # there may be millions of these
        try:
            stamp = datetime.fromisoformat(cell)
        except ValueError:
            pass
        else:
            seconds = 3600 * stamp.hour + 60 * stamp.minute + stamp.second + stamp.microsecond / 1e6
            offset = stamp.utcoffset()
            return cell[:10], seconds / DAY, math.nan if offset is None else offset.total_seconds() / DAY
    if found := re.fullmatch(r"(\d{5}|\d{9,13})([.,]\d+)?", cell):
        number = float(cell.replace(",", "."))
        if len(found[1]) == 5:  # a spreadsheet's serial number
            return found[1], number % 1 if found[2] else math.nan, math.nan
        days, seconds = divmod(number / (1 if number < 1e10 else 1000), DAY)
        return str(int(days) * DAY), seconds / DAY, 0.0
    text = fold(cell[:200])
    if (found := _AFTER_DATE.search(text)) and found.start():
        return text[: found.start()], *(read_clock(found[1]) or (math.nan, math.nan))
    return cell, math.nan, math.nan


def with_a_colon(cell: str) -> str:
    """In a column of times, 13.30 is one."""
    return re.sub(r"^(\d\d?)\.(\d\d)(?![\d.])", r"\1:\2", cell)


def on_a_twelve_hour_dial(cell: str) -> bool:
    """7:30 may be morning or evening. 07:30, 19:30 and 7:30 pm may not."""
    found = _CLOCK.fullmatch(fold(cell))
    return bool(found and not found["half"] and found["hour"][0] != "0" and int(found["hour"]) <= 12)
