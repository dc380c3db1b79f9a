"""Two entrants with one name, as any large race has."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters, identify
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.contest_keys import folded
from rankcli.read.columns.probe import Probe
from rankcli.read.tables.sheet import Sheet
from rankcli.text import quoted


def identity_column(probe: Probe, entrant: int) -> int | None:
    """An entrant's id, which lasts, or else a start number, which is for one contest."""
    keys, free = probe.columns.keys, [at for at in probe.columns.unclaimed() if at != entrant]
    patterns = (vocabulary.ENTRANT_IDS, vocabulary.START_NUMBERS)
    return next((at for pattern in patterns for at in free if re.fullmatch(pattern, keys[at])), None)


def keep_apart(
    probe: Probe, sheet: Sheet, guesses: Guesses, entrant: int, mark: int, contest: Ints, rows: Bools
) -> Sheet:
    """Those whom the `mark` column tells apart within a contest become `Name [mark]`."""
    names, marks = sheet.column(entrant), sheet.column(mark)
    name, rows = folded(names).codes, rows & marks.where(bool)
    entry = identify(contest, name)
    clash = rows & np.isin(entry, entry[dissenters(entry, marks.codes, rows)])
    if not clash.any():
        return sheet
    evidence = f"{quoted(names[int(clash.argmax())])} has more than one {sheet.title(mark)} there"
    lasting = re.fullmatch(vocabulary.ENTRANT_IDS, probe.columns.keys[mark])
    if guesses.choose("namesakes", "apart", evidence, matters=not lasting) != "apart":
        return sheet
    shared = np.flatnonzero(rows & np.isin(name, name[clash]) if lasting else clash)
    marked = [f"{names[row]} [{marks[row]}]" for row in shared.tolist()]
    codes = names.codes.astype(np.intp)
    codes[shared] = len(names.values) + np.arange(len(shared))
    return sheet.with_columns({entrant: Labels.join([Labels(codes, [*names.values, *marked])])})
