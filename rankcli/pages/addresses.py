"""Where each team's page is. It depends on the name alone, so it stays as other teams come and go."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from hashlib import sha256

from rankcli.lazy import regex
from rankcli.text import fold

_LONGEST = 60
_PLAIN = regex("[a-z0-9]+( [a-z0-9]+)*")
# Windows keeps most of these for devices.
_RESERVED = regex(r"index|con|prn|aux|nul|(com|lpt)\d")


def addresses(names: Iterable[str]) -> dict[str, str]:
    return {name: f"teams/{_stem(fold(name))}" for name in names}


def _stem(key: str) -> str:
    """A name that loses something in its address gets a digest, after a `--` that no plain name has."""
    if _PLAIN.fullmatch(key) and len(key) <= _LONGEST and not _RESERVED.fullmatch(key):
        return key.replace(" ", "-")
    words = re.findall("[a-z0-9]+", unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode())
    return f"{'-'.join(words)[:_LONGEST].rstrip('-') or 'name'}--{sha256(key.encode()).hexdigest()[:10]}"
