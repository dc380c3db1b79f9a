"""The kinds of picture that a report may have. Entries come best first, and a writer draws as many as fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rankcli.lazy import Floats
from rankcli.model.columns import Column


@dataclass(frozen=True)
class Dots:
    """A value for each name, and perhaps its 95% interval."""

    names: Sequence[str]
    ranks: Sequence[int | None]
    values: Sequence[float]
    interval: tuple[Sequence[float], Sequence[float]] | None = None


@dataclass(frozen=True)
class Scatter:
    """Two qualities of each name, drawn so that the best are at the top right."""

    names: Sequence[str]
    across: Column
    upward: Column


@dataclass(frozen=True, eq=False)
class Bumps:
    """Each name's rank in each period."""

    names: Sequence[str]
    periods: Sequence[int | str]
    ranks: Floats


@dataclass(frozen=True)
class Curve:
    """Forecast chances against the shares that came true. A `yardstick` is dashed."""

    name: str
    forecast: Sequence[float]
    observed: Sequence[float]
    yardstick: bool = False


@dataclass(frozen=True)
class Calibration:
    curves: Sequence[Curve]


@dataclass(frozen=True, eq=False)
class Places:
    """Each name's chance of each finishing place, or else of reaching each of some `rounds`."""

    names: Sequence[str]
    chances: Floats
    rounds: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class HeatMap:
    """A figure for each name against each. Colours part at the `middle`, if there is one."""

    names: Sequence[str]
    cells: Floats
    middle: float | None = None


Drawing = Dots | Scatter | Bumps | Calibration | Places | HeatMap
