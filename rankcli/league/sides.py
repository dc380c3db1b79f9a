"""What a side of a bracket may be: a team, a bye, the winner or loser of a match, or a place in a table."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rankcli.choose.sections import Sections
from rankcli.errors import DataError
from rankcli.lazy import regex
from rankcli.league.bracket import BYE, From, Place, Side
from rankcli.model.games import Games
from rankcli.read import vocabulary
from rankcli.read.rankings import team_finder
from rankcli.text import fold, listing, quoted, squash, suggestion

_MATCH = r"(?:(?:match|game|tie|m|g) ?#?)?"
_FROM = regex(r"(winners?|w|losers?|l)(?: of)?(?: the)?[ .:-]*(.+)")
_WORDS_FOR_PLACES = {
    r"winners?|first|champions?": "1",
    r"runners?[ -]?up|second": "2",
    "third": "3",
    "fourth": "4",
}
_FILLERS = regex(r"\b(seed|place|placed|no|in|of|the|group|pool)\b|(?<=\d)(st|nd|rd|th)\b")


@dataclass(frozen=True, eq=False)
class SideReader:
    """`matches` has each match's name, and `seeded` the team of each seed, by their squashed spellings."""

    games: Games
    find_groups: Callable[[], Sections | None] = lambda: None
    matches: Mapping[str, str] = field(default_factory=dict)
    seeded: Mapping[str, int] = field(default_factory=dict)

    @cached_property
    def groups(self) -> Sections | None:
        return self.find_groups()

    def team(self, text: str, where: str) -> int:
        if (team := self._named(text)) < 0:
            advice = suggestion(text, self.games.teams)
            advice += " Spell it as the games do. For a newcomer, add a fixture of theirs to the games."
            if len(pair := re.split(r" vs?\.? | ?[,;\t] ?", text)) == 2 and min(map(self._named, pair)) >= 0:
                advice = " For a match on each line, use two columns headed team1,team2."
            raise DataError(
                f"{where} has {quoted(text)}, which is not a team in {self.games.source.name}.{advice}"
            )
        return team

    def side(self, text: str, where: str) -> Side:
        if not text:
            raise DataError(f"{where} has a blank side. Name a team, or write bye.")
        if (team := self._named(text)) >= 0:
            return team
        if re.fullmatch(vocabulary.BYE, fold(text)):
            return BYE
        if not text.isdecimal() and squash(text) in self.matches:
            return From(self.matches[squash(text)])
        if (source := _FROM.fullmatch(fold(text))) and (match := self._match(source[2])):
            return From(match, loser=source[1][0] == "l")
        if place := self._place(text, where):
            return place
        if source and re.match(r"(winner|loser)s? |[wl]\d+$", fold(text)):
            names = list(self.matches.values())
            raise DataError(
                f"{where} has {quoted(text)}, but there is no match or group "
                f"{quoted(text[-len(source[2]) :])}."
                + (suggestion(source[2], names) or f" The matches are {listing(names, most=12)}.")
            )
        return self.team(text, where)

    @cached_property
    def _find(self) -> Callable[[str], int]:
        return team_finder(self.games)

    def _named(self, text: str) -> int:
        return self.seeded.get(squash(text), self._find(text))

    def _match(self, text: str) -> str | None:
        bare = {re.sub(f"^{_MATCH}", "", key): name for key, name in self.matches.items()}
        return self.matches.get(squash(text)) or bare.get(re.sub(f"^{_MATCH}", "", squash(text)))

    def _place(self, text: str, where: str) -> Place | None:
        """`3`, `seed 3`, `1A`, `AFC 2` or `runner-up of Group B`."""
        words = fold(text)
        for pattern, number in _WORDS_FOR_PLACES.items():
            words = re.sub(rf"^({pattern})\b(?! (of )?\d+$)", f"{number} ", words)
        key = squash(_FILLERS.sub(" ", words))
        if not re.search(r"\d", key):
            return None
        labels = (
            [squash(_FILLERS.sub(" ", fold(label))) for label in self.groups.labels] if self.groups else [""]
        )
        for form in (r"([1-9]\d{{0,3}}){}", r"{}([1-9]\d{{0,3}})"):
            for group, label in enumerate(labels):
                if (found := re.fullmatch(form.format(re.escape(label)), key)) and (
                    label or not all(map(str.isdecimal, self.games.teams))
                ):
                    return Place(group, int(found[1]))
        if re.fullmatch(r"[1-9][a-z]|[a-z][1-9]|[1-9]\d?" if self.groups else r"[1-9][a-z]", key):
            advice = (
                f"the tables are {listing(self.groups.labels, most=12)}. Write it as in "
                f"{quoted('1 ' + self.groups.labels[0])}."
                if self.groups
                else "the teams are in no groups. Give a --teams file with the columns team,group."
            )
            raise DataError(f"{where} has {quoted(text)}, which looks like a place in a table, but {advice}")
        return None
