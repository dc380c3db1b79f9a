"""How a method is declared."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rankcli.model.ratings import Ratings
from rankcli.settings.options import Option


@dataclass(frozen=True, eq=False)
class Method:
    """Everything that the tool knows about a method. docs/python.md describes each field."""

    rate: Callable[..., Ratings]
    summary: str
    name: str = ""
    use_when: str = ""
    explanation: str = ""
    stat: str = "points"
    options: Sequence[Option] = ()
    extras: Sequence[str] = ()
    lower_is_better: Sequence[str] = ()
    on_rating_scale: Sequence[str] = ()
    plotted: tuple[str, str] | None = None
    members: bool = False
    races: bool = True
    terms: bool = False
    blends: bool = False
    signed: bool = False
    ratio_scale: bool = False
    sequential: bool = False
    timed: bool = False
    evidence: bool = False
    decays: bool = False
    probabilistic: bool = False
    calibrated: bool = False
    levels: bool = False
    prior_scale: Callable[..., tuple[float, float]] | None = None
    weighs_prior: bool = True
    carries: Sequence[str] = ()
    forecast_defaults: Mapping[str, Any] = field(default_factory=dict)
    package: str = ""


def method(**declaration: Any) -> Callable[[Callable[..., Ratings]], Method]:
    """Declare a function of `Credits` and its options to be a method."""
    return lambda rate: Method(rate, name=rate.__name__, **declaration)
