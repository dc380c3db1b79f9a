"""Which of a table's headers are entrants' names, with their results below them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from rankcli.lazy import Floats, np, regex
from rankcli.read import vocabulary
from rankcli.read.columns.headers import MARKERS, SINGLES, STAT_OF, words_of
from rankcli.read.columns.measures import (
    best_measures,
    entrant_columns,
    fits,
    has_parted_names,
    measure_word,
    measures_named,
)
from rankcli.read.columns.member_headers import header_words, is_a_member, place_in
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.column_per_entrant import measure_of
from rankcli.read.values import marks
from rankcli.read.values.finishes import NOT_STARTED, Measure, absence, read_finishes
from rankcli.read.values.kinds import Kind
from rankcli.text import squash

# Max, Min, Ace and Di are names as well as words, so only the plainest count.
_NOT_NAMES = frozenset(
    {
        *(word for words in (*SINGLES.values(), STAT_OF) for word in words if len(word) > 2),
        *vocabulary.RACE_FILE["entrant"].split(),
        *vocabulary.NOT_ENTRANTS.split(),
        *(word for words in MARKERS["winner"] for word in words if len(word) > 3),
    }
    - {"victor"}
)
_FEWEST_TO_SIZE, _MOST_UNLIKE = 8, 20
_SMOOTH, _FIRST_RATING = 0.5, 1000
# Beside one of these, the figures are that entrant's statistics.
_ENTRANT = r"(.*team|home|away|visitor|opponent|opp|player|driver|model|school|club)(name)?\d?|name"
_NO_ONE = regex("par|avg|average|mean|median|total|sum|handicap|hcp|rating|rake|pot|buyin")
_FORECASTS = "prob|probability|odds?|pred|predicted|predic[ct]ion"
_ASIDES = (
    "^exp|^where|version|note|comment|remark|memo|descr|winner|location|venue|host|first|start|dealer|"
    "geber|^art$|備考"
)
_ABOUT_A_CONTEST = f"{vocabulary.CONTEST_HEADER}|.*({_ASIDES}).*|place|month"


def has_names_in_headers(probe: Probe) -> bool:
    return after_names(probe) is not None


def split_measure(header: str) -> tuple[str, str]:
    """A header's name and its word for a result, which is empty if it has none."""
    for pattern in (
        r"(?P<word>[^\W_]+) ?\[(?P<name>.+)\]",  # a grid of a form
        r"(?P<word>[^\W_]+)[ _.:-]+(?P<name>.+)",
        r"(?P<name>.+?)(?:'s)?[ _.:-]*(?P<word>[A-Z][a-z]+|(?<=[ _.:-])[^\W\d_]+)",
    ):
        found = re.fullmatch(pattern, header[:100])
        # After a name, Class is short for the place, and no category.
        if found and (word := measure_word(re.sub("(?i)^class$", "classification", found["word"]))):
            return found["name"], word
    return header, ""


def after_names(probe: Probe) -> tuple[str, list[int]] | None:
    """Three or more headers that have a name and the same word for a result, and that word."""
    groups, keys = defaultdict(list), probe.columns.keys
    for at in probe.columns.unclaimed():
        name, word = split_measure(probe.sheet.headers[at])
        if squash(name) in keys and probe.kind(keys.index(squash(name))) is Kind.TEXT:
            continue  # Seat A Score is the score of whoever is in column Seat A
        if word and len(name) > 1 and is_a_name(name) and not re.search(r"\d|^(player|team)", squash(name)):
            groups[word].append(at)
    best = best_measures(probe, {word: columns for word, columns in groups.items() if len(columns) > 2})
    named = entrant_columns(keys) or any(re.fullmatch(_ENTRANT, key) for key in keys)
    if not best or named or has_parted_names(keys) or not _has_contests(probe):
        return None
    texts = (probe.sheet.headers[at] for at in probe.columns.unclaimed() if probe.kind(at) is Kind.TEXT)
    if sum(is_a_member(header_words(header)) for header in texts) > 3:
        return None  # Red Score and Target Score, beside the players' own columns
    columns = next(iter(best.values()))
    return split_measure(probe.sheet.headers[columns[0]])[1], columns


def _has_contests(probe: Probe) -> bool:
    columns = range(len(probe.columns.keys))
    stamped = not {"createdat", "playedat", "timestamp"}.isdisjoint(probe.columns.keys)
    stamped |= any(words_of(header)[:1] == ["date"] for header in probe.sheet.headers[:1])
    return stamped or any(probe.heads_contests(at) or probe.kind(at) is Kind.DATE for at in columns)


def name_columns(probe: Probe) -> list[int]:
    """Any table of figures has this shape, so something must show that its rows are contests."""
    keys, free = probe.columns.keys, probe.columns.unclaimed()
    figures = [at for at in free if probe.kind(at) is not Kind.DATE and holds_results(probe, at)]
    marked = [at for at in figures if probe.mostly(at, marks.is_won_or_lost)]
    names = [at for at in (marked if len(marked) > 2 else figures) if is_a_name(probe.sheet.headers[at])]
    # Cas is a time in Czech, but between Ana and Ben it is a player.
    between = [at for at in figures if names and names[0] < at < names[-1] and keys[at].isalpha()]
    short = [at for at in between if keys[at] not in _NOT_NAMES and len(keys[at]) < 5]
    short += [at for at in marked if len(names) > 2 and keys[at].isalpha() and not measures_named(keys[at])]
    names = sorted({*names, *short, *_playing_too(probe, figures, names)})
    theirs = _further_figures(probe, names)
    figures = [at for at in figures if at not in theirs]
    names = _without_stranger(probe, [at for at in names if at not in theirs])
    if len(names) < 3 or 2 * len(names) < len(figures) or _are_running_totals(probe, names):
        return []
    if _cross_two_lists([words_of(probe.sheet.headers[at]) for at in names]):
        return []
    if _are_of_unlike_sizes(probe, names) or sum(bool(place_in(probe.sheet.headers[at])) for at in names) > 1:
        return []
    texts = [at for at in free if at not in figures and probe.kind(at) is Kind.TEXT]
    unknown = [at for at in texts if not re.fullmatch(_ABOUT_A_CONTEST, keys[at])]
    unknown = [at for at in unknown if not _names_one_who_played(probe, at, names)]
    headers = {probe.sheet.headers[at] for at in names}
    placed = measure_of(probe, names) is Measure.PLACE
    if len(unknown) > 1 + placed or any(
        re.fullmatch(_ENTRANT, keys[at]) or headers & set(probe.sample(at)) for at in unknown
    ):
        return []
    rows = zip(*map(probe.cells, names), strict=True)
    absences = sum(any(map(was_away, row)) for row in rows if any(row))
    balanced = np.mean(np.abs(np.nansum([probe.figures(at) for at in names], axis=0)) < 1e-6) > 0.9
    labelled = placed and unknown == [0] and not keys[0]  # the corner of such a table is often empty
    signs = _has_contests(probe) + (absences > 0) + int(balanced) + placed + labelled
    return names if signs > len(unknown) else []


def was_away(cell: str) -> bool:
    return marks.is_blank(cell) or cell in vocabulary.CROSSES or absence(cell) == NOT_STARTED


def _playing_too(probe: Probe, figures: Sequence[int], names: Sequence[int]) -> list[int]:
    """Nick, Kitty and Mae are headers too. Theirs are figures like the players', and they miss some games."""
    headers = {at: probe.sheet.headers[at] for at in figures if at not in names}
    others = [
        at for at, header in headers.items() if header.isalpha() and not _NO_ONE.fullmatch(header.lower())
    ]
    if len(names) < 2 or not others:
        return []
    theirs = np.array([probe.figures(at) for at in names])
    played = np.isfinite(theirs).any(axis=0)
    usual = theirs[np.isfinite(theirs)]

    def plays(column: int) -> bool:
        own = probe.figures(column)[played]
        given = own[np.isfinite(own)]
        # A winner's score repeats one of the row's.
        if len(given) < 3 or (theirs[:, played] == own).any(axis=0).sum() > 0.9 * len(given):
            return False
        alike = abs(given.mean() - usual.mean()) <= 3 * usual.std() <= 9 * given.std()
        among = names[0] < column < names[-1]
        absent = names[0] - 1 <= column <= names[-1] + 1 and len(given) < 0.9 * len(own)
        return bool(alike and (among or (absent and len(usual) < 0.9 * theirs[:, played].size)))

    return [at for at in others if probe.numeric(at) and plays(at)] if len(usual) else []


def holds_results(probe: Probe, column: int) -> bool:
    """One who is only ever 2nd or 3rd has places too."""
    if any(fits(probe, [column], each) for each in (Measure.SCORE, Measure.TIME)):
        return True
    placed = bool(values := probe.sample(column)) and None not in read_finishes(values, Measure.PLACE)
    return placed or fits(probe, [column], Measure.PLACE) or probe.mostly(column, marks.is_won_or_lost)


def _further_figures(probe: Probe, columns: Sequence[int]) -> set[int]:
    """Elo Ana and Elo Ben, beside Ana and Ben."""
    words = {at: tuple(words_of(probe.sheet.headers[at])) for at in columns}
    names, found = set(words.values()), defaultdict[tuple[str, ...], set[int]](set)
    for at, own in words.items():
        for cut in range(1, len(own)):
            for name, rest in ((own[:cut], own[cut:]), (own[cut:], own[:cut])):
                found[rest] |= {at} if name in names else set()
    return {at for alike in found.values() if len(alike) > 2 for at in alike}


def _cross_two_lists(headers: Sequence[Sequence[str]]) -> bool:
    """As `cup_wins`, `cup_goals`, `league_wins` and `league_goals` do, and no club's names."""
    parts = [(" ".join(words[:-1]), words[-1]) for words in headers if len(words) > 1]
    stems, endings = Counter(stem for stem, _ in parts), Counter(ending for _, ending in parts)
    return sum(stems[stem] > 1 and endings[ending] > 1 for stem, ending in parts) > 0.9 * len(headers)


def _without_stranger(probe: Probe, names: list[int]) -> list[int]:
    """A first or last column of other figures, beside places or times, is about the contest."""
    if len(names) > 3 and _counts_games(probe.figures(names[0])):
        return names[1:]
    for at in (names[-1], names[0]) if len(names) > 3 else ():
        if _sums_up(probe, at, rest := [each for each in names if each != at]):
            return _without_stranger(probe, rest)
    for at in (names[-1], names[0]) if len(names) > 3 else ():
        rest, timed = [each for each in names if each != at], probe.mostly(at, lambda cell: ":" in cell)
        if (measure := measure_of(probe, rest)) is Measure.TIME and probe.numeric(at) and not timed:
            return rest
        if measure is Measure.PLACE and np.nanmin(np.append(probe.figures(at), np.inf)) > 2 * len(names):
            return rest if probe.numeric(at) else names
    return names


def _sums_up(probe: Probe, column: int, others: Sequence[int]) -> bool:
    """Whether it is always their sum, mean, best, worst, spread or number."""
    own, figures = probe.figures(column), np.ma.masked_invalid([probe.figures(at) for at in others])
    rows = figures.count(axis=0) > 1
    if rows.sum() < _FEWEST_TO_SIZE or np.isnan(own[rows]).any():
        return False
    own, figures = own[rows], figures[:, rows]
    most, least, total = figures.max(axis=0), figures.min(axis=0), figures.sum(axis=0)
    summaries = [total, figures.mean(axis=0), most, least, most - least, figures.count(axis=0)]
    near = min(0.51, 0.05 * float(figures.std()))
    return any((np.abs(own - each) <= near).all() for each in summaries)


def _counts_games(figures: Floats) -> bool:
    """Whether each is one more than the last, or starts the count again."""
    rises = np.diff(figures) == 1
    return bool(len(rises) > 5 and (rises | (figures[1:] == 1)).all() and rises.mean() > 0.5)


def _names_one_who_played(probe: Probe, column: int, names: Sequence[int]) -> bool:
    """As a prize such as the longest road does. In a grid, a row's own name is over a blank."""
    own = {probe.sheet.headers[at]: probe.cells(at) for at in names}
    played = [cell in own and bool(own[cell][row]) for row, cell in enumerate(probe.cells(column)) if cell]
    return len(played) > len(set(probe.cells(column))) and sum(played) >= 0.9 * len(played)


def is_a_name(header: str) -> bool:
    name = split_measure(header)[0] if "." in header else header
    key, words = squash(name), words_of(name)
    if not any(map(str.isalpha, key)) or re.search("[%(/]", name):
        return False
    if re.fullmatch(r"(player|team|p|model)(\d+|[a-h])", key):
        return True
    known = re.fullmatch(
        f"{vocabulary.CONTEST_HEADER}|{vocabulary.GOLF_HEADER}|[a-z]{{1,2}}\\d+|\\d+(st|nd|rd|th)", key
    )
    return not (
        known
        or measures_named(key)
        or key in _NOT_NAMES
        or any(re.fullmatch(_FORECASTS, word) for word in words)
        or (len(words) > 1 and _NOT_NAMES.intersection(words))
    )


def _are_running_totals(probe: Probe, columns: Sequence[int]) -> bool:
    """They only rise; or, as ratings and balances do, each entrant's lead carries on from the row before."""
    steps = np.diff(figures := np.array([probe.figures(at) for at in columns]))
    if (steps > 0).sum() > 12 and not (steps < 0).any():
        return True
    figures = figures[np.isfinite(figures).all(axis=1)]
    if len(figures) < 3 or measure_of(probe, columns) is not Measure.SCORE:
        return False
    if (figures[:, 0] == figures[0, 0]).all() and figures[0, 0] >= _FIRST_RATING:
        return True
    leads = figures - figures.mean(axis=0)
    # Between separate results, the mean squared step is twice the variance.
    long = leads.shape[1] >= _FEWEST_TO_SIZE
    return bool(long and np.mean(np.diff(leads) ** 2) < _SMOOTH * leads.var(axis=1).mean())


def _are_of_unlike_sizes(probe: Probe, columns: Sequence[int]) -> bool:
    """Rivals' scores overlap, as a weight, a price and a speed do not."""
    given = [each[np.isfinite(each)] for each in map(probe.figures, columns)]
    # A few rows show it only by a far wider gap.
    for fewest, times in ((_FEWEST_TO_SIZE, _MOST_UNLIKE), (3, _MOST_UNLIKE**2)):
        figures = [own for own in given if len(own) >= fewest]
        if figures and max(map(np.min, figures)) > times * min(np.abs(own).max() for own in figures) > 0:
            return True
    return False
