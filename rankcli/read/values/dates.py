"""Dates, read one way for a whole file."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from rankcli.lazy import regex
from rankcli.model.games import EPOCH
from rankcli.read import vocabulary
from rankcli.text import fold, squash

# Dates without a year are placed in a leap year, so that 29 February can be read.
NO_YEAR = 4
_MONTH_NAMES = (
    "january januar janvier enero janeiro gennaio januari|february februar fevrier febrero fevereiro "
    "febbraio "
    "februari|march marz mars marzo marco maart|april avril abril aprile|may mai mayo maio maggio mei maj|"
    "june juni juin junio junho giugno|july juli juillet julio julho luglio|august aout agosto augustus "
    "augusti|september septembre septiembre setembro settembre|october oktober octobre octubre "
    "outubro ottobre|"
    "november novembre noviembre novembro|december dezember decembre diciembre dezembro dicembre"
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES.split("|"), 1)
    for name in names.split()
    for length in (3, 4, len(name))
}
_WEEKDAY = regex(r"^((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?|[a-z]{2}\.?,?) ")
_TIME = regex(r"(t|,? (at )?)\d{1,2}(:\d\d.*| ?[ap]m.*)$| ?\(.*\)$|\*+$")
_NUMBERS = regex(r"(\d{1,4}) ?([-/. ]) ?(\d{1,2})(?: ?\2 ?(\d{1,4}))?\.?")
_ISO = regex(r"\d{4}-\d\d-\d\d", re.ASCII)
_SPREADSHEET_EPOCH = (date(1899, 12, 30) - EPOCH).days


@dataclass(frozen=True)
class Calendar:
    """Each distinct cell as days since 1970: NaN for a blank, and None for one that cannot be read.

    `other` is the month-first reading, when the file allows both. `day_first` is set when it allows one, or
    `by_custom` when only the dots say so.
    """

    days: Sequence[float | None]
    other: Sequence[float | None] | None = None
    day_first: bool | None = None
    by_custom: bool = False


def read_calendar(cells: Sequence[str], date_format: str | None, hint: bool | None) -> Calendar:
    if date_format:
        return Calendar([_by_format(cell, date_format) for cell in cells])
    day_first = [_parse(cell, True) for cell in cells]
    if not any(_NUMBERS.fullmatch(text := _bare(cell)) and not text[:4].isdigit() for cell in cells):
        return Calendar(day_first)
    month_first = [_parse(cell, False) for cell in cells]
    lead = month_first.count(None) - day_first.count(None)
    # Nobody writes the month first with dots.
    dotted = all(
        "." in cell for cell, day in zip(cells, day_first, strict=True) if day is not None and day == day
    )
    if lead or dotted or hint is not None:
        chosen = lead > 0 if lead else dotted or bool(hint)
        return Calendar(
            day_first if chosen else month_first,
            day_first=chosen,
            by_custom=dotted and not lead and str(day_first) != str(month_first),
        )
    return Calendar(day_first, None if str(day_first) == str(month_first) else month_first)


def may_be_swapped(cells: Sequence[str], calendar: Calendar) -> bool:
    """A spreadsheet in the other date order converts the dates that fit it, and leaves the rest as text."""
    converted = [found for cell in cells if (found := re.fullmatch(r"\d{4}-(\d\d)-(\d\d)", cell))]
    return (
        calendar.day_first is not None
        and bool(converted)
        and all(int(found[2]) <= 12 for found in converted)
        and any(found[1] != found[2] for found in converted)
    )


def looks_like_date(cell: str) -> bool:
    return _parse(cell, True) is not None or _parse(cell, False) is not None


def today() -> int:
    return (date.today() - EPOCH).days


def has_short_year(cell: str) -> bool:
    return not re.search(r"\d{4}", cell)


def century_before(day: float) -> float:
    later = EPOCH + timedelta(day)
    return (later.replace(year=later.year - 100) - EPOCH).days


def in_nearest_year(day: float, near: float) -> float:
    bare, year = EPOCH + timedelta(day), (EPOCH + timedelta(near)).year
    days = [(date(year + step, bare.month, 1) - EPOCH).days + bare.day - 1 for step in (-1, 0, 1)]
    return min(days, key=lambda each: abs(each - near))


def from_parts(*parts: str) -> str:
    """A year if there is one, a month and a day, as a date that can be read only one way."""
    *year, month, day = (part.removesuffix(".0") for part in parts)
    if month.isdecimal() and 0 < int(month) <= 12:
        month = _MONTH_NAMES.split("|")[int(month) - 1].split()[0]
    return " ".join([day, month, *year]).strip() if day or month else ""


def has_year(day: Any) -> Any:
    """Of one day, or of an array of them."""
    return day > (date(NO_YEAR + 1, 1, 1) - EPOCH).days


def _bare(cell: str) -> str:
    if _ISO.fullmatch(cell):
        return cell
    text = _TIME.sub("", _WEEKDAY.sub("", fold(cell[:200])))
    # A weekday in any language is a word before a date that has a month of its own.
    word, _, rest = text.partition(" ")
    if _NUMBERS.fullmatch(rest) or (rest[:1].isdigit() and re.search(r"[^\W\d]{3}", rest)):
        text = text if any(map(str.isdigit, word)) or squash(word) in _MONTHS else rest
    # A game that lasted days is on its first.
    text = re.sub(r"^(.{6,30}\d{4}) (?:-|to) .{6,30}\d{4}$", r"\1", text)
    text = re.sub(
        r"(?<![\d/.-])(\d\d?)(?: ?- ?(?:[a-z]{3,9} )?\d\d?)(?=,? (?:[a-z]{3,9},? )?\d{4}$)", r"\1", text
    )
    return re.sub("[年月년월] ?", "-", text).rstrip("日일")


def _is_blank(cell: str) -> bool:
    return fold(cell) in vocabulary.BLANK or fold(cell) in vocabulary.NO_DATE


def _by_format(cell: str, date_format: str) -> float | None:
    if _is_blank(cell):
        return math.nan
    if not re.search("%[YyGcxs]", date_format):
        return _by_format(f"{NO_YEAR:04} {cell}", f"%Y {date_format}")
    for text in (cell, _bare(cell)):
        for pattern in (date_format, date_format.replace("%Y", "%y")):
            try:
                day = datetime.strptime(text, pattern).date()
                return (day.replace(year=2000 + day.year % 100 if "%y" in pattern else day.year) - EPOCH).days
            except (ValueError, re.error):
                continue
    return None


def _parse(cell: str, day_first: bool) -> float | None:
    if _is_blank(cell):
        return math.nan
    text = _bare(cell)
    try:
        if re.fullmatch(r"\d{5,13}([.,]\d+)?", text):
            return _from_number(int(re.split("[.,]", text)[0]))
        if found := _NUMBERS.fullmatch(text):
            first, second, third = found[1], found[3], found[4]
            if len(first) == 4:
                return _day(first, second, third) if third else None
            return _day(third, second, first) if day_first else _day(third, first, second)
        return _from_words(text)
    except ValueError:
        return None


def _from_number(number: int) -> float | None:
    """A spreadsheet's serial number, YYYYMMDD, or seconds or milliseconds since 1970."""
    if 10_000 <= number < 80_000:
        return number + _SPREADSHEET_EPOCH
    if 10**7 <= number < 10**8:
        return _day(str(number)[:4], str(number)[4:6], str(number)[6:])
    return number // (86_400 if number < 10**10 else 86_400_000) if number >= 3 * 10**8 else None


def _from_words(text: str) -> float | None:
    """`Sep 4 2014`, `4th September 2014`, `04-Sep-14`, `2014 Sep 4` or `Sep-04`."""
    words = [
        squash(word)
        for word in re.findall(r"[^\W\d]+", text)
        if word not in ("st", "nd", "rd", "th", "of", "de")
    ]
    figures = re.findall(r"\d+", text)
    if len(words) != 1 or words[0] not in _MONTHS or len(figures) not in (1, 2):
        return None
    if len(figures[0]) == 4:
        figures.reverse()
    return _day(figures[1] if len(figures) == 2 else None, str(_MONTHS[words[0]]), figures[0])


def _day(year: str | None, month: str, day: str) -> float:
    number = NO_YEAR if year is None else int(year)
    if year is not None and len(year) == 2:
        number += 2000
    if len(day) > 2 or (year is not None and not 1000 <= number < 3000):
        raise ValueError(year)
    return (date(number, int(month), int(day)) - EPOCH).days
