"""Comparing names, however they are typed."""

from __future__ import annotations

import re
import unicodedata

from rankcli.lazy import Floats, np, regex
from rankcli.model.labels import Labels
from rankcli.text import fold

# A poll rank or a seed before a name, and a rating or a record after one.
_RANK_BEFORE = regex(
    r"(?P<mark>[(\[]#?\d{1,3}\.?[)\]]\s*|(?:#\d?|No\. ?)\d{1,2}\s+)(?P<name>\S.*)", re.DOTALL
)
_PARTICLE = regex(r"(?i)(d[aei]|del|della|du|l[ae]|van|von|el|al|san|st\.?) ")
_RANK_AFTER = regex(r"(?P<name>.*\S)(?P<mark> ?[(\[]#?\d{1,4}(?:\.|(?:-\d{1,3}){1,2})?[)\]])", re.DOTALL)
VENUE_MARK = regex(r"(@ ?|at |vs\.? |v\.? )(?=\S)")


def tidy_name(cell: str) -> str:
    """A name with single spaces and composed accents. An id may have been through a float."""
    name = " ".join((cell if cell.isascii() else unicodedata.normalize("NFC", cell)).split())
    return name[:-2] if name.endswith(".0") and name[:-2].isdigit() else name


def split_rank(cell: str) -> tuple[str, str]:
    """`(8) Florida` as its mark and its name. The mark is empty where there is none."""
    found = _RANK_BEFORE.fullmatch(cell) if cell[:1] in "([#N" else None
    found = found or (_RANK_AFTER.fullmatch(cell) if cell[-1:] in ")]" else None)
    if cell.endswith("*") and len(name := cell.strip("* ")) > 1:  # a winner in bold, or a footnote
        return "*", name
    return (found["mark"], found["name"]) if found else ("", cell)


def told_apart(name: str, mark: str) -> str:
    """A namesake, shown as `Ana [7]`. The no-break space keeps the mark from being taken for a rank."""
    return f"{name}\N{NO-BREAK SPACE}[{mark}]"


def split_score(cell: str) -> tuple[str, str] | None:
    """`Ash 3` as its name and its score."""
    *name, score = cell.rsplit(maxsplit=1) or [""]
    return (name[0].rstrip(" :"), score) if name and len(score) < 4 and score.isdecimal() else None


def without_venue(cell: str) -> str:
    return cell[mark.end() :] if (mark := VENUE_MARK.match(cell)) else cell


def loose_key(cell: str) -> str:
    """What is left of a name for telling whether two cells mean the same side."""
    return fold(split_rank(without_venue(cell))[1]).removesuffix(".0")


def which_side(named: Labels, first: Labels, second: Labels) -> Floats:
    """1 where a row names its first side, 0 where it names the second, and NaN elsewhere."""
    share = np.full(len(named.codes), np.nan)
    for key in (loose_key, fold):  # the exact spelling has the last word
        index: dict[str, int] = {}
        name, *sides = (
            column.spread([index.setdefault(key(cell), len(index)) for cell in column.values], np.int32)
            for column in (named, first, second)
        )
        share[name == sides[1]], share[name == sides[0]] = 0, 1
    return share


def whole_name(given: str, family: str) -> str:
    """Either part may have the other in it already."""
    if given.endswith(f" {family}"):
        return given
    # Luca De Luca's surname only ends as his name does.
    whole = " " in family and f" {given} " in f" {family} " and not _PARTICLE.match(family)
    return family if whole else f"{given} {family}".strip()
