"""Entrants side by side whose cells hold more than their names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rankcli.model.labels import Labels
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.probe import Probe
from rankcli.read.shapes.race_table import Cells
from rankcli.read.values.finishes import Measure, measure_in
from rankcli.read.values.tags import name_and_figure, names_and_figures, names_and_remarks, without_remark
from rankcli.text import quoted


def bare_names(fields: Sequence[Sequence[str]], guesses: Guesses) -> dict[str, str]:
    """The players in `Ana (Luigi)` and `Ana (Peach)`."""
    if not (found := names_and_remarks(fields)):
        return {}
    evidence = f"that of {quoted(min(found))} changes from one contest to another"
    bare = guesses.choose("names", "bare", evidence) == "bare"
    return {entry: name for entry, (name, _) in found.items()} if bare else {}


def untagged(probe: Probe, names: Cells, guesses: Guesses) -> tuple[Cells, dict[Measure, Cells]]:
    """The bare names, and the results that stood beside them."""
    rows = list(zip(*map(probe.cells, names.columns), strict=True))
    if guesses.assumed.get("names") == "as-written":
        return names, {}
    if opening := names_and_figures(rows):
        parts = [name_and_figure(cell) or (cell, cell) for cell in names.labels.values]
        bare, figures = (
            Labels.join([Labels(names.labels.codes, list(each))]) for each in zip(*parts, strict=True)
        )
        measure = measure_in(
            [[opening[cell][1] for cell in row if cell in opening] for row in rows], len(rows[0])
        )
        return replace(names, labels=bare), {measure: replace(names, labels=figures)}
    if bare_names(rows, guesses):
        return replace(names, labels=Labels.join([names.labels.rewritten(without_remark)])), {}
    return names, {}
