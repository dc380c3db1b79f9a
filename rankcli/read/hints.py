"""What the user, or another file of the same run, has said about how to read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo

Choices = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Hints:
    """`choices` are `--column`'s roles and headers, and `assumed` is `--assume`'s reading of each topic."""

    choices: Choices = ()
    assumed: Mapping[str, str] = field(default_factory=dict)
    date_format: str | None = None
    timezone: tzinfo | None = None
    day_first: bool | None = None

    @property
    def low_wins(self) -> bool:
        return self.assumed.get("winner") == "low-score"
