"""A reader's words for the entrants, the columns and the dates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from rankcli.lazy import np, regex
from rankcli.model.columns import Column, Kind
from rankcli.model.games import Games
from rankcli.model.report import Report, Table
from rankcli.model.site import Meaning, Section
from rankcli.text import squash

# A column's header, and what it means.
_COLUMNS: Mapping[str, tuple[str, str]] = {
    "rank": ("#", ""),
    "change": ("+\u2060/\u2060−", "Places gained or lost since the last ranking."),
    "trend": ("Trend", "Rank over the last few weeks."),
    "low": ("Low", "With High, the range that is 95% likely to hold the true rating."),
    "ranks": ("Range", "The ranks that the results still allow."),
    "sos": ("Schedule", "The mean rating of the opponents so far."),
    "to_come": ("To come", "The mean rating of the opponents still to be played."),
    "place": ("Mean place", ""),
    "group": ("Group", "Different groups have never met, so their ratings cannot be compared."),
    "for": ("For", ""),
    "pct": ("Pct", ""),
    "tie": ("TB", "The tiebreaker that decided the place."),
    "form": ("Form", "The latest results, with the newest on the right."),
    "sor": ("SOR", ""),
    "wab": ("WAB", ""),
    "rpi": ("RPI", "A blend of the winning percentage, the opponents', and that of their opponents."),
    "p_draw": ("Draw", ""),
    "margin": ("Margin", "The lead that the side on the left is expected to have."),
    "total": ("Total", "Both sides' expected scores together."),
    "score": ("Score", ""),
    "p_win": ("Win", ""),
    "p_podium": ("Top three", ""),
    "first": ("First", "The chance of finishing top of the table."),
    "seed": ("Seed", "The place in the order of those who qualify, among the teams that compete for it."),
    "BH": ("BH", "Buchholz: the sum of the opponents' points."),
    "BH-1": ("BH-1", "Buchholz cut 1: the sum of the opponents' points, without the lowest."),
    "SB": ("SB", "Sonneborn-Berger: each opponent's points, times the points won from them."),
    "weight": ("Times", ""),
    "share": ("Share", "Of the wins, with a tie as half."),
}
_MINOR = frozenset("sos low high starts for against form tie total rpi best_win".split())  # noqa: SIM905
# A sentence that tells the one who runs rank what to type.
_FOR_THE_OPERATOR = regex(r"(^|\s)--[a-z]")


@dataclass(frozen=True)
class Words:
    """Dates have their `years` if the games span more than one. A sport with `draws` has them mid-record."""

    entrant: str
    game: str
    week: str
    years: bool
    draws: bool

    @classmethod
    def of(cls, games: Games, draws: bool) -> Words:
        headers = " ".join(map(squash, games.source.columns))
        years = games.time is not None and bool(np.fmax.reduce(games.time) - np.fmin.reduce(games.time) > 330)
        week = "Round" if "round" in headers and not re.search("week|wk", headers) else "Week"
        return cls(*_nouns(games, headers), week, years, draws)

    @property
    def search(self) -> str:
        return "Find a name" if self.entrant == "entrant" else f"Find a {self.entrant}"

    def day(self, iso: str) -> str:
        return _day(iso, self.years)

    def record(self, column: Column) -> Column:
        """Headed by its own order, which is that of the league's table."""
        records = [str(label).split("-") for label in column.labels or ()]
        if len(records[0]) == 2:
            return replace(column, name="W-L")
        if not self.draws:
            return replace(column, name="W-L-T")
        return replace(column, name="W-D-L", labels=[f"{won}-{drawn}-{lost}" for won, lost, drawn in records])

    def section(self, file: str, report: Report, heading: str = "", **headers: str) -> Section:
        """With the tables under a reader's headers, or else these, and a key to them."""
        tables = [self._table(table, headers) for table in report.shown]
        columns = {column.name: column for table in report.shown for column in table.columns}
        glossary = [
            Meaning(*_COLUMNS[name], minor=column.minor or name in _MINOR)
            for name, column in columns.items()
            # A user's own column may have such a name too.
            if _COLUMNS.get(name, ("", ""))[1]
            and name not in headers
            and (column.kind is not Kind.TEXT or name == "tie")
        ]
        # Notes name files and flags, and are for whoever runs rank.
        report = replace(report, tables=tables, remarks=_for_readers(report.remarks), notes=())
        return Section(heading, report=report, file=file, glossary=glossary)

    def _table(self, table: Table, headers: Mapping[str, str]) -> Table:
        return replace(table, columns=[self._column(column, headers) for column in table.columns])

    def _column(self, column: Column, headers: Mapping[str, str]) -> Column:
        name = column.name
        if name == "record":
            return self.record(column)
        if column.kind is Kind.DATE and column.labels is None:
            column = replace(column, labels=[iso and self.day(iso) for iso in column.values])
        headers = {"week": self.week, **headers}
        usual = ("name" if self.entrant == "entrant" else self.entrant) if name == "team" else name
        usual = usual[:1].upper() + usual[1:].replace("_", " ")
        header = headers.get(name) or _COLUMNS.get(name, (usual, ""))[0]
        return replace(column, name=header, minor=column.minor or name in _MINOR)


def _nouns(games: Games, headers: str) -> tuple[str, str]:
    """For an entrant, and for a game."""
    if games.racing:
        who = re.search(r"\b(driver|rider|runner|player|horse|model)", headers)
        return who[1] if who else "entrant", "race" if re.search(r"\brace", headers) else "contest"
    if games.lineups is None and re.search(r"\bmodel[ab12]\b", headers):
        return "model", "vote"
    if games.lineups is not None or (re.search("player|fighter|white", headers) and "team" not in headers):
        return "player", "game"
    return "team" if games.venues_known or "team" in headers else "entrant", "game"


@cache
def _day(iso: str, year: bool) -> str:
    day = date.fromisoformat(iso)
    # On a phone it may take two lines, but not three.
    return f"{day.day}\xa0{day:%b} {day.year}" if year else f"{day.day} {day:%b}"


def _for_readers(remarks: Iterable[str]) -> Sequence[str]:
    sentences = (re.split(r"(?<=\.) ", remark) for remark in remarks)
    kept = (" ".join(each for each in parts if not _FOR_THE_OPERATOR.search(each)) for parts in sentences)
    return list(filter(None, kept))
