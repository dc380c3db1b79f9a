"""Two entrants with one name, as any large race has."""

from __future__ import annotations

import re

from rankcli.lazy import Bools, Ints, np
from rankcli.model.labels import Labels
from rankcli.numerics.keys import dissenters, identify
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.named_keys import folded
from rankcli.read.columns.probe import Probe
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.names import told_apart
from rankcli.text import quoted

# Early racing drivers took over each other's cars, but nobody finishes a larger race twice.
_LARGE_FIELD = 60


def identity_columns(probe: Probe, entrant: int) -> list[int]:
    """An entrant's id, which lasts, and then a start number, which is for one contest."""
    keys, free = probe.columns.keys, [at for at in probe.columns.unclaimed() if at != entrant]
    patterns = (vocabulary.ENTRANT_IDS, vocabulary.START_NUMBERS)
    return [at for each in patterns for at in [at for at in free if re.fullmatch(each, keys[at])][:1]]


def with_namesakes_apart(
    probe: Probe, sheet: Sheet, guesses: Guesses, entrant: int, result: int, contest: Ints, rows: Bools
) -> Sheet:
    """By an id or a start number, and in a large field or a file of one race by the `result`."""
    sizes = np.bincount(contest, rows)
    for mark in identity_columns(probe, entrant):
        sheet = _keep_apart(probe, sheet, guesses, entrant, mark, contest, rows)
    if len(sizes) > 1 and (sizes.max() <= _LARGE_FIELD or probe.columns.keys[entrant].endswith("id")):
        return sheet
    large = rows & ((sizes[contest] > _LARGE_FIELD) | (len(sizes) == 1))
    # A couple may cross the line together, in a list that has only surnames.
    classes = probe.columns.headed(f"{vocabulary.SEXES}|cat(eg\\w*)?")
    for mark in (result, *classes[:1]):
        sheet = _keep_apart(probe, sheet, guesses, entrant, mark, contest, large)
    return sheet


def _keep_apart(
    probe: Probe, sheet: Sheet, guesses: Guesses, entrant: int, mark: int, contest: Ints, rows: Bools
) -> Sheet:
    """Those whom the `mark` column tells apart within a contest become `Name [mark]`."""
    names, marks = sheet.column(entrant), sheet.column(mark)
    name, rows = folded(names).codes, rows & marks.where(bool)
    entry = identify(contest, name)
    clash = rows & np.isin(entry, entry[dissenters(entry, marks.codes, rows)])
    if not clash.any():
        return sheet
    evidence = f"{quoted(names[int(clash.argmax())])} differs there in column {sheet.title(mark)}"
    lasting = re.fullmatch(vocabulary.ENTRANT_IDS, probe.columns.keys[mark])
    if guesses.choose("namesakes", "apart", evidence, matters=not lasting) != "apart":
        return sheet
    shared = np.flatnonzero(rows & np.isin(name, name[clash]) if lasting else clash)
    marked = [told_apart(names[row], marks[row]) for row in shared.tolist()]
    codes = names.codes.astype(np.intp)
    codes[shared] = len(names.values) + np.arange(len(shared))
    return sheet.with_columns({entrant: Labels.join([Labels(codes, [*names.values, *marked])])})
