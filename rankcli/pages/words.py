"""A reader's words for the entrants, the columns and the dates."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache

from rankcli.lazy import np
from rankcli.model.columns import Column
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
    "weight": ("Times", ""),
    "share": ("Share", "Of the wins, with a tie as half."),
}
_MINOR = frozenset(
    {
        "sos",
        "low",
        "high",
        "starts",
        "for",
        "against",
        "form",
        "GP",
        "total",
        "rpi",
        "best_win",
        "worst_loss",
        "to_come",
    }
)
# A sentence that tells the one who runs rank what to type.
_FOR_THE_OPERATOR = re.compile(r"(^|\s)--[a-z]")


@dataclass(frozen=True)
class Words:
    """Dates have their year only if the games are spread over more than one."""

    entrant: str
    game: str
    years: bool

    @classmethod
    def of(cls, games: Games) -> Words:
        headers = " ".join(map(squash, games.source.columns))
        years = games.time is not None and bool(np.fmax.reduce(games.time) - np.fmin.reduce(games.time) > 330)
        if games.racing:
            who = re.search(r"\b(driver|rider|runner|player|horse|model)", headers)
            return cls(
                who[1] if who else "entrant", "race" if re.search(r"\brace", headers) else "contest", years
            )
        if games.lineups is None and re.search(r"\bmodel[ab12]\b", headers):
            return cls("model", "vote", years)
        if games.lineups is not None or (re.search("player|fighter", headers) and "team" not in headers):
            return cls("player", "game", years)
        return cls("team" if games.venues_known or "team" in headers else "entrant", "game", years)

    @property
    def search(self) -> str:
        return "Find a name" if self.entrant == "entrant" else f"Find a {self.entrant}"

    def day(self, iso: str) -> str:
        return _day(iso, self.years)

    def section(self, file: str, report: Report, heading: str = "", **headers: str) -> Section:
        """With the tables under a reader's headers, or else these, and a key to them."""
        tables = [self._table(table, headers) for table in report.shown]
        names = dict.fromkeys(column.name for table in report.shown for column in table.columns)
        glossary = [
            Meaning(*_COLUMNS[name], minor=name in _MINOR)
            for name in names
            if _COLUMNS.get(name, ("", ""))[1] and name not in headers
        ]
        # Notes name files and flags, and are for whoever runs rank.
        report = replace(report, tables=tables, remarks=_for_readers(report.remarks), notes=())
        return Section(heading, report=report, file=file, glossary=glossary)

    def _table(self, table: Table, headers: Mapping[str, str]) -> Table:
        return replace(table, columns=[self._column(column, headers) for column in table.columns])

    def _column(self, column: Column, headers: Mapping[str, str]) -> Column:
        name = column.name
        if name == "date":
            column = replace(column, labels=[iso and self.day(iso) for iso in column.values])
        usual = ("name" if self.entrant == "entrant" else self.entrant) if name == "team" else name
        usual = usual[:1].upper() + usual[1:].replace("_", " ")
        header = headers.get(name) or _COLUMNS.get(name, (usual, ""))[0]
        return replace(column, name=header, minor=column.minor or name in _MINOR)


@cache
def _day(iso: str, year: bool) -> str:
    day = date.fromisoformat(iso)
    return f"{day.day} {day:%b}" + f" {day.year}" * year


def _for_readers(remarks: Iterable[str]) -> Sequence[str]:
    sentences = (re.split(r"(?<=\.) ", remark) for remark in remarks)
    kept = (" ".join(each for each in parts if not _FOR_THE_OPERATOR.search(each)) for parts in sentences)
    return list(filter(None, kept))
