"""Home-made headers, such as `plyr`, `rnk.ovr` and `Time (s)`, in the words of the vocabulary."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.columns.header_ways import stated_way
from rankcli.read.columns.headers import words_of
from rankcli.read.columns.measures import SIDE_HEADERS, entrant_columns, measures_named
from rankcli.text import squash

_REMARK = regex(r"(?<=\S) ?[(\[]([^()\[\]]*)[)\]]")
_NAME_PARTS = frozenset(" ".join(vocabulary.NAME_PARTS).split()) - {"first", "last"}


def spelt_out(header: str) -> list[str]:
    """Its words in full, without a unit or a remark in brackets. One that narrows it down stays."""
    bare = _REMARK.sub(lambda found: found[0] * _narrows(found[1]), header[:100])
    whole = vocabulary.SHORT_WORDS.get(squash(bare))  # O/A is one word
    return [whole] if whole else [_in_full(word) for word in words_of(bare)]


def plain_keys(headers: Sequence[str], keys: Sequence[str] | None = None) -> tuple[str, ...]:
    """Unknown `keys` become the known ones that they stand for, unless two would then be the same."""
    keys = list(map(squash, headers)) if keys is None else keys
    plain = [
        _plain_key(headers[at]) if at < len(headers) and key == squash(headers[at]) else key
        for at, key in enumerate(keys)
    ]
    uses = Counter(plain)
    return tuple(new if uses[new] == 1 else old for old, new in zip(keys, plain, strict=True))


@lru_cache(4096)
def _plain_key(header: str) -> str:
    if _is_known(key := squash(header)) or len(header) > 100:
        return key
    if (first := squash(header.partition("/")[0])) in vocabulary.PLACES and measures_named(key[len(first) :]):
        return first  # Place/Points has whichever the event gives
    # JSON's timing.totalTime is a total time, but its qualifying.position is no position.
    path, _, last = header.rpartition(".")
    inner = bool(path) and " " not in header and not _narrows(path) and squash(last) != "name"
    inner |= squash(last) in _NAME_PARTS and not re.search(f"\\d|{vocabulary.NOT_PEOPLE}", path.lower())
    for text in (header, last)[: 1 + inner]:
        words = [word for word in spelt_out(text) if word not in vocabulary.IDLE_WORDS]
        # S alone may stand for anything.
        timed = ["time" if word in vocabulary.TIME_UNITS and key != "s" else word for word in words]
        for each in (words, dict.fromkeys(timed)):
            if _is_known("".join(each)):
                return "".join(each)
    return _named_thing(words_of(header)) or key


def _named_thing(words: Sequence[str]) -> str:
    """The known word in `Nombre del equipo`, or in `Nazwa drużyny`, where its ending has changed."""
    rest = [word for word in words if word not in vocabulary.NAME_OF]
    if len(rest) != 1 or words[0] not in vocabulary.NAMES_OF_THINGS:
        return ""
    stems = rest[0], rest[0][:-1], rest[0][:-1] + "a", rest[0][:-1] + "а"
    found = next((stem for stem in stems if len(stem) > 2 and _is_known(stem)), "")
    return "teamname" if found in vocabulary.SIDE_WORDS.split() else found * (not measures_named(found))


def _is_known(key: str) -> bool:
    worded = f"{vocabulary.CONTEST_HEADER}|{vocabulary.ORDER_HEADER}|{vocabulary.FIELD_HEADER}"
    return bool(
        key in _NAME_PARTS
        or re.fullmatch(f"({vocabulary.BEFORE_A_NAME_PART})(first|last)(name)?", key)
        or key in SIDE_HEADERS
        or measures_named(key)
        or entrant_columns([key])
        or re.fullmatch(f"{worded}|{vocabulary.START_NUMBERS}|{vocabulary.LAPS}", key)
    )


def _narrows(remark: str) -> bool:
    if stated_way(remark):
        return False
    words = re.sub(
        r"^best (to worst|first)$|^1 (wins?|best|first)$", "", " ".join(map(_in_full, words_of(remark)))
    )
    return bool(re.search(rf"\d|{vocabulary.NOT_FINISHES}|opp|team|club|home|away", words))


@cache
def _slips() -> dict[str, str]:
    """What becomes of a word with an inner letter lost, doubled or changed with the next."""
    found = {}
    for word in vocabulary.MISTYPED.split():
        for at in range(1, len(word) - 1):
            head, letter, tail = word[:at], word[at], word[at + 1 :]
            for slip in (head + tail, head + 2 * letter + tail, head + tail[0] + letter + tail[1:]):
                found[slip] = word
    return {slip: word for slip, word in found.items() if slip not in vocabulary.NOT_SLIPS}


@lru_cache(4096)
def _in_full(word: str) -> str:
    """People shorten a word by leaving out its vowels."""
    if word in vocabulary.SHORT_WORDS:
        return vocabulary.SHORT_WORDS[word]
    if word in _slips() and not _is_known(word):
        return _slips()[word]
    if len(word) < 3 or not re.fullmatch("[a-z][b-df-hj-np-tv-z]+", word) or measures_named(word):
        return word
    letters = re.compile(".*".join(word) + "[aeiou]?")
    found = [each for each in vocabulary.SHORTENED.split() if letters.fullmatch(each)]
    return found[0] if len(found) == 1 else word
