"""Weeks, dates, seasons and stages that are given once, in a row above their games."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from rankcli.lazy import np, regex
from rankcli.model.games import Stage
from rankcli.model.labels import Labels
from rankcli.read.audit.rows import Audit
from rankcli.read.columns.layout import Layout
from rankcli.read.values import dates, rounds
from rankcli.read.values.kinds import Kind, kind_of
from rankcli.text import count, quoted

_SEASON = regex(r"(season|saison|temporada) ?\d[\d/-]*|(19|20)\d\d([/-](20)?\d\d)?( season)?", re.IGNORECASE)
_PARTS = regex(r" [-–—|] |: |[()]")


def heading(cell: str) -> dict[str, str]:
    """What a divider such as `Week 3 - 20 Sep 2025` gives, by role."""
    found = {}
    for part in (part.strip("#=*-_: ") for part in _PARTS.split(cell[:200])):
        if _SEASON.fullmatch(part):
            found["season"] = part
        elif kind_of(part) in (Kind.DATE, Kind.SCORE) and dates.looks_like_date(part):
            found["date"] = part
        elif not part[:1].isdigit() or not part[-1:].isdigit():
            if rounds.round_number(part) is not None or rounds.teams_left(part):
                found["week"] = part
            if rounds.stage_of(part) is not Stage.LEAGUE or rounds.is_league(part):
                found["phase"] = part
    return found


def with_dividers(audit: Audit, layout: Layout, switched_off: Collection[str]) -> Layout:
    """Gives the audit's sheet a column for each role that its dividers hold, or fills in the one it has."""
    sheet = audit.sheet
    rows = [
        row for reason in ("divider", "repeated header", "comment") for row in audit.skipped.get(reason, ())
    ]
    if not rows:
        return layout
    columns = [sheet.column(at) for at in range(min(len(sheet.headers), max(layout.teams) + 3))]
    said: dict[str, dict[int, str]] = defaultdict(dict)
    above = [(-1, cells) for cells in sheet.above[-3:]]
    for row, cells in [*above, *((row, [column[row] for column in columns]) for row in sorted(rows))]:
        for cell in filter(None, cells):
            for role, text in heading(cell).items():
                said[role][int(row)] = text
    singles = dict(layout.singles)
    for role, texts in said.items():
        starts = np.array(list(texts))
        under = np.searchsorted(starts, np.arange(sheet.length), side="right")
        # A date in a title or a footer says when the file was made.
        if role in switched_off or (role != "phase" and len(np.unique(under[audit.live & (under > 0)])) < 2):
            continue
        if role == "phase" and not any(row >= 0 for row in texts):
            continue
        labels, sheet = Labels(under, ["", *texts.values()]), audit.sheet
        if role in singles:
            own = sheet.column(singles[role])
            if own.where(bool)[audit.live].all():
                continue
            labels = Labels(
                np.where(own.where(bool), own.codes + len(labels.values), under),
                [*labels.values, *own.values],
            )
        at = singles.setdefault(role, len(sheet.headers))
        audit.sheet = sheet.with_columns({at: labels}, [role] * (at == len(sheet.headers)))
        audit.guesses.record(
            f"a divider row gives the {role} of the games below it",
            f"it has {count(len(texts), 'row')} such as {quoted(labels.values[1])}",
            f"--column {role}=",
            matters=False,
        )
    return replace(layout, singles=singles)
