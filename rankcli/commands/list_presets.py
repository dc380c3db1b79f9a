"""Leagues / presets: List the leagues that --rules knows, and their files."""

from __future__ import annotations

from itertools import takewhile

from rankcli.commands import command
from rankcli.league.rulebook import presets
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.report import Report, Table

COLUMNS = declare(Column("preset", Kind.NAME), Column("describes", Kind.TEXT), Column("file", Kind.TEXT))


@command("rank presets")
def list_presets() -> Report:
    """A copy of a file is a start for your own rules."""
    texts = (path.read_text(encoding="utf-8").splitlines() for path in presets().values())
    openings = [
        " ".join(line[2:] for line in takewhile(lambda line: line[:1] == "#", lines)) for lines in texts
    ]
    fields = fill(
        COLUMNS,
        {"preset": list(presets()), "describes": openings, "file": list(map(str, presets().values()))},
    )
    folder = next(iter(presets().values())).parent
    return Report(
        "Presets",
        fields,
        remarks=[f"To start your own rules, copy one of the files in {folder}"],
        tables=[Table([fields["preset"], fields["describes"]], prose=True)],
    )
