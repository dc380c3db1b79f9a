"""The conditions of `--where` and `--only`, such as `game_type=REG,WC` and `minutes>=60`."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from rankcli.errors import DataError, UsageError
from rankcli.lazy import Bools, Floats, regex
from rankcli.model.games import EPOCH
from rankcli.read.values import clocks, dates, marks, numbers, rounds
from rankcli.text import fold, listing, quoted, suggestion

_OPERATOR = regex(r"!=|<>|<=|>=|==?|<|>")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SPELLINGS = {"==": "=", "<>": "!="}


@dataclass(frozen=True)
class Condition:
    flag: str
    column: str
    operator: str
    text: str

    @classmethod
    def parse(cls, flag: str, condition: str, columns: Iterable[str]) -> Condition:
        """A header such as `B365>2.5` has an operator of its own, so the longest header that fits wins."""
        cuts = [cut for cut in _OPERATOR.finditer(condition) if condition[: cut.start()].strip()]
        if not cuts:
            raise UsageError(f"{flag} takes COLUMN=VALUE, or !=, <, <=, > or >=, not {quoted(condition)}.")
        known = set(map(fold, columns))
        cut = next((cut for cut in reversed(cuts) if fold(condition[: cut.start()]) in known), cuts[0])
        column, text = condition[: cut.start()].strip(), condition[cut.end() :].strip()
        return cls(flag, column, _SPELLINGS.get(cut[0], cut[0]), text)

    @property
    def day(self) -> float | None:
        """The value as days since 1970, if it is a date as YYYY-MM-DD."""
        try:
            return (date.fromisoformat(self.text) - EPOCH).days if "-" in self.text else None
        except ValueError:
            return None

    def on_days(self, days: Floats) -> Bools:
        compare: Any = {**_ORDERS, "=": operator.eq, "!=": operator.ne}[self.operator]
        return compare(days, self.day)

    def test(self, values: Sequence[str]) -> tuple[list[bool], list[str]]:
        """Whether each distinct value meets the condition, and any notes."""
        if self.operator in _ORDERS:
            figures, bound = self._figures(values)
            return [_ORDERS[self.operator](figure, bound) for figure in figures], []
        keys: Sequence[object] = list(map(_key, values))
        wanted = {self.text: _key(self.text)}
        if wanted[self.text] not in keys and all(map(str.isdecimal, self.text.split(","))):
            keys = [_key(value.lstrip("0") or value[:1]) for value in values]  # week 01 is week 1
        if wanted[self.text] not in keys and self.day is not None and any(map(dates.looks_like_date, values)):
            keys, wanted = self._days(values), {self.text: self.day}
        elif wanted[self.text] not in keys:
            wanted = {part.strip(): _key(part) for part in self.text.split(",")}
        present, chosen = set(keys), set(wanted.values())
        notes = [
            f"Nothing has {self.column} {quoted(value)}, for {self.flag}; the values are "
            f"{some(set(values))}.{suggestion(value, values)}"
            for value, key in wanted.items()
            if key not in present
        ]
        # A weekly job may leave out a value that has not come up yet.
        if notes and self.operator == "=":
            raise DataError(notes[0])
        return [(key in chosen) == (self.operator == "=") for key in keys], notes

    def _figures(self, values: Sequence[str]) -> tuple[list[float], float]:
        """NaN for a blank, which is neither above nor below anything."""
        if (day := self.day) is not None:
            return self._days(values), day
        clock = clocks.read_clock(self.text)
        if clock and all(clocks.read_clock(value) or marks.is_blank(value) for value in values):
            return [(clocks.read_clock(value) or (math.nan,))[0] for value in values], clock[0]
        (bound,) = numbers.read_numbers([self.text])
        if bound is None or math.isnan(bound):
            raise UsageError(
                f"{self.flag} {self.column}{self.operator} takes a number, or a date as YYYY-MM-DD, not "
                f"{quoted(self.text)}."
            )
        figures = [
            rounds.round_number(value) if figure is None else figure
            for value, figure in zip(values, numbers.read_numbers(values), strict=True)
        ]
        return self._all_read(values, figures, "number"), bound

    def _days(self, values: Sequence[str]) -> list[float]:
        calendar = dates.read_calendar([clocks.split_stamp(value)[0] for value in values], None, None)
        if calendar.other:
            raise DataError(
                f"The dates in {self.column} could be day first or month first, so {self.flag} cannot "
                "compare them."
            )
        days = [None if day and day == day and not dates.has_year(day) else day for day in calendar.days]
        return self._all_read(values, days, "full date")

    def _all_read(self, values: Sequence[str], figures: Sequence[float | None], kind: str) -> list[float]:
        if None in figures:
            raise DataError(
                f"{self.flag} cannot compare {self.column} with {self.text}, because "
                f"{quoted(values[figures.index(None)])} there is not a {kind}."
            )
        return [math.nan if figure is None else figure for figure in figures]


def _key(value: str) -> object:
    """Numbers are equal by value, but an id such as 007 is not 7."""
    text = fold(value)
    return float(text) if re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?", text) else text


def some(values: Iterable[str]) -> str:
    ordered = sorted(filter(None, values), key=lambda value: (len(value) * value.isdigit(), value))
    return (
        f"{ordered[0]} to {ordered[-1]}"
        if len(ordered) > 12 and ordered[0][:4].isdigit()
        else listing(ordered, most=12)
    )
