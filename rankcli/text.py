"""Comparing users' words, and putting them into sentences."""

import unicodedata
from collections.abc import Iterable

from rankcli.lazy import regex

# Terminal controls, line separators, direction overrides, and what XML forbids.
CONTROL = regex("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_TYPOGRAPHY = str.maketrans("‘’ʼ“”‐‑–—−", "'''\"\"-----", "\u200b\ufeff\u00ad")
_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_ACCENTS = regex("[\u0300-\u036f]")
_NOT_ALPHANUMERIC = regex(r"[\W_]+")


def visible(text: str) -> str:
    """The text with each control character spelt out, as in `\\x1b`."""
    if text.isprintable():
        return text
    return CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def fold(text: str) -> str:
    """What is left of a name or value when case, spacing and typography do not count."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return visible(" ".join(text.split())).casefold()


def squash(text: str) -> str:
    """Letters and digits only, without accents: `Home Team` and `home_team` both give `hometeam`."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_MARKS).decode().lower()
    return _NOT_ALPHANUMERIC.sub("", unaccented(unicodedata.normalize("NFKD", text).casefold()))


def unaccented(text: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare)  # Korean syllables are whole again


def slug(text: str) -> str:
    """As the name of a field: `Quarter-final` gives `quarter_final`."""
    return _NOT_ALPHANUMERIC.sub("_", fold(text)).strip("_")


def guard(text: str) -> str:
    """A CSV cell that no spreadsheet will run as a formula."""
    return "'" + text if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and guard(text[1:]) == text else text


def quoted(value: str) -> str:
    return f"'{value[:57]}...'" if len(value) > 60 else f"'{value}'"


def count(number: float, noun: str, plural: str | None = None) -> str:
    figure = f"{number:,.0f}" if number == round(number) else f"{number:,.1f}"
    return f"{figure} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], most: int = 6, last: str = "and") -> str:
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choices, with a space before it; empty when none is near."""
    from difflib import get_close_matches

    typed = fold(word)
    by_key = {fold(choice): choice for choice in choices}
    near = [key for key in by_key if len(typed) > 2 and typed in key][:3]
    near = near or get_close_matches(typed, by_key, n=1)
    return f" Did you mean {listing((quoted(by_key[key]) for key in near), last='or')}?" if near else ""
