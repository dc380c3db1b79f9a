"""A finished result, with all that writers need to know about it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from rankcli.model.columns import Column
from rankcli.model.drawings import Drawing

if TYPE_CHECKING:
    from rankcli.model.site import Site


@dataclass(frozen=True, eq=False)
class Table:
    """Columns as people see them. In `prose`, cells are sentences to be set under the first.

    A `series` is that many columns after the first, such as weeks, of which the earliest may be left out.
    `omitted` counts those that already have been. A `shared` column has one value in all the rows under a
    `heading`, and is shown beside that. A `banded` table that is too wide goes on below, under its first
    column again.
    """

    columns: Sequence[Column]
    prose: bool = False
    series: int = 0
    omitted: int = 0
    caption: str = ""
    heading: str = ""
    shared: Column | None = None
    banded: bool = False

    @classmethod
    def of(cls, columns: Iterable[Column]) -> Table:
        """Under their short headers, and without those that are blank."""
        return cls([replace(each, name=each.header or each.name) for each in columns if not each.blank])

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def parted(self, parts: Sequence[tuple[str, int]]) -> list[Table]:
        """As tables with these headings and lengths, which all round their figures alike."""
        tables, start = [], 0
        for heading, length in parts:
            rows, start = slice(start, start + length), start + length
            columns, shared = (
                [each.part(rows) for each in self.columns],
                self.shared and self.shared.part(rows),
            )
            tables.append(replace(self, columns=columns, heading=heading, shared=shared))
        return tables


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """`fields` are the data, and `about` is the rest of the JSON object.

    `tables` are for a terminal or a page, and `printed` for Markdown and LaTeX; both default to the fields.
    `summary`, `details` and `remarks` are for people too, and so is `basis`, which names the method.
    `problems` are the notes that fail the run, and `attachments` are further reports, each under the option
    that writes it to a file. `headline` is the user's own title. A `site` is written to a folder.
    """

    title: str
    fields: Mapping[str, Column]
    summary: str = ""
    remarks: Sequence[str] = ()
    notes: Sequence[str] = ()
    about: Mapping[str, Any] = field(default_factory=dict)
    tables: Sequence[Table] = ()
    printed: Sequence[Table] = ()
    drawing: Drawing | None = None
    details: Sequence[str] = ()
    problems: Sequence[str] = ()
    attachments: Mapping[str, Report] = field(default_factory=dict)
    basis: str = ""
    headline: str = ""
    site: Site | None = None

    def __len__(self) -> int:
        return len(next(iter(self.fields.values())).values)

    @property
    def heading(self) -> str:
        return self.headline or self.title

    @property
    def subheading(self) -> str:
        """Under a headline it keeps the title, which may hold a rank or a verdict."""
        return ". ".join(filter(None, [self.headline and self.title, self.basis, self.summary]))

    @property
    def columns(self) -> dict[str, Sequence[Any]]:
        return {name: column.values for name, column in self.fields.items()}

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [dict(zip(self.fields, row, strict=True)) for row in zip(*self.columns.values(), strict=True)]

    @property
    def shown(self) -> Sequence[Table]:
        return self.tables or [Table.of(self.fields.values())]
