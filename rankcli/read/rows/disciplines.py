"""Contests whose labels say which way they are won: a game, an event, a metric or a unit."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from rankcli.lazy import Bools, Floats, np
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.audit.entries import EntryAudit
from rankcli.text import quoted, squash


def labelled_ways(entries: EntryAudit, figures: Floats, key: str, usual: int) -> Floats:
    """For each entry, 1 where more wins, -1 where less does, and otherwise 0. `key` heads the `figures`.

    Only those that go against the `usual` way are noted.
    """
    ways, audit = np.zeros(len(figures)), entries.audit
    if "winner" in audit.guesses.assumed:
        return ways
    for column, labels, way, rows in _labels(entries, figures, key):
        if (own := (entries.count(rows.repeat(entries.width)) > 0) & (ways == 0)).any():
            ways[own] = way
            if way != usual:
                # To confirm one way for the whole file would now change it.
                made = audit.guesses.made
                made[:] = [replace(each, confirm="") if "winner=" in each.confirm else each for each in made]
                lines, title = audit.lines(np.flatnonzero(rows)), audit.sheet.title(column)
                audit.guesses.record(
                    f"the {'higher' if way > 0 else 'lower'} figure wins ({lines})",
                    f"of {quoted(labels[int(rows.argmax())])} in column {title}",
                    f"--assume winner={'low' if way > 0 else 'high'}-score",
                )
    return ways


def _labels(entries: EntryAudit, figures: Floats, key: str) -> Iterator[tuple[int, Labels, int, Bools]]:
    sheet, awarded = entries.audit.sheet, bool(re.search(vocabulary.AWARDS, key))
    measured = bool((figures[np.isfinite(figures)] % 1).any()) and not awarded
    kinds = [vocabulary.GAMES_BY_WAY, *[vocabulary.EVENTS_BY_WAY] * (measured or key == "time")]
    for at, header in enumerate(sheet.headers):
        if at in entries.table.columns.ignored or re.search("stableford|profit|winnings|victory|vp", key):
            continue
        # A column may be headed by the game that it counts.
        if re.fullmatch(f"({vocabulary.LOW_SCORING_GAMES})(game|no|number)?", own := squash(header)):
            yield at, Labels(np.zeros(sheet.length, np.intp), [header]), -1, np.ones(sheet.length, bool)
        for headers, *both in [*kinds, *vocabulary.MEASURES_BY_WAY]:
            for way, words in zip((1, -1), both, strict=True) if re.fullmatch(headers, own) else ():
                titles = sheet.column(at).rewritten(squash)
                rows = titles.where(re.compile(words).fullmatch)
                if awarded:  # a golfer's points are no strokes
                    rows &= ~titles.where(lambda title: "golf" in title)
                yield at, sheet.column(at), way, rows
