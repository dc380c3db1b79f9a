"""A side's header that spans its players' columns, as merged cells leave it: `Team A,,Team B,`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import role_names, team_candidates
from rankcli.read.values import marks
from rankcli.read.values.kinds import Kind

_LONGEST_CODE, _FEWER_CLUBS = 4, 0.8


def spanned_sides(probe: Probe) -> dict[str, tuple[int, ...]]:
    """Each side's columns, under its role. Empty unless both have as many, with names in each."""
    headers = probe.sheet.headers
    if all(headers) or probe.columns.forced:
        return {}

    def is_spanned(at: int) -> bool:
        return at not in probe.columns.ignored and not headers[at] and _holds_names(probe, at)

    for family, sides in team_candidates(probe.columns).items():
        firsts = [side[0].column for side in sides]
        spans = [(at, *takewhile(is_spanned, range(at + 1, len(headers)))) for at in firsts]
        # Beside a host, the next column is more likely its town or its nickname.
        if family != "home" and len(spans[0]) == len(spans[1]) > 1 and probe.kind(firsts[0]) is Kind.TEXT:
            return {} if _are_clubs(probe, spans) else dict(zip(role_names(family), spans, strict=True))
    return {}


def _are_clubs(probe: Probe, spans: Sequence[tuple[int, ...]]) -> bool:
    """Unlike partners, several players have the same one, and none is ever first."""
    first, rest = ({name for span in spans for name in probe.names(span[at])} - {""} for at in (0, 1))
    return first.isdisjoint(rest) and len(rest) < _FEWER_CLUBS * len(first)


def _holds_names(probe: Probe, column: int) -> bool:
    """And not a country's code, a result or the word between two sides."""
    if probe.kind(column) is not Kind.TEXT or len(probe.sample(column)) < 2:
        return False
    return not probe.mostly(
        column,
        lambda cell: (
            not cell[0].isalpha() or marks.is_flag(cell) or (cell.isupper() and len(cell) <= _LONGEST_CODE)
        ),
    )
