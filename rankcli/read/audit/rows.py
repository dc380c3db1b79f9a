"""An account of every row of a sheet: kept, skipped and why, or wrong and how."""

from __future__ import annotations

from collections.abc import Callable

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.labels import Labels
from rankcli.read.audit.guesses import Guesses
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values import numbers
from rankcli.text import count, listing

_MOST_PROBLEMS_OF_A_KIND = 200


class Audit:
    def __init__(self, sheet: Sheet, guesses: Guesses | None = None) -> None:
        self.sheet = sheet
        self.guesses = guesses or Guesses(sheet.name, {})
        self.live = np.ones(sheet.length, bool)
        self.skipped: dict[str, Ints] = {}
        self.problems: list[tuple[int, str]] = []
        self.notes = list(sheet.notes)
        # A row that is wrong stays open, so that its other faults are found in the same run.
        self.wrong = np.zeros(sheet.length, bool)
        self.unlisted = 0
        self.gameless_rows = 0

    def trial(self) -> Audit:
        """A fresh account of the rows that are still sound, for columns that may turn out not to matter."""
        trial = Audit(self.sheet, Guesses(self.sheet.name, self.guesses.assumed))
        trial.live = self.live & ~self.wrong
        return trial

    def take_problems(self, trial: Audit) -> None:
        self.wrong |= trial.wrong
        self.problems += trial.problems
        self.unlisted += trial.unlisted

    def skip(self, rows: Bools, reason: str, note: bool = False, routine: bool = False) -> None:
        """`note` is for rows that someone might have expected to count. No summary counts `routine` ones."""
        if rows.any() and len(found := np.flatnonzero(rows & self.live & ~self.wrong)):
            self.live[found] = False
            self.skipped[reason] = np.concatenate([self.skipped.get(reason, found[:0]), found])
            self.gameless_rows += 0 if routine else len(found)
            if note:
                self.notes.append(
                    f"Skipped {count(len(found), 'row')} of {self.sheet.name} ({reason}): "
                    f"{self.lines(found)}."
                )

    def reject(self, rows: Bools, message: Callable[[int], str]) -> None:
        if rows.any() and len(found := np.flatnonzero(rows & self.live)):
            self.wrong[found] = True
            self.problems += [(row, message(row)) for row in found[:_MOST_PROBLEMS_OF_A_KIND].tolist()]
            self.unlisted += max(0, len(found) - _MOST_PROBLEMS_OF_A_KIND)

    def reject_cells(self, rows: Bools, column: int, complaint: str) -> None:
        self.reject(rows, lambda row: f"{self.sheet.cell(row, column)} {complaint}")

    def numbers(self, column: int, labels: Labels | None = None) -> Floats:
        """A column's numbers, with NaN for blanks. Any other cell is a problem."""
        labels = labels or self.sheet.column(column)
        parsed = numbers.read_numbers(labels.values)
        if None in parsed:
            self.reject(
                labels.spread([number is None for number in parsed], bool),
                lambda row: f"{self.sheet.cell(row, column)} {numbers.why_not_a_number(labels[row])}",
            )
        return labels.spread([np.nan if number is None else number for number in parsed], float)

    def lines(self, rows: Ints) -> str:
        lines, total = [self.sheet.line(int(row)) for row in rows[:8]], len(rows)
        if len(set(lines)) < len(lines):  # a record has a row for each of its entrants
            total = len(lines := list(dict.fromkeys(map(self.sheet.line, rows.tolist()))))
        shown = [*map(str, lines[:8]), *[f"{total - 8:,} more"] * (total > 8)]
        return f"{self.sheet.unit}{'s' * (total > 1)} {listing(shown, most=9)}"

    @property
    def problem_count(self) -> int:
        return len(self.problems) + self.unlisted

    def refuse_problems(self) -> None:
        if self.problems:
            messages = self.messages()
            raise DataError(messages[0], messages)

    def messages(self) -> list[str]:
        listed = [message for _, message in sorted(self.problems, key=lambda problem: problem[0])]
        more = (
            [f"{self.sheet.name} has {self.unlisted:,} more problems of these kinds, which are not listed."]
            if self.unlisted
            else []
        )
        return listed + more
