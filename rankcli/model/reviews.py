"""Users' ratings of items."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rankcli.lazy import Floats, Ints


@dataclass(frozen=True, eq=False)
class Reviews:
    """`user`, `item` and `rating` have an entry for each rating. `facts` have one for each item."""

    users: Sequence[str]
    items: Sequence[str]
    user: Ints
    item: Ints
    rating: Floats
    facts: Mapping[str, Sequence[str]]
    notes: Sequence[str]
