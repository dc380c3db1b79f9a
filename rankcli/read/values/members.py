"""Several names in one cell, as in `Ana / Ben`. A club may have the same signs in its name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.text import fold, quoted

Members = Mapping[str, tuple[str, ...]]

_SEPARATORS = [regex(each) for each in vocabulary.BETWEEN_MEMBERS]
_PLAIN = regex("|".join(vocabulary.BETWEEN_MEMBERS[:4]))
# These also stand inside one name: Smith, John; Jean-Luc; Ortega y Gasset.
_DOUBTFUL = _SEPARATORS[5:]
_LIST = regex(r"[\[({]\s*(.*?),?\s*[\])}]", re.DOTALL)
_QUOTED = regex(r"""\s*(?:'([^']*)'|"([^"]*)")\s*(?:,|$)""")
_SPACE, _LISTING = regex(r"\s+"), regex("[,;]")
_AND = f"(?:and|&|{vocabulary.ANDS.replace(' ', '|')})"
_CLOSED_LIST, _COMMAS_AND = regex(rf"[^&]{{1,2000}},[^,&]{{0,60}} {_AND} [^,&]+"), regex(rf",? {_AND} |,")
_SIGNS, _NO_GAP = regex("[/&+=,]"), regex(r"(?<=[a-zß-ÿ])(?<!\bMc)(?<!\bMac)(?<!\b[DL][aei])(?=[A-ZÀ-Þ])")
_SPACED = regex(f", | (?:-|{vocabulary.ANDS.replace(' ', '|')}) ")
_AT_BOTH_ENDS = 0.1
_SAMPLE, _FEWEST_SIDES, _FEWEST_DOUBLES = 5000, 8, 3


@dataclass(frozen=True)
class Split:
    """`sure` is for lists, and for players who are seen with different partners."""

    members: Members
    evidence: str
    sure: bool


def listed(cell: str) -> tuple[str, ...] | None:
    """The names in a list as a program writes one: `['Ana', 'Ben']` or `[Ana, Ben]`."""
    if not (inner := _LIST.fullmatch(cell)):
        return None
    if not _QUOTED.sub("", inner[1]):
        return tuple(one or other for one, other in _QUOTED.findall(inner[1]))
    return _parts(inner[1], re.compile(",")) if "," in inner[1] and ":" not in inner[1] else None


def parted(cell: str) -> tuple[str, ...]:
    """The names in a cell that is known to hold several."""
    signs = [_COMMAS_AND] * bool(_CLOSED_LIST.fullmatch(cell)) + _SEPARATORS
    found = (names for each in signs if len(names := each.split(cell)) > 1)
    return listed(cell) or tuple(filter(None, map(str.strip, next(found, [cell]))))


def parted_alike(cells: Sequence[str], others: Iterable[str] = ()) -> Members:
    """Sides that are mostly of several. Only their usual sign parts them and `others`, so Mary-Jo is one."""
    usual = max((_PLAIN, *_SEPARATORS[4:]), key=lambda sign: sum(bool(sign.search(cell)) for cell in cells))
    return {
        cell: names for cell in (*cells, *others) if len(names := listed(cell) or _parts(cell, usual)) > 1
    }


def sides_in(cell: str) -> tuple[str, ...]:
    """Those of a cell such as `Ana & Ben, Cleo & Dev`. Empty for any other."""
    sides = _parts(cell[:2000], _LISTING) if _LISTING.search(cell) else ()
    return sides if len(sides) > 1 and all(map(_PLAIN.search, sides)) else ()


def lists_of(cells: Iterable[str], is_known: Callable[[str], bool]) -> Members:
    """The cells that list several names, if most of those also have a cell to themselves, as captains do."""
    lists = {cell: _parts(cell[:2000], _LISTING) for cell in cells if _LISTING.search(cell)}
    names = {name for each in lists.values() for name in each}
    known = sum(map(is_known, names))
    if len(lists) > 2 and known > 0.6 * len(names):
        return lists
    # In a short file few have had that turn yet, but no name has a semicolon in it.
    return {cell: each for cell, each in lists.items() if known and "; " in cell and "&" not in cell}


def with_lists_apart(sides: Members, find_lists: Callable[[set[str]], Members]) -> dict[str, tuple[str, ...]]:
    """With the names in place of each member that is itself a list. `find_lists` is given all the members."""
    lists = find_lists({name for names in sides.values() for name in names})
    return {
        cell: tuple(part for name in names for part in lists.get(name, (name,)))
        for cell, names in sides.items()
    }


def shared_places(cells: Sequence[str]) -> Members:
    """Under 2nd, the few cells such as `Ana / Ben` whose names all have cells of their own too."""
    alone, parts = set(map(fold, cells)), {cell: _parts(cell[:200], _SIGNS) for cell in cells}
    return {cell: each for cell, each in parts.items() if each[1:] and alone.issuperset(map(fold, each))}


def find_members(cells: Sequence[str], contests: Iterable[Sequence[str]]) -> Split | None:
    """`cells` are all the distinct sides, and `contests` has those of the first contests."""
    sample = [cell for cell in cells[:_SAMPLE] if cell and not cell.startswith("# ")]  # a comment is no side
    if 2 * sum(listed(cell) is not None for cell in sample) > len(sample):
        found = {cell: names for cell in cells if (names := listed(cell)) is not None}
        return Split(found, f"{quoted(next(iter(found)))} is a list", sure=True)
    text, contests = "\n".join(sample), list(contests)
    closed = 5 * sum(bool(_CLOSED_LIST.fullmatch(cell)) for cell in sample) > len(sample)
    for separator in (*[_COMMAS_AND] * closed, *_SEPARATORS, _PLAIN):
        sure = _judge(sample, contests, separator) if separator.search(text) else None
        if sure is False and separator in _SEPARATORS[:4]:
            sure = _judge(sample, contests, _PLAIN) or False  # partners may change only under another sign
        if sure or (sure is False and separator is not _PLAIN):
            # Whoever types Ana / Ben may also type Cy & Dee.
            wider = _PLAIN if sure and separator in _SEPARATORS[:4] else separator
            found = {cell: names for cell in cells if _is_parted(cell, names := _parts(cell, wider))}
            # Ana & Ben, Cleo & Dev has nobody called Ben, Cleo.
            found |= {
                cell: tuple(name for side in sides for name in _parts(side, wider))
                for cell in found
                if (sides := sides_in(cell))
            }
            found = with_lists_apart(found, lambda names: lists_of(names, names.__contains__))
            why = "its players have other partners too" if sure else "nearly all sides are written so"
            return Split(
                found,
                f"{quoted(max(found, key=lambda cell: len(found[cell]) > 1))} is one, and {why}",
                sure and wider not in _DOUBTFUL,
            )
    if _list_known_names(sample, contests):
        found = dict(lists_of(cells, lambda _: True))
        evidence = f"the names in {quoted(next(iter(found)))} also have cells of their own"
        return Split(found, evidence, sure=False)
    if _are_run_together(sample, contests):
        found = {cell: _parts(cell, _NO_GAP) for cell in cells}
        evidence = f"the names in {quoted(sample[0])} run together, and have other partners too"
        return Split(found, evidence, sure=False)
    if _are_given_names(sample, contests):
        found = {cell: _parts(cell, _SPACE) for cell in cells}
        evidence = f"the words of {quoted(sample[0])} come in any order, and with other partners"
        return Split(found, evidence, sure=False)
    return None


def may_be_pairs(cells: Sequence[str]) -> bool:
    """Too few to tell, but each has a sign in it."""
    sides = [cell for cell in cells[: 2 * _FEWEST_SIDES] if cell]
    if not 1 < len(sides) < 2 * _FEWEST_SIDES:
        return False
    # In Smith, John or Ortega y Gasset, no first part is another side's second.
    parts = [_parts(fold(cell), _SPACED) for cell in sides]
    shared = all(len(each) == 2 for each in parts) and not set.isdisjoint(*map(set, zip(*parts, strict=True)))
    return shared or (len(sides) < _FEWEST_SIDES and all(map(_PLAIN.search, sides)))


def _list_known_names(cells: Sequence[str], contests: Sequence[Sequence[str]]) -> bool:
    """Many sides are lists of those who are also seen alone. Miami, Ohio is one of a few."""
    lists, alone = lists_of(cells, lambda _: True), set(cells)
    known = [name in alone for name in {name for names in lists.values() for name in names}]
    # Smith, John would be written so on both sides.
    one_sided = all(len(contest) == 2 and contest[0] not in lists for contest in contests)
    if sum(known) <= (0 if one_sided else 0.6) * len(known):
        return False
    fields = ([name for cell in contest for name in lists.get(cell, (cell,))] for contest in contests)
    return 3 * len(lists) > len(cells) and all(len(set(names)) == len(names) for names in fields)


def _are_run_together(cells: Sequence[str], contests: Sequence[Sequence[str]]) -> bool:
    """Copied from a web page, `Ana LeeBen Roy` has lost its line break. RedFox is never FoxRed."""
    if not all(map(_NO_GAP.search, cells)):
        return False
    sides = [_parts(cell, _NO_GAP) for cell in cells]
    firsts, lasts = ({side[end] for side in sides} for end in (0, -1))
    return 3 * len(firsts & lasts) >= len(firsts | lasts) and bool(_judge(cells, contests, _NO_GAP))


def _are_given_names(cells: Sequence[str], contests: Sequence[Sequence[str]]) -> bool:
    """A few words make up many sides, as in `Ana Ben`. Clubs and whole names have words of their own."""
    sides = [cell.split() for cell in cells]
    if len(sides) < _FEWEST_SIDES or len({word for side in sides for word in side}) > 0.6 * len(sides):
        return False
    firsts, lasts = ({side[end] for side in sides if len(side) > 1} for end in (0, -1))
    return 2 * len(firsts & lasts) > len(firsts | lasts) and bool(_judge(cells, contests, _SPACE))


def _parts(cell: str, separator: re.Pattern[str]) -> tuple[str, ...]:
    return (
        (cell,)
        if fold(cell) in vocabulary.BLANK
        else tuple(filter(None, map(str.strip, separator.split(cell))))
    )


def _is_parted(cell: str, names: Sequence[str]) -> bool:
    """`Ana,` is Ana with no partner."""
    return bool(names) and names[0] != cell


def _judge(
    cells: Sequence[str], contests: Sequence[Sequence[str]], separator: re.Pattern[str]
) -> bool | None:
    """True for partners that change, False for fixed ones, and None for names that are whole."""
    sides = {cell: tuple(map(fold, _parts(cell, separator))) for cell in cells}
    distinct = list({frozenset(names): names for names in sides.values()}.values())
    several = [names for names in distinct if len(names) > 1]
    if len(several) < 2:
        return None
    # A fixture may be TBD against TBD.
    fields = [[name for cell in set(contest) for name in sides.get(cell, ())] for contest in contests]
    # Two models of one maker may meet, but a player does not meet himself.
    if sum(len(set(names)) < len(names) for names in fields) > max(1, 0.03 * len(fields)):
        return None
    # In one large race, many have the same surname.
    if sum(len(names) - len(set(names)) for names in fields) > max(2, 0.05 * sum(map(len, fields))):
        return None
    uses, doubtful = Counter(name for names in distinct for name in set(names)), separator in _DOUBTFUL
    recurring = [sum(uses[names[end]] > 1 for names in several) / len(several) for end in (0, -1)]
    firsts, lasts = ({names[end] for names in several} for end in (0, -1))
    either_end = len(firsts & lasts) / len(firsts | lasts)
    # A model's name has figures in it, and so has Team 1-A.
    coded = 2 * sum(any(map(str.isdigit, names[-1])) for names in several) > len(several)
    if doubtful or coded:
        numbers = all(map(str.isdecimal, uses)) and separator.pattern[0] == ","
        longer = 2 * sum(len(names) > 2 for names in several) > len(several) and (numbers or not coded)
        if min(recurring) >= 0.6 and (either_end >= 0.2 or longer):
            return True
    elif min(recurring) >= (0.25 if len(several) > 0.6 * len(distinct) else 0.6):
        return True
    mostly = len(several) >= 0.9 * len(distinct)
    # A maker's name comes again and again at one end only.
    either = either_end >= _AT_BOTH_ENDS or max(recurring) < max(0.5, min(recurring) + 0.3)
    fixed = len(several) >= 3 and (either if mostly else _meet_their_like(sides, contests))
    # Smith, John has a part of one word, and two whole names have none.
    whole = sum(all(" " in name for name in names) for names in several) >= 0.9 * len(several)
    spaced = separator.pattern[0] in ", " or all(" - " in cell for cell in cells if len(sides[cell]) > 1)
    if whole and doubtful and spaced and len(several) >= max(3, 0.9 * len(distinct)) and not coded:
        return False
    # On a club's first evening, few have had a second partner.
    early = spaced and mostly and len(several) < _FEWEST_SIDES * 2 and either_end >= 2 * _AT_BOTH_ENDS
    return False if fixed and (early or not doubtful) and not coded else None


def _meet_their_like(sides: Members, contests: Sequence[Sequence[str]]) -> bool:
    """Pairs meet only pairs where singles share their file. A club with & in its name meets any club."""
    sizes = [[len(sides[cell]) > 1 for cell in contest if sides.get(cell)] for contest in contests]
    doubles = [all(each) for each in sizes if len(each) > 1 and any(each)]
    return sum(doubles) >= max(_FEWEST_DOUBLES, 0.95 * len(doubles))
