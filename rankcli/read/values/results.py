"""The grammar of a result. It accounts for the whole of a cell, or gives None.

A cell is scanned once into pairs of figures, words and brackets. Outside brackets there is one score, or
sets, or a total and then its sets. Every other pair must be explained as a half-time score, a period, a
tiebreak, extra time or a shoot-out.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.values.remarks import Remark, status
from rankcli.text import fold

Score = tuple[float, float]

_LONGEST = 200
_SHORTEST_SET = 4
_FIGURE = r"(?:\d{0,9}½|\d{1,9}(?:\.\d{1,6})?)"
_APART = r" ?(?:--?|[:x×/]|to|vs?\.?) ?"
_EXTRA = r"\((?P<{}>\d{{1,2}})\)"
_PAIR = (
    rf"(?:{_EXTRA.format('before')} ?)?(?P<first>{_FIGURE})(?: ?{_EXTRA.format('after_first')})?{_APART}"
    rf"(?:{_EXTRA.format('before_second')} ?)?(?P<second>{_FIGURE})(?: ?{_EXTRA.format('after')})?"
)
_WORDS = {**vocabulary.ENDINGS, **vocabulary.BESIDE_SCORES}
_WORDS |= {name: words for name, words in vocabulary.STATUSES.items() if name not in _WORDS}
_TOKEN = regex(
    "|".join(
        [
            rf"(?P<pair>{_PAIR})(?!\d)",
            *(rf"(?P<{name}>{words})(?![^\W\d])" for name, words in _WORDS.items()),
            rf"{_EXTRA.format('extra')}|(?P<figure>{_FIGURE})",
            r"(?P<open>[(\[])|(?P<close>[)\]])|(?P<comma>[,;|])|(?P<space>[ *.]|[-/] )",
        ]
    )
)
_DECIMAL_COMMAS = regex(r"\d+(,\d+)? ?[-:] ?\d+(,\d+)?")
# A spreadsheet keeps 28:25 as hours and minutes, or as minutes and seconds.
_TIME = regex(r"(\d{1,3}):(\d\d):00|00?:(\d\d):(\d\d)")
# A shoot-out around a score that is not level has settled a tie of two legs.
_FLANKED = regex(r"\((\d\d?)\) ?(\d\d?) ?- ?(\d\d?) ?\((\d\d?)\)")
_GOALS_BEHINDS = regex(r"(?<![\d.])(\d\d?)\.(\d\d?)(?:\.(\d{1,3})| ?\((\d{1,3})\))(?![\d.])")
_SHARES = {"WON": 1.0, "LOST": 0.0, "TIED": 0.5}
_UNFINISHED = Remark.RETIRED | Remark.FORFEIT | Remark.CANCELLED | Remark.UNDER_WAY


@dataclass(frozen=True)
class Result:
    """`share` is the first side's, where more than the score says who won: a shoot-out, or a W or an L.

    A pair in brackets that fits inside the score is a `part_score`, though after a level score it may be a
    shoot-out.
    """

    score: Score | None = None
    share: float = math.nan
    remarks: Remark = Remark.NONE
    in_sets: bool = False
    part_score: Score | None = None
    sets: tuple[Score, ...] = ()


@dataclass(frozen=True)
class _Pair:
    score: Score
    bracketed: bool
    clause: int
    place: int
    # The lone figure of 7-6(4).
    footnote: float | None = None


@dataclass
class _Scan:
    pairs: list[_Pair] = field(default_factory=list)
    words: list[tuple[str, int, int]] = field(default_factory=list)
    figures: list[float] = field(default_factory=list)
    extras: list[float] = field(default_factory=list)

    @property
    def remarks(self) -> Remark:
        return Remark(sum({Remark.__members__.get(name, 0) for name, _, _ in self.words}))

    @property
    def shares(self) -> set[float]:
        return {_SHARES[name] for name, _, _ in self.words if name in _SHARES}

    def labelled(self, word: str) -> _Pair | None:
        """The pair that a word such as `pens` goes with: the nearest that it could be, in its own clause."""
        for name, clause, place in self.words:
            could = [pair for pair in self.pairs if word != "SHOOTOUT" or share_of(pair.score) != 0.5]
            if name == word and could:
                return min(could, key=lambda p: (p.clause != clause, abs(p.place - place), -p.place))
        return None


def share_of(score: Score) -> float:
    return 0.5 if score[0] == score[1] else float(score[0] > score[1])


def games_in(sets: Sequence[Score]) -> Score:
    """Each side's games or points. A long tiebreak in place of a third set is one game."""
    *earlier, last = sets
    if len(earlier) == 2 and max(last) >= 10 and max(map(max, earlier)) <= 7:
        last = share_of(last), 1 - share_of(last)
    return sum(each[0] for each in earlier) + last[0], sum(each[1] for each in earlier) + last[1]


def read_result(cell: str) -> Result | None:
    """Both sides in one cell."""
    if (text := _plain(cell)) is None:
        return None
    if text in vocabulary.BLANK or status(text):
        return Result(remarks=status(text))
    if _DECIMAL_COMMAS.fullmatch(text):
        text = text.replace(",", ".")
    elif (flanked := _FLANKED.fullmatch(text)) and flanked[2] != flanked[3] and flanked[1] != flanked[4]:
        text = flanked.expand(r"\2-\3 (\1-\4 pens)")
    elif time := _TIME.fullmatch(text):
        text = "-".join(filter(None, time.groups()))
    if (scan := _scan(text)) and not (scan.figures or scan.extras) and (scan.pairs or scan.words):
        return _interpret(scan)
    halves = re.fullmatch(r"([-+]|\w{1,7}) ?[-:/] ?([-+]|\w{1,7})", text)
    marks = [vocabulary.SIDE_MARKS.get(half, half) for half in halves.groups()] if halves else []
    return read_sides(*marks) if marks and not all(map(str.isdecimal, marks)) else None


def read_sets(cell: str) -> Result | None:
    """A cell that is known to hold sets. One whose points were not kept is written 1-0."""
    if not re.fullmatch(r"(1-0|0-1)( 1-0| 0-1)+", cell):
        return read_result(cell)
    return Result((cell.count("1-0"), cell.count("0-1")), in_sets=True)


def read_sides(first: str, second: str) -> Result | None:
    """A cell for each side, such as `2 (4)` and `2 (3)`, or `W` and `forfeit`."""
    ours, theirs = _side(first), _side(second)
    if ours is None or theirs is None:
        return None
    words = [*ours.words, *((_opposite(name), 0, 0) for name, _, _ in theirs.words)]
    gave_up = [bool(side.remarks & (Remark.FORFEIT | Remark.RETIRED)) for side in (ours, theirs)]
    both = _Scan(words=words)
    if ours.figures and theirs.figures:
        both.pairs = _with_extras(
            (ours.figures[0], theirs.figures[0]), [*ours.extras, *theirs.extras], False, 0, 0
        )
    elif (ours.figures or theirs.figures) and not both.remarks & (Remark.FORFEIT | Remark.CANCELLED):
        return None
    result = _interpret(both)
    undecided = result and math.isnan(result.share) and not (result.score and share_of(result.score) != 0.5)
    if result and undecided and gave_up[0] != gave_up[1]:
        return replace(result, share=float(gave_up[1]))
    return result


def is_side(cell: str) -> bool:
    return _side(cell) is not None


def _opposite(word: str) -> str:
    return {"WON": "LOST", "LOST": "WON"}.get(word, word)


def _plain(cell: str) -> str | None:
    if len(cell) > _LONGEST:
        return None

    def points(found: re.Match[str]) -> str:
        total = found[3] or found[4]
        return total if 6 * int(found[1]) + int(found[2]) == int(total) else found[0]

    text = fold(cell).replace("1⁄2", "½").replace("1/2-1/2", "½-½").replace("1/2 - 1/2", "½-½")
    return _GOALS_BEHINDS.sub(points, text.lstrip("'"))


def _side(cell: str) -> _Scan | None:
    if (text := _plain(cell)) is None:
        return None
    if text in vocabulary.BLANK or status(text):
        return _Scan(words=[(str(status(text).name), 0, 0)] if status(text) else [])
    scan = _scan(re.sub(r"(?<=\d),(?=5$)", ".", text))
    if scan is None or scan.pairs or not len(scan.extras) <= len(scan.figures) <= 1:
        return None
    return scan if scan.figures or scan.words else None


def _number(figure: str) -> float:
    return float(figure.replace("½", ".5"))


def _scan(text: str) -> _Scan | None:
    scan, at, depth, clause, place = _Scan(), 0, 0, 0, 0
    while at < len(text):
        if not (token := _TOKEN.match(text, at)):
            return None
        at, kind = token.end(), str(token.lastgroup)
        place += kind != "space"
        clause += kind in ("open", "close", "comma")
        depth += (kind == "open") - (kind == "close")
        if depth < 0:
            return None
        if kind == "pair":
            extras = [
                float(token[name])
                for name in ("before", "after_first", "before_second", "after")
                if token[name]
            ]
            score = _number(token["first"]), _number(token["second"])
            scan.pairs += _with_extras(score, extras, depth > 0, clause, place)
        elif kind in ("figure", "extra"):
            (scan.figures if kind == "figure" else scan.extras).append(_number(token[kind]))
        elif kind in _WORDS:
            if kind in vocabulary.STATUSES.keys() - vocabulary.ENDINGS and len(token[0]) < 3:
                return None  # C or V says something only alone
            scan.words.append((kind, clause, place))
    return None if depth else scan


def _with_extras(
    score: Score, extras: Sequence[float], bracketed: bool, clause: int, place: int
) -> list[_Pair]:
    """`1 (4) - 1 (3)` is `1-1 (4-3)`."""
    pair = _Pair(score, bracketed, clause, place, extras[0] if len(extras) % 2 else None)
    return [pair, _Pair((extras[0], extras[-1]), True, clause, place)] if len(extras) > 1 else [pair]


def _interpret(scan: _Scan) -> Result | None:
    remarks, shares = scan.remarks, scan.shares
    if len(shares) > 1:
        return None
    if not scan.pairs:
        return (
            Result(None, min(shares, default=math.nan), remarks)
            if shares or remarks or not scan.words
            else None
        )
    result = _from_pairs(scan)
    if result is None or not shares:
        return result
    (share,) = shares
    if result.score is None or share_of(result.score) == 0.5:
        return replace(result, share=share)
    # After a letter, as in L 24-17, the higher figure may come first whoever won.
    agrees = share_of(result.score) == share
    return None if share == 0.5 else replace(result, score=result.score if agrees else result.score[::-1])


def _from_pairs(scan: _Scan) -> Result | None:
    pairs, remarks = list(scan.pairs), scan.remarks
    if not all(map(_has_sound_footnote, pairs)):
        return None
    labelled: dict[str, Score] = {}
    for word in ("SHOOTOUT", "ASIDE", "OVERTIME"):
        pair = scan.labelled(word)
        # A word beside the only score, as in 3-2 SO, says how that score came about.
        if pair in pairs and any(not other.bracketed for other in pairs if other is not pair):
            labelled[word] = pair.score
            pairs.remove(pair)
        elif word == "ASIDE" and pair:
            return None
    if not pairs or pairs[0].bracketed:
        return _from_pairs(_unbracketed(scan)) if all(pair.bracketed for pair in scan.pairs) else None
    many = sum(not pair.bracketed for pair in pairs) > 1
    asides = [pair.score for pair in pairs[1:]]
    result = _from_sets(pairs, remarks) if many else _from_one(pairs[0].score, asides, remarks)
    if result is None or result.score is None:
        return result
    score, share = result.score, result.share
    if (later := labelled.get("OVERTIME")) and share_of(score) == 0.5:
        score = later if _within(score, later) else (score[0] + later[0], score[1] + later[1])
    if "SHOOTOUT" in labelled and share_of(score) == 0.5:
        share = share_of(labelled["SHOOTOUT"])
    elif "SHOOTOUT" in labelled:
        remarks &= ~Remark.SHOOTOUT  # it settled a tie of two legs, and not this game
    part = None if labelled else result.part_score
    return Result(score, share, remarks | result.remarks, result.in_sets, part, result.sets)


def _unbracketed(scan: _Scan) -> _Scan:
    return replace(scan, pairs=[replace(pair, bracketed=False) for pair in scan.pairs])


def _has_sound_footnote(pair: _Pair) -> bool:
    """A tiebreak's points after a close set, or the number of innings."""
    lead = abs(pair.score[0] - pair.score[1])
    return pair.footnote is None or lead == 1 or (lead > 0 and pair.footnote >= 5)


def _within(part: Score, whole: Score) -> bool:
    return part[0] <= whole[0] and part[1] <= whole[1]


def _tally(sets: Sequence[Score]) -> Score:
    shares = list(map(share_of, sets))
    return shares.count(1), shares.count(0)


def _from_one(score: Score, asides: list[Score], remarks: Remark) -> Result | None:
    """One score, and whatever is in brackets after it."""
    if all(_within(aside, score) for aside in asides):
        return Result(score, part_score=asides[0] if len(asides) == 1 else None)
    level, last = share_of(score) == 0.5, asides[-1]
    if _tally(asides) == score or (len(asides) == 1 and _is_tiebreak_of(score, last)):
        return Result(score)
    if remarks & Remark.RETIRED and not level and _within(_tally(asides[:-1]), score):
        return Result(score)  # the rest of the sets were awarded
    if level and share_of(last) != 0.5 and all(_within(aside, score) for aside in asides[:-1]):
        return Result(score, share_of(last), Remark.SHOOTOUT)
    return None


def _is_tiebreak_of(games: Score, points: Score) -> bool:
    close = abs(games[0] - games[1]) == 1 and (max(games) >= _SHORTEST_SET or min(games) == 0)
    return close and share_of(points) == share_of(games)


def _from_sets(pairs: Sequence[_Pair], remarks: Remark) -> Result | None:
    scores = [pair.score for pair in pairs]
    for total, rest in ((scores[0], scores[1:]), (scores[-1], scores[:-1])):
        if _tally(rest) == total and min(map(max, rest)) >= _SHORTEST_SET:
            return Result(total, in_sets=True, sets=tuple(rest))
    if remarks & _UNFINISHED:
        return Result(remarks=remarks, in_sets=True)
    sets: list[Score] = []
    for at, pair in enumerate(pairs):
        # A tiebreak in place of a last set has brackets too, but comes when the sets are level.
        deciding = at == len(pairs) - 1 and share_of(_tally(sets)) == 0.5
        if share_of(pair.score) == 0.5:
            return None
        if pair.bracketed and not deciding:
            if not _is_tiebreak_of(sets[-1], pair.score):
                return None
        elif max(pair.score) >= _SHORTEST_SET or (len(sets) > 1 and sum(pair.score) == 1):
            sets.append(pair.score)
        else:
            return None
    return Result(_tally(sets), in_sets=True, sets=tuple(sets))
