"""methods: List the installed methods, and when to use each."""

from __future__ import annotations

from rankcli.commands import command, entries
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.report import Report, Table
from rankcli.rating import registry

COLUMNS = declare(
    Column("method", Kind.NAME),
    *(Column(name, Kind.TEXT) for name in ("stat", "summary", "use_when", "package")),
)


@command("rank methods")
def list_methods() -> Report:
    methods, broken = registry.installed(
        lambda method: [entry.load().groups(method) for entry in entries().values() if entry.takes_method]
    )
    fields = fill(
        COLUMNS,
        {name: [getattr(each, name.replace("method", "name")) for each in methods] for name in COLUMNS},
    )
    summaries = COLUMNS["summary"].of([f"{each.summary} Default: --stat {each.stat}." for each in methods])
    return Report(
        "Installed methods",
        fields,
        remarks=[
            "rank METHOD --help lists a method's options. For users' ratings of items, see rank critics."
        ],
        notes=broken,
        tables=[Table([fields["method"], summaries, fields["use_when"]], prose=True)],
    )
