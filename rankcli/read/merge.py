"""Several files as one set of games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.entries import Entries, interleave
from rankcli.model.games import PER_GAME, Games
from rankcli.model.labels import Labels
from rankcli.model.source import Absence, Source
from rankcli.numerics.keys import identify, occurrence
from rankcli.read.rows.timeline import YEAR
from rankcli.text import count, listing, squash


def merge(parts: Sequence[Games], sortable: bool) -> Games:
    """The parts share one numbering of the teams."""
    if len(parts) == 1:
        return parts[0]
    file = np.repeat(np.arange(len(parts)), [len(part) for part in parts])

    def joined(name: str) -> Any:
        arrays = [getattr(part, name) for part in parts]
        return None if any(array is None for array in arrays) else np.concatenate(arrays)

    dated = all(part.dated for part in parts)
    games = replace(
        parts[0],
        **{name: joined(name) for name in PER_GAME if name != "time"},
        time=joined("time") if dated or sortable else _running_clock(parts),
        season=Labels.join([p.season for p in parts if p.season]) if all(p.season for p in parts) else None,
        source=_joined_source(parts, file),
        dated=dated,
        venues_known=any(part.venues_known for part in parts),
        days_guessed=any(part.days_guessed for part in parts),
        date_doubt=_doubt(parts),
        rows=None,
        lineups=_joined_entries(parts),
        low_wins=any(part.low_wins for part in parts),
    )
    if not dated and any(part.dated for part in parts):
        undated = listing(part.source.name for part in parts if not part.dated)
        games = replace(games, time=None, moment=None).noting(
            f"{undated} has no dates, so the files are taken in the order given."
        )
    games = _without_repeats(games, file, timed=games.time is not None and (dated or sortable))
    return games.in_time_order() if sortable else games


def _joined_entries(parts: Sequence[Games]) -> Entries | None:
    """Beside races, games are contests of two."""
    if all(part.lineups is None for part in parts):
        return None
    by_part = [(part.entries.sizes, part.entries.headcounts, part.entries.team) for part in parts]
    entries = Entries.of(*map(np.concatenate, zip(*by_part, strict=True)))
    if not any(part.racing for part in parts):
        return entries

    def scores(part: Games) -> Floats:
        if not part.scored or part.low_wins != any(each.low_wins for each in parts):
            return np.full(len(part.places), np.nan)
        return interleave(*part.stat("points")) if part.entries.score is None else part.entries.score

    place = np.concatenate([part.places for part in parts])
    return replace(
        entries, place=place, score=np.concatenate(list(map(scores, parts))), origin=np.arange(len(place))
    )


def _doubt(parts: Sequence[Games]) -> Any:
    doubt = next((part.date_doubt for part in parts if part.date_doubt), None)
    return doubt and replace(doubt, changes_order=True)


def _running_clock(parts: Sequence[Games]) -> Floats | None:
    """Without years, a file that starts before the last one ended is the next season."""
    clocks: list[Floats] = []
    for part in parts:
        if part.time is None:
            return None
        behind = np.nanmax(clocks[-1]) - np.nanmin(part.time) if clocks and not part.season else 0
        clocks.append(part.time + YEAR * np.ceil(max(behind, 0) / YEAR))
    return np.concatenate(clocks)


def _joined_source(parts: Sequence[Games], file: Ints) -> Source:
    starts = np.searchsorted(file, np.arange(len(parts)))

    def blank(part: Games) -> Labels:
        return Labels.blank(len(part))

    def stat(name: str) -> tuple[Floats, Floats]:
        sides = [p.stat(name) if name in p.source.stats else (np.full(len(p), np.nan),) * 2 for p in parts]
        return np.concatenate([home for home, _ in sides]), np.concatenate([away for _, away in sides])

    def column(name: str) -> Labels:
        headers = [next((h for h in p.source.columns if squash(h) == squash(name)), None) for p in parts]
        return Labels.join([p.column(h) if h else blank(p) for p, h in zip(parts, headers, strict=True)])

    def side_column(name: str) -> tuple[Labels, Labels]:
        sides = [p.side_column(name) if name in p.source.side_columns else (blank(p),) * 2 for p in parts]
        return Labels.join([home for home, _ in sides]), Labels.join([away for _, away in sides])

    def entry_column(name: str) -> Labels:
        return Labels.join(
            [p.fact(name) if name in p.source.facts else blank(p).take(p.entries.contest) for p in parts]
        )

    def title(row: int) -> str:
        return parts[file[row]].take(np.array([row - starts[file[row]]])).titles()[0] or ""

    def odds() -> Floats:
        return np.concatenate([np.full((len(p), 3), np.nan) if (o := p.odds()) is None else o for p in parts])

    def spreads() -> Floats:
        return np.concatenate([np.full(len(p), np.nan) if (s := p.spreads()) is None else s for p in parts])

    def absences() -> list[Absence]:
        return [
            replace(each, beside=start + game)
            for part, start in zip(parts, starts.tolist(), strict=True)
            for each, game in part.absences()
        ]

    def everywhere(attribute: str, load: Callable[[str], Any]) -> dict[str, Any]:
        return {
            name: cache(partial(load, name)) for part in parts for name in getattr(part.source, attribute)
        }

    return Source(
        f"the set of {len(parts)} files",
        lambda row: parts[file[row]].place(row - starts[file[row]]),
        everywhere("stats", stat),
        everywhere("columns", column),
        everywhere("side_columns", side_column),
        cache(odds) if any(part.source.odds for part in parts) else None,
        sum(part.source.skipped for part in parts),
        parts[0].source.date_header,
        everywhere("facts", entry_column) if any(part.racing for part in parts) else {},
        title if any(part.source.title for part in parts) else None,
        cache(absences),
        any(part.source.endings for part in parts),
        cache(spreads) if any(part.source.spreads for part in parts) else None,
    )


def _without_repeats(games: Games, file: Ints, timed: bool) -> Games:
    """A dated game that is in two files counts once, and a result replaces its fixture."""
    first, second = games.identities()
    flipped, sides = first > second, [np.minimum(first, second), np.maximum(first, second)]
    outcome: list[Any] = [np.where(flipped, 1 - games.result, games.result)]
    if games.racing:
        entries = games.entries
        finishes = np.add.reduceat(
            entries.identities() * entries.spans(games.places)[0], entries.first_side[:-1]
        )
        outcome = [finishes * games.played]
    scored = "points" in games.source.stats and not games.racing
    if scored:
        home, away = games.stat("points")
        outcome += [np.where(flipped, away, home), np.where(flipped, home, away)]
    meeting = identify(*sides, *([games.time] if timed else []))
    version = identify(meeting, *outcome)
    if timed and games.moment is not None:
        # Two results at different times of one day are two games. A fixture's time may still change.
        version = identify(version, np.where(games.played, games.moment, 0))
    copies = identify(version, occurrence(identify(version, file)))
    repeated = occurrence(copies) > 0
    if not timed:
        return _noting_overlap(games, file, repeated, scored)

    files_with_it = np.bincount(copies)[copies]
    played = games.played
    results_elsewhere = (
        np.bincount(meeting, played)[meeting] - np.bincount(own := identify(meeting, file), played)[own]
    )
    superseded = ~played & (results_elsewhere > 0)
    unmatched = played & (files_with_it == 1)
    if games.moment is not None:
        meeting = identify(meeting, games.moment)
        own = identify(meeting, file)
    clash = unmatched & (np.bincount(meeting, unmatched)[meeting] > np.bincount(own, unmatched)[own])
    if scored and clash.any():
        one = int(np.argmax(clash))
        other = int(np.argmax(clash & (meeting == meeting[one]) & (file != file[one])))
        raise DataError(
            f"{games.describe(one)} has a different score in {games.place(other)}, on the same day. "
            "Correct one, or pass only the newer file."
        )
    if (twice := np.flatnonzero(repeated & played)).size:
        games = games.noting(
            f"Found in more than one file and counted once: {count(len(twice), 'game')}, starting with "
            f"{games.describe(twice[0])}."
        )
    return games.take(~repeated & ~superseded)


def _noting_overlap(games: Games, file: Ints, repeated: Bools, scored: bool) -> Games:
    """Without dates, equal rows may be separate games, so they all count. Many of them deserve a word."""
    sizes = np.bincount(file, games.played)
    if (twice := np.flatnonzero(repeated & games.played)).size >= max(
        1, sizes.min() * (0.5 if scored else 1)
    ):
        return games.noting(
            f"{count(len(twice), 'game')} had the same teams and result in two files, starting with "
            f"{games.describe(twice[0])}. Without dates to tell, each was counted every time."
        )
    return games
