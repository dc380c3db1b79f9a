"""How an entrant finished: a place, a time or a score, or a word such as DNF."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from enum import Enum

from rankcli.lazy import Bools, Floats, np, regex
from rankcli.read import vocabulary
from rankcli.read.values import marks, numbers
from rankcli.text import fold, squash

# Figures are finite, and a blank is NaN.
NOT_FINISHED, NOT_STARTED = math.inf, -math.inf
_NOT_FINISHED = regex(
    rf"(?:{vocabulary.NOT_FINISHED})(?: ?[(:].*)?|(?:dnf|dsq|dq|retired)[ -]+[a-z][a-z\d ]*"
)
_NOT_STARTED = regex(rf"(?:{vocabulary.NOT_STARTED})(?: ?[(:].*)?|dns[ -]+[a-z ]+")
_OUT_OF_COMPETITION = regex(vocabulary.OUT_OF_COMPETITION)
_PLACE = regex(
    r"(?:t-?|[=#p*])? ?(\d{1,6}(?:[.,][05])?)\.?(?:st|nd|rd|th|er|re|[eoa°位着])?"
    r"(?: place| ?/ ?\d+| ?of \d+)? ?(?:[=t*]|dh)?"
)
_SPAN = regex(r"(\d{1,4})(?:st|nd|rd|th|\.)? ?[-–] ?(\d{1,4})(?:st|nd|rd|th|\.)?")
_AWARDED = regex(rf"(\d{{1,3}}(?:\.\d+)?)[ /]+(?:{vocabulary.AWARDED_POINTS})")
# The comma of 1,003, an encyclopedia's footnote, and a Japanese racecourse's mark for demoted or remounted.
_IN_A_PLACE = regex(r"(?<=\d),(?=\d{3}$)|(?<=\w) ?\[\w{1,3}\]$|(?<=\d)\([降再]\)$")
_PENALTY_POINTS = regex(r"^\d+(\.\d+)?[ /]+(?=[a-z])|(?<=^[a-z]{3})[-/ ]\d+(\.\d+)?$")
_TIME = regex(
    r"(?:(\d+) ?d(?:ays?)?,? )?(?:(?:(\d{1,3})(?::|h ?))?(\d{1,4})(?::|' ?|m(?:in)? ?))?(\d{1,9})"
    r"""(?:(?:[.,]|''|")(\d{1,9}))? ?(?:s|sec|''|")?"""
)
# Seconds never have three figures.
_THOUSANDTHS = regex(r"(?<=\d\d):(?=\d{3}$)")
# Racecourses write 1.22.33 for 1:22.33, skaters 12.39,77, and Swiss timekeepers 2:40.32,4.
_DOTTED = regex(r"(?:(?<=^\d)|(?<=^\d\d)|(?<=:\d\d))\.(?=[0-5]\d(?:\.\d\d?|,\d{1,3})$)")
_HEADING = regex(rf"{vocabulary.HEADINGS}|\d{{1,4}}([-/.])\d\d?\2\d{{2,4}}", re.IGNORECASE)
_BEST = regex(r"(?<=\d)( \(?(pb|sb|pr|cr|nr|wr|q)\)?| ?\*)$")
_HUNDREDTHS = regex(r"\d+:\d\d:[6-9]\d|\d+(:\d\d){3}")
_WRAPPING = regex(r"^'|^(1899-12-3[01]|1900-01-01|1970-01-01)[ t]|(?<=\d)z$|(?<=:\d\d) (h|min)$")
_IN_UNITS = regex(
    r"(?:pt)?(?=\d)(?:(\d{1,3}) ?(?:h|hrs?|hours?|時間),? ?)?(?:(\d{1,4}) ?(?:m|mins?|minutes?|分),? ?)?"
    r"(?:(\d{1,9})(?:[.,](\d+))? ?(?:s|secs?|seconds?|秒))?"
)
_SCORE = r"\d+ ?[-–] ?\d+(?: (?:kills|rounds|maps|sets|games|goals|points|pts))?"
_WITH_SCORES = regex(rf"([^\W\d]+),? ?\(?{_SCORE}(?:[ ,/]+{_SCORE})*\)?")
_MEASURED = regex(r"(\d+[.,]\d+(?= ?m$)|\d+(?:[.,]\d+)?(?! ?m$)) ?(c?m|kg|lbs?|/ ?\d{2,4})")
_LAPS = regex(r"\+? ?(\d{1,3}) ?l(?:aps?)?")
_CROSSED_TIME = regex("x+([:.]x+)+")
_INITIALS = regex(r"([a-z][./]){1,2}[a-z]\.?")  # N/C and D.N.F.
_MEDALS = {"G": 1.0, "S": 2.0, "B": 3.0}
_LARGEST_GRID, _FEWEST_RACES, _FEWEST_AWARDED, _MOST_PEEKED = 12, 6, 4, 10
# A gap is to the winner, whose own time is the only whole one. A lap is longer than any gap.
BEHIND, _LAP = 1e7, 1e6


class Measure(Enum):
    """A WINNER is a flag, which is read as first place or second."""

    PLACE = "place"
    TIME = "time"
    SCORE = "score"
    WINNER = "winner"


def absence(cell: str) -> float | None:
    """NaN for a blank, NOT_FINISHED or NOT_STARTED for a word that says so, and otherwise None."""
    text = fold(cell[:100])
    # --:--, xx:xx, or pandas's blank time
    if text in vocabulary.BLANK or not text.strip("-:.*") or _CROSSED_TIME.fullmatch(text) or cell == "NaT":
        return math.nan
    if text.startswith("99:99") and not text.strip("9:."):  # a timekeeper's way to sort someone last
        return NOT_FINISHED
    if not text[:1].isalpha():
        return None
    spellings = [text, re.sub("[./]", "", text)] if _INITIALS.fullmatch(text) else [text]
    if any(map(_NOT_STARTED.fullmatch, spellings)):
        return NOT_STARTED
    return NOT_FINISHED if any(map(_NOT_FINISHED.fullmatch, spellings)) else None


def is_out_of_competition(cell: str) -> bool:
    return bool(_OUT_OF_COMPETITION.fullmatch(fold(cell[:100])))


def is_a_heading(cell: str) -> bool:
    """`Game 3` or a date, where a name would be."""
    return cell[-1:] in "0123456789:" and bool(_HEADING.fullmatch(cell))


def read_finishes(cells: Sequence[str], measure: Measure) -> list[float | None]:
    """A column's distinct cells, with None for one that cannot be read."""
    figures: Sequence[float | None]
    if measure is Measure.SCORE:
        # Level par is E.
        figures = numbers.read_numbers(["0" if cell == "E" else _amount(cell) for cell in _unscaled(cells)])
    elif measure is Measure.TIME:
        figures = _times([fold(cell[:100]) for cell in cells])
    elif measure is Measure.PLACE:
        # Among horses that were pulled up, others fell, unseated, were brought down or slipped up.
        jumps = not {"PU", "UR"}.isdisjoint(cells)
        coded = (
            _MEDALS
            if _MEDALS.keys() <= set(cells) and not jumps
            else dict.fromkeys("FUBS" * jumps, NOT_FINISHED)
        )
        # Without a plain first place, 3-4 may be a score.
        if not {"1", "1st", "1."}.isdisjoint(cells):
            coded = coded | {cell: float(span[1]) for cell in cells if (span := _span(cell))}
        if {"I", "II"} <= {cell.rstrip(".") for cell in cells}:
            coded = coded | {
                each + dot: at for at, each in enumerate(vocabulary.ROMAN.split(), 1) for dot in ("", ".")
            }
        figures = [coded.get(cell) or _place(cell) for cell in cells]
    else:
        letters = marks.result_letters(cells) | ({} if vocabulary.TICKS.isdisjoint(cells) else {"x": 0.0})
        figures = [
            2 - (letters[key] > 0) if (key := fold(cell)) in letters else _flag(cell) for cell in cells
        ]
    return [absence(cell) if figure is None else figure for cell, figure in zip(cells, figures, strict=True)]


def _unscaled(cells: Sequence[str]) -> Sequence[str]:
    """Without the one unit that they share, as in `7.20 m` and `72/100`."""
    if not any(map(_MEASURED.fullmatch, cells[:_MOST_PEEKED])):
        return cells
    found = [_MEASURED.fullmatch(cell) for cell in cells]
    alike = len({each[2].replace(" ", "") for each in found if each}) == 1
    return [each[1] if each else cell for each, cell in zip(found, cells, strict=True)] if alike else cells


def _amount(cell: str) -> str:
    """Beside a currency, a dash is 0 and brackets are a loss. Elsewhere they may mark a discarded score."""
    if (bare := numbers.CURRENCY.sub("", cell)) != cell and bare.strip() == "-":
        return "0"
    return f"-{bare[1:-1]}" if bare != cell and bare[:1] + bare[-1:] == "()" else bare.removesuffix(" pts")


def _span(cell: str) -> re.Match[str] | None:
    """5th-8th, for those who went out in one round."""
    found = _SPAN.fullmatch(cell)
    return found if found and 0 < int(found[1]) < int(found[2]) else None


def _place(cell: str) -> float | None:
    # A sailor's discarded race is in brackets, and a penalty has its points beside the word.
    text = re.sub(r"^\((.*)\)$|^\[(.*)\]$", r"\1\2", fold(cell[:100]))
    text = _IN_A_PLACE.sub("", text).removesuffix(" medal")
    if found := _PLACE.fullmatch(text) or _AWARDED.fullmatch(text):
        return float(found[1].replace(",", "."))
    if text in ("-1", "-1.0"):  # a program's blank
        return math.nan
    if (said := absence(_PENALTY_POINTS.sub("", text))) is not None:
        return said
    if is_out_of_competition(text):
        return NOT_STARTED
    if text in (*vocabulary.NOT_STARTED_LETTERS, *vocabulary.NOT_FINISHED_LETTERS):
        return NOT_STARTED if text in vocabulary.NOT_STARTED_LETTERS else NOT_FINISHED
    return vocabulary.MEDAL_SIGNS.get(text) or vocabulary.ORDINALS.get(squash(text.removesuffix(" place")))


def bare_result(cell: str) -> str:
    """The word of `W 13-10` or `Loss (77-79 kills)`."""
    found = _WITH_SCORES.fullmatch(cell[:100])
    return found[1] if found and marks.is_won_or_lost(found[1]) else cell


def _flag(cell: str) -> float | None:
    text = bare_result(fold(cell))
    if text in vocabulary.WON_OR_LOST:
        return 2 - vocabulary.WON_OR_LOST[text]
    if text in (*vocabulary.YES, "winner") or marks.is_draw(text) or text == "0.5":
        return 1
    return 2 if text in (*vocabulary.NO, "loser", "-1") else None


def _times(texts: Sequence[str]) -> list[float | None]:
    if any(map(_HUNDREDTHS.fullmatch, texts)):
        texts = [re.sub(r"(:\d\d):(\d\d)$", r"\1.\2", text) for text in texts]
    seconds = list(map(_seconds, texts))
    # A spreadsheet takes 19:42 for hours and minutes, and writes 19:42:00 beside a true 1:00:10.
    long = [each for each in seconds if each and 10 * 3600 <= each < BEHIND]
    between = (each and 5 * 3600 <= each < 10 * 3600 for each in seconds)  # then the race is a long one
    if len(long) > 1 and not any(each % 60 for each in long) and not any(between):
        return [each and (each / 60 if 10 * 3600 <= each < BEHIND else each) for each in seconds]
    return seconds


def leaders_among(times: Floats) -> Bools | None:
    """Those with a whole time, where most have only a gap."""
    behind, timed = np.isfinite(times) & (times >= BEHIND), np.isfinite(times)
    return timed & ~behind if 2 * behind.sum() > timed.sum() else None


def _as_a_duration(text: str) -> str:
    """Without what a program adds: a spreadsheet's day 0, its twelve-hour clock, and units in full."""
    text = _WRAPPING.sub("", text)
    if morning := re.fullmatch(r"(\d\d?)(:\d\d:\d\d) am", text):
        return f"{int(morning[1]) % 12}{morning[2]}"
    if units := _IN_UNITS.fullmatch(text):
        hours, minutes, seconds, fraction = (part or "0" for part in units.groups())
        return (
            f"{hours}:{minutes}:{seconds}.{fraction}" if any(units.groups()[:2]) else f"{seconds}.{fraction}"
        )
    return text


def _seconds(text: str) -> float | None:
    if laps := _LAPS.fullmatch(text):
        return BEHIND + _LAP * int(laps[1])
    if text in ("-1", "nt", *vocabulary.SAME_TIME):  # a program's blank, and a swimmer's no time
        return math.nan
    text = _BEST.sub("", text if _TIME.fullmatch(text) else _as_a_duration(text))
    bare = _DOTTED.sub(":", _THOUSANDTHS.sub(".", text.removeprefix("+").strip()))
    if not (found := _TIME.fullmatch(bare)):
        return None
    days, hours, minutes, whole = (int(part or 0) for part in found.groups()[:4])
    if (found[3] and whole > 59) or (found[2] and minutes > 59):
        return None
    total = ((24 * days + hours) * 60 + minutes) * 60 + whole + float(f"0.{found[5] or 0}")
    # Timing systems write 0:00 for one who has no time.
    return BEHIND + total if text.startswith("+") else total or math.nan


def measure_in(rows: Sequence[Sequence[str]], field: int) -> Measure:
    """From the cells of each contest. Places are small whole numbers, and nearly every contest has a 1."""
    # Under a minute, a time may be bare seconds.
    if 5 * sum(":" in cell for row in rows for cell in row) > sum(map(len, rows)):
        return Measure.TIME
    if 2 * sum(marks.is_won_or_lost(cell) for row in rows for cell in row) > sum(map(len, rows)):
        return Measure.WINNER
    figures = [read_finishes(row, Measure.PLACE) for row in rows]
    if _are_awards([[each for each in row if each is not None and abs(each) < 1e9] for row in figures]):
        return Measure.SCORE
    places = [[each for each in row if each is None or 0 < each < 1e9] for row in figures]
    like = [1 in row and all(each and each <= 2 * field for each in row) for row in places if len(row) > 1]
    distinct = sum(len(set(row)) for row in places) >= 0.8 * sum(map(len, places))
    whole = like and sum(like) >= 0.9 * len(like) and distinct
    return Measure.PLACE if whole or _are_among_others(rows, places) else Measure.SCORE


def _are_awards(rows: Sequence[Sequence[float]]) -> bool:
    """Points for places go down to one 0, or start from the same top however many play."""
    fields = [row for row in rows if len(row) > 2]
    if len(fields) < _FEWEST_AWARDED:
        return False
    most, top = 0.9 * len(fields), max(map(max, fields))
    topped = sum(max(row) == top for row in fields) >= most > sum(1 in row for row in fields)
    return topped or sum(row.count(0) == 1 for row in fields) >= most


def _are_among_others(rows: Sequence[Sequence[str]], places: list[list[float | None]]) -> bool:
    """Friends who race the computer are never level, and often first. Small scores are often level, or 0."""
    fields = [(row, own) for row, own in zip(rows, places, strict=True) if len(row) > 2]
    sound = all(
        len(set(own)) == len(row) and all(each and each <= _LARGEST_GRID and not each % 1 for each in own)
        for row, own in fields
    )
    return sound and len(fields) >= _FEWEST_RACES and 4 * sum(1 in own for _, own in fields) >= len(fields)
