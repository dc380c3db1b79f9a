"""A listing in several tables, as `--by` asks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from rankcli.choose.sections import Sections
from rankcli.errors import DataError
from rankcli.lazy import Floats, Ints, np
from rankcli.model.columns import Column, Kind
from rankcli.model.games import Games
from rankcli.model.records import as_of, summary
from rankcli.model.report import Report, Table
from rankcli.progress import track
from rankcli.text import count


def in_sections(
    order: Ints, sections: Sections | None, arranged: Callable[[Ints], Ints], merit: Floats | None = None
) -> tuple[Ints, list[tuple[str, int]]]:
    """The rows of one section after another, and each one's heading and length.

    `merit` is a figure for each team's section, by which the best comes first.
    """
    if sections is None:
        return (rows := arranged(order)), [("", len(rows))]
    codes = sections.with_blanks[order]
    used, first = np.unique(codes, return_index=True)
    used = used if merit is None else used[np.argsort(-merit[order[first]], kind="stable")]
    parts = {code: arranged(order[codes == code]) for code in used.tolist()}
    return np.concatenate([*parts.values()]), [
        (sections.heading(code), len(rows)) for code, rows in parts.items()
    ]


def section_field(sections: Sections, taken: Collection[str], rows: Ints) -> dict[str, Column]:
    name = sections.field(taken)
    return {name: Column(name, Kind.TEXT).of(sections.values, rows)}


def boards(
    title: str, games: Games, parts: Sections, report_of: Callable[[Games, tuple[str, str]], Report]
) -> Report:
    """A report of each part of the games, joined. `report_of` is also told the part's column and value."""
    reports, codes = {}, parts.with_blanks
    labels = [*parts.labels, ""]
    for code in track(np.unique(codes[games.played]).tolist(), "Ranking"):
        try:
            reports[code] = report_of(
                replace(games.take(codes == code), notes=()), (parts.name, labels[code])
            )
        except DataError as error:
            raise DataError(f"For {parts.heading(code)}: {error}") from None

    def said(texts: Callable[[Report], Sequence[str]]) -> list[str]:
        """Once if every part says it, and otherwise with the part's name."""
        shared = set.intersection(*(set(texts(report)) for report in reports.values()))
        everything = (
            text if text in shared else f"{parts.heading(code)}: {text}"
            for code, report in reports.items()
            for text in texts(report)
        )
        return list(dict.fromkeys(everything))

    def headed(code: int, table: Table) -> Table:
        heading = ", ".join(filter(None, [parts.heading(code), table.heading]))
        return replace(table, heading=f"{heading} ({count(reports[code].about['games'], 'game')})")

    declared = {name: column for report in reports.values() for name, column in report.fields.items()}
    fields = {
        name: column.of(
            [value for report in reports.values() for value in report.columns.get(name, [None] * len(report))]
        )
        for name, column in declared.items()
    }
    fields |= section_field(
        parts,
        fields,
        np.repeat([int(np.argmax(codes == code)) for code in reports], list(map(len, reports.values()))),
    )
    first, played = next(iter(reports.values())), games.take(games.played)
    each = {labels[code]: report.about for code, report in reports.items()}
    about = {
        key: value
        for key, value in first.about.items()
        if all(one.get(key) == value for one in each.values())
    }
    tables = [headed(code, table) for code, report in reports.items() for table in report.shown]
    return Report(
        as_of(played, title),
        fields,
        summary(played),
        said(lambda report: report.remarks),
        [*games.notes, *said(lambda report: report.notes)],
        about | {"games": sum(one["games"] for one in each.values()), "by": each},
        tables=tables,
        printed=tables,
        basis=first.basis,
    )
