"""Unknown headers whose pattern shows two sides, as in `nous_1`, `nous_2`, `eux_1`, `eux_2`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from rankcli.read import vocabulary
from rankcli.read.columns.headers import words_of
from rankcli.read.columns.probe import Probe

_MOST_COLUMNS = 80


def member_grid(probe: Probe, texts: Sequence[int]) -> list[int]:
    """Two runs of headers that count alike and draw on the same names. Empty unless there are just two."""
    runs: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
    for at in texts[:_MOST_COLUMNS]:
        words = words_of(probe.sheet.headers[at])
        counters = [place for place, word in enumerate(words) if re.fullmatch(r"\d\d?|[a-f]", word)]
        if counters and not re.search(vocabulary.EQUIPMENT, probe.columns.keys[at]):
            last = counters[-1]
            runs[(*words[:last], "", *words[last + 1 :])].setdefault(words[last], at)
    stems = [stem for stem, run in runs.items() if len(run) > 1]
    found = [
        sorted([*runs[one].values(), *runs[other].values()])
        for number, one in enumerate(stems)
        for other in stems[number + 1 :]
        if _differ_in_a_word(one, other) and _share_names(probe, runs[one], runs[other])
    ]
    named = [each for each in found if "name" in probe.columns.keys[each[0]]]
    return (named or found)[0] if len(named or found) == 1 else []


def _differ_in_a_word(one: Sequence[str], other: Sequence[str]) -> bool:
    return len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1


def _share_names(probe: Probe, one: dict[str, int], other: dict[str, int]) -> bool:
    ours, theirs = ({name for at in run.values() for name in probe.names(at)} - {""} for run in (one, other))
    return 3 * len(ours & theirs) > max(len(ours), len(theirs))
