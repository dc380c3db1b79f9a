"""The backup of Board Game Stats, an app that logs every play, even those that nobody can lose."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from rankcli.read.tables.flattening import Record, are_objects
from rankcli.read.tables.references import names_by_id
from rankcli.read.tables.sheet import as_text
from rankcli.text import count, listing

# The app keeps a score as it was typed, such as 82+77-5.
_TERM = r"[+-]?\d{1,12}(?:\.\d+)?"


@dataclass
class Plays:
    """A record for each player of each contest, after its play's number; and the plays that need a note."""

    records: list[tuple[int, Record]] = field(default_factory=list)
    remarks: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def notes(self, name: str) -> list[str]:
        return [
            remark.format(f"{count(len(plays), 'play')} of {name}") + f": {listing(map(str, plays), most=8)}."
            for remark, plays in self.remarks.items()
        ]


def read_plays(document: Any) -> Plays | None:
    """None for any other document."""
    lists = [
        document.get(key) if isinstance(document, dict) else None for key in ("plays", "players", "games")
    ]
    if not all(map(are_objects, lists)):
        return None
    plays, people = document["plays"], document["players"]
    entries = [play.get("playerScores", []) for play in plays]
    if not (all(map(are_objects, entries)) and any("playerRefId" in each for own in entries for each in own)):
        return None
    names, games = names_by_id(people), {str(game.get("id")): game for game in document["games"]}
    unknown = {str(each.get("id")) for each in people if each.get("isAnonymous")}
    # Old backups do not say which games are cooperative, but in those everyone always shares the outcome.
    contested = {
        str(play.get("gameRefId")) for play, own in zip(plays, entries, strict=True) if _have_a_loser(own)
    }
    found = Plays()
    for number, (play, everyone) in enumerate(zip(plays, entries, strict=True), 1):
        game = games.get(str(play.get("gameRefId")), {})
        known = [each for each in everyone if str(each.get("playerRefId")) not in unknown]
        teams = [as_text(each.get("team")) if play.get("usesTeams") else "" for each in known]
        setting = game.get("highestWins") is not False
        places = _places(known, _high_wins(known, setting))
        reason = _why_no_contest(play, game, known, teams, places)
        if not reason and str(play.get("gameRefId")) not in contested and _won_together(known):
            reason = "everyone won, as in a cooperative game"
        if reason:
            found.remarks[f"Skipped {{}} ({reason})"].append(number)
            continue
        if len(known) < len(everyone):
            found.remarks["Left the anonymous players out of {}"].append(number)
        if any(each.get("score") and _score(each) is None for each in known) and not _are_ranked(known):
            found.remarks[
                "Could not read the scores, and so told only the winners from the rest, in {}"
            ].append(number)
        if places != _places(known, setting):
            found.remarks[
                "Ordered the scores as the winner's suggests, against the game's setting, in {}"
            ].append(number)
        about = {"play": number, "date": play.get("playDate"), "game": game.get("name")}
        for each, team, place in zip(known, teams, places, strict=True):
            player = str(each.get("playerRefId"))
            place = (
                min(own for own, side in zip(places, teams, strict=True) if side == team) if team else place
            )
            record = {"player": names.get(player, player).strip(), "team": team, "place": place}
            found.records.append((number, about | record))
    return found


def _why_no_contest(
    play: Record, game: Record, players: Sequence[Record], teams: Sequence[str], places: Sequence[int]
) -> str:
    if play.get("ignored"):
        return "ignored in the app"
    together = game.get("cooperative") and not _have_a_loser(players)
    if together or len(set(teams) - {""}) + teams.count("") < 2:
        return "solo or cooperative"
    return "" if max(places) > 1 or players[0].get("winner") else "no result"


def _have_a_loser(players: Sequence[Record]) -> bool:
    return len({bool(each.get("winner")) for each in players}) > 1


def _won_together(players: Sequence[Record]) -> bool:
    """Two with a score each may well have tied."""
    tied = len(players) == 2 and all(_score(each) is not None for each in players)
    return not tied and all(each.get("winner") for each in players)


def _high_wins(players: Sequence[Record], setting: bool) -> bool:
    """One play may be scored the other way from its game."""
    scores = [score for each in players if (score := _score(each)) is not None]
    best = {_score(each) for each in players if each.get("winner")}
    return max(scores) in best if scores and len(best & {min(scores), max(scores)}) == 1 else setting


def _places(players: Sequence[Record], high_wins: bool) -> list[int]:
    """The winners come first, since the app lets a tiebreak or a player overrule the scores."""
    won = [bool(each.get("winner")) for each in players]
    scores = [score for each in players if (score := _score(each)) is not None]
    order: Sequence[float] = [0] * len(players)
    if _are_ranked(players):
        order = [each["rank"] for each in players]
    elif players and len(scores) == len(players):
        order = [-score if high_wins else score for score in scores]
    keys = [(False, 0) if first else (True, own) for first, own in zip(won, order, strict=True)]
    return [1 + sum(other < key for other in keys) for key in keys]


def _are_ranked(players: Sequence[Record]) -> bool:
    return all(isinstance(each.get("rank"), int) and each["rank"] > 0 for each in players)


def _score(player: Record) -> float | None:
    text = str(player.get("score")).replace(" ", "")[:200]
    whole = re.fullmatch(rf"{_TERM}(?:(?=[+-]){_TERM})*", text)
    return sum(map(float, re.findall(_TERM, text))) if whole else None
