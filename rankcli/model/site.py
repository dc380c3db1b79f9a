"""Web pages, as plain text and reports. Only `write/` makes markup of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from rankcli.model.columns import Column

if TYPE_CHECKING:
    from rankcli.model.report import Report


class Meaning(NamedTuple):
    """Of a header. A phone leaves out a `minor` one, with its column."""

    word: str
    text: str
    minor: bool = False


@dataclass(frozen=True)
class Line:
    """A figure over time, with a label for each moment."""

    name: str
    moments: Sequence[str]
    values: Sequence[float]


@dataclass(frozen=True, eq=False)
class Section:
    """The `report` gives the tables and their remarks, and its data is saved beside the page as `file`.

    If `folded`, the tables are behind that label.
    """

    heading: str = ""
    paragraphs: Sequence[str] = ()
    report: Report | None = None
    file: str = ""
    glossary: Sequence[Meaning] = ()
    line: Line | None = None
    folded: str = ""


@dataclass(frozen=True, eq=False)
class Page:
    """The `address` is its path with no extension. One with a `tab` is in the menu.

    `facts` are columns of one cell, under their labels. `search` prompts for a name to filter the rows by.
    """

    address: str
    title: str
    lead: str = ""
    sections: Sequence[Section] = ()
    tab: str = ""
    facts: Sequence[tuple[str, Column]] = ()
    search: str = ""


@dataclass(frozen=True, eq=False)
class Site:
    """`addresses` are those of the pages that names link to, and `directory` that of a list of them all."""

    title: str
    pages: Sequence[Page]
    addresses: Mapping[str, str] = field(default_factory=dict)
    footer: str = ""
    directory: str = ""
