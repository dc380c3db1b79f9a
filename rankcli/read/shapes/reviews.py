"""A row for each rating that a user gave an item."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rankcli.errors import UnsuitedError
from rankcli.read import vocabulary
from rankcli.read.tables.sheet import Sheet
from rankcli.text import squash

_WORDS = {role: words.split() for role, words in vocabulary.REVIEW_FILE.items()}


def review_columns(keys: Sequence[str]) -> dict[str, int]:
    """Those of the user, the item and the rating that the headers give."""
    bare = [re.sub("(?<=...)(id|name|title)$", "", key) for key in keys]
    found = {role: [bare.index(word) for word in words if word in bare] for role, words in _WORDS.items()}
    return {role: columns[0] for role, columns in found.items() if columns}


def refuse_reviews(sheet: Sheet) -> None:
    keys = list(map(squash, sheet.headers))
    if len(found := review_columns(keys)) == len(_WORDS) and {"win", "won", "winner"}.isdisjoint(keys):
        raise UnsuitedError(
            f"{sheet.name} holds users' ratings of items, in column {sheet.title(found['rating'])}, and not "
            "games. rank critics ranks the items."
        )
