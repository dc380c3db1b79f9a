"""The columns of a race: its entrants, and how they finished."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from rankcli.lazy import Floats, np, regex
from rankcli.model.labels import Labels
from rankcli.read import vocabulary
from rankcli.read.columns.headers import words_of
from rankcli.read.columns.probe import Probe
from rankcli.read.values import marks
from rankcli.read.values.finishes import Measure, read_finishes
from rankcli.text import squash

Found = dict[Measure, list[int]]

SIDE_HEADERS = vocabulary.RACE_FILE["side"].split()
_ENTRANTS = vocabulary.RACE_FILE["entrant"].split()
_AFTER_AN_ENTRANT = regex("s?((full|display|user|nick)?name(en|eng|latin)?|id|url|slug)?$")
_HANDLE = regex(f"^({vocabulary.HANDLES})$")
_WORDS = {measure: vocabulary.RACE_FILE[measure.value].split() for measure in Measure}
_PLAIN_PLACES = vocabulary.PLACES - {"finish", "finished"}
_FLAGS = {"", "0", "1", "0.0", "1.0"}
_CLOCK = regex(r"\d+(?::\d\d)?:([0-5]\d)(?:[.,]\d+)?")
RESULT = regex("r[ei]sult(at|ad)?o?|ergebnis")
_LOOSE_PLACES = ".*r[ei]sult.*|uitslag|ergebnis|overall|fin(ish(ed)?)?|rank(ing)?|loc|hang"
_FEWEST_STEPS, _FEW_FIGURES, _MANY_PLACES, _MOST_PLACES = 4, 5, 150, 100_000


def first_entrant(keys: Sequence[str], among: Collection[int]) -> list[int]:
    """The best of those columns for an entrant, if any is one."""
    return [at for at in entrant_columns(keys) if at in among][:1]


def entrant_columns(keys: Sequence[str]) -> list[int]:
    """Those whose header is a word for an entrant: people before teams, and names before ids."""
    keys = [_HANDLE.sub("nick", key) for key in keys]
    words = {
        at: key if key in _ENTRANTS else _AFTER_AN_ENTRANT.sub("", key) or "name"
        for at, key in enumerate(keys)
    }
    found = {
        at: _ENTRANTS.index(word)
        for at, word in words.items()
        if word in _ENTRANTS and keys[at] not in ("", "id", "s", "url", "slug")
    }
    # Beside a name, an agent is the part that was played, and a username the same person's.
    found |= {at: _ENTRANTS.index("team") - 1 for at in found if words[at] in ("agent", "username")}
    made = any(re.fullmatch(vocabulary.MAKERS, key) for key in keys)
    return sorted(
        found,
        key=lambda at: (
            found[at] >= _ENTRANTS.index("team") or (made and words[at] == "model"),
            keys[at].endswith(("id", "url", "slug")),
            found[at],
            "name" not in keys[at],
        ),
    )


def has_parted_names(keys: Collection[str]) -> bool:
    """Whether there are headers for a given name and a surname."""
    return not any(set(words.split()).isdisjoint(keys) for words in vocabulary.NAME_PARTS)


def measures_named(key: str) -> list[tuple[Measure, int]]:
    """What a header may be, and how far down that measure's words it is."""
    key = re.sub("^(player|driver)(?=...)|(?:(?<=time)|(?<=elapsed))(s|secs?|seconds|ms)$", "", key)
    found = [(measure, words.index(key)) for measure, words in _WORDS.items() if key in words]
    lower = (
        re.fullmatch(f"(?:test|val|total|mean)?(?:{vocabulary.LOWER_IS_BETTER})s?", key) and "time" not in key
    )
    return found or [(Measure.SCORE, 99)] * bool(lower)


def fits(probe: Probe, columns: Sequence[int], measure: Measure, key: str = "") -> bool:
    """Whether most cells can be read so. Under a header as vague as Result, the values must be telling."""
    values = list(dict.fromkeys(value for at in columns for value in probe.sample(at)))
    figures = read_finishes(values, measure)
    if measure is Measure.PLACE and key in vocabulary.PLACES and 1 not in figures and None not in figures:
        # Rows in order of bib, name or points may have the first places anywhere.
        values = list(probe.sheet.column(columns[0]).values[:_MOST_PLACES])
        figures = read_finishes(values, measure)
    finite = [figure for figure in figures if figure is not None and abs(figure) < 1e18]
    if not finite or (measure is Measure.WINNER and None in figures):
        return False
    if 2 * figures.count(None) > len(values):
        # Each race's title may stand in the column of places, where few values come often.
        unread = {value for value, figure in zip(values, figures, strict=True) if figure is None}
        cells = [cell for at in columns for cell in probe.cells(at) if cell]
        if 4 * sum(map(unread.__contains__, cells)) > len(cells):
            return False
    if measure is Measure.SCORE and key and 2 * sum(":" in value for value in values) > len(values):
        return False  # a total of 2:10:33 is a time, of which less is better
    if measure is not Measure.PLACE:
        return True
    if key == "pl" and any(value.startswith("-") and value != "-1" and value[1:] for value in values):
        return False  # profit and loss
    if key.startswith("medal"):
        return None not in figures and not any(
            marks.is_blank(cell) for at in columns for cell in probe.cells(at)
        )
    if not _count_from_one(finite, key) and len(values) > _MANY_PLACES:
        figures = read_finishes(probe.sheet.column(columns[0]).values[:_MOST_PLACES], measure)
        finite = [figure for figure in figures if figure is not None and abs(figure) < 1e18] or finite
    many = len(values) > _MANY_PLACES and not re.fullmatch(_LOOSE_PLACES, key)
    signs = _skip_after_ties, _follow_the_results
    return many or _count_from_one(finite, key) or any(sign(probe, columns[0]) for sign in signs)


def _skip_after_ties(probe: Probe, column: int) -> bool:
    """A knockout's places go 1, 2, 3, 3, 5, and miss out only as many as were level."""
    places = first_figures(probe, column, Measure.PLACE)
    distinct, uses = np.unique(places[np.isfinite(places)], return_counts=True)
    if len(distinct) < _FEW_FIGURES or distinct[0] != 1:
        return False
    gaps, level = np.diff(distinct), uses[:-1]
    # In several contests, there are as many of those as of first places.
    return bool((gaps == level).all() or (gaps <= level * 2 / uses[0]).all())


def _count_from_one(places: Sequence[float], key: str) -> bool:
    if not re.fullmatch(_LOOSE_PLACES, key):
        return min(places) <= 1
    # Among a few figures 0 is a loss or no points, but among many it is for one who has no place.
    distinct = (
        set(places) - {0}
        if len(set(places)) > _FEW_FIGURES and key.startswith(("rank", "fin"))
        else set(places)
    )
    return min(distinct) == 1 and max(distinct) <= 2 * len(distinct) and len(distinct) > 1


def _follow_the_results(probe: Probe, column: int) -> bool:
    """One club's places may have no 1 among them, but they follow the times or the points."""
    keys = probe.columns.keys
    if keys[column] not in _PLAIN_PLACES:
        return False
    places = first_figures(probe, column, Measure.PLACE)
    for at in probe.columns.unclaimed():
        if keys[at] in _WORDS[Measure.TIME]:
            others = first_figures(probe, at, Measure.TIME)
        elif keys[at] in ("points", "pts"):
            others = -first_figures(probe, at, Measure.SCORE)
        else:
            continue
        both = np.isfinite(places) & np.isfinite(others)
        agree = np.sign(np.diff(places[both])) * np.sign(np.diff(others[both]))
        if (agree > 0).sum() >= max(_FEWEST_STEPS, 3 * (agree < 0).sum()) and (places != others)[both].any():
            return True
    return False


def best_measures(probe: Probe, groups: dict[str, list[int]]) -> Found:
    """Of groups of columns under a word, the best for each measure, the one that gives the order first."""
    found: Found = {}
    words = {key: key for key in groups}
    # A total has the penalties in it, but a finish may be a time of day.
    for key in (key for key in groups if _are_times(probe, key, groups[key])):
        words[key] = "totaltime" if key == "total" else "elapsed"
    named = sorted(
        (list(Measure).index(each), rank, key) for key in groups for each, rank in measures_named(words[key])
    )
    flags = {key for key in groups if RESULT.fullmatch(key) and fits(probe, groups[key], Measure.WINNER)}
    for number, _, key in named:
        measure = list(Measure)[number]
        free = measure not in found and groups[key] not in found.values()
        if (
            free
            and (key not in flags or measure is Measure.WINNER)
            and fits(probe, groups[key], measure, key)
        ):
            found[measure] = groups[key]
    # Beside Win, a Loss of 0 or 1 is its opposite, and no model's error.
    if Measure.WINNER in found and all(
        set(probe.sample(at)) <= _FLAGS for at in found.get(Measure.SCORE, [])
    ):
        found.pop(Measure.SCORE, None)
    return found


def _are_times(probe: Probe, key: str, columns: Sequence[int]) -> bool:
    """Finish, Result, Total and Mark may be anything. Unlike those of scores, times' seconds run up to 59."""
    if key not in ("finish", "finals", "total", "mark", "duration") and not RESULT.fullmatch(key):
        return False
    values = [value for at in columns for value in probe.sample(at)]
    ends = [int(found[1]) for value in values if (found := _CLOCK.fullmatch(value))]
    if key == "finals":  # a swimming meet's short races take under a minute
        return any("." in value and _CLOCK.fullmatch(value) for value in values)
    return 2 * len(ends) > len(values) and max(ends) > 30


def headed_measures(probe: Probe) -> Found:
    """Of the columns that no flag has claimed. Where a header comes twice, the first counts."""
    return best_measures(probe, {probe.columns.keys[at]: [at] for at in reversed(probe.columns.unclaimed())})


def heads_a_score(probe: Probe, column: int, mark: str) -> bool:
    """Whether a column is the score of the side with this mark, as Score A or Red is."""
    words = words_of(probe.sheet.headers[column])
    own = set(words_of(mark))
    rest = "".join(word for word in words if word not in own)
    whole = re.search(vocabulary.SCORE_WORDS, rest) and not re.search(vocabulary.PART_WORDS, rest)
    return bool(own) and own <= set(words) and bool(whole or not rest) and probe.numeric(column)


def forced_measures(probe: Probe) -> Found:
    return {measure: columns for measure in Measure if (columns := probe.columns.given(measure.value))}


def figures_in(cells: Labels, measure: Measure) -> Floats:
    return cells.spread(read_finishes(cells.values, measure), float)


def first_figures(probe: Probe, column: int, measure: Measure) -> Floats:
    return np.array(read_finishes(probe.cells(column), measure), float)


def measure_word(header: str) -> str:
    """The word for a result that a header is, even in the plural, or else nothing."""
    return next(filter(measures_named, (key := squash(header), key.removesuffix("s"))), "")


def only_measure(word: str) -> Measure | None:
    """The one kind of figure that a word can mean."""
    named = [each for each, _ in measures_named(word) if each is not Measure.WINNER]
    return named[0] if len(named) == 1 else None
