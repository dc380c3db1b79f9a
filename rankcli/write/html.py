"""Web pages, from the templates beside this file. Jinja escapes all the text; nothing here makes markup."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from rankcli.model.columns import Column, Kind
from rankcli.model.report import Report, Table
from rankcli.model.site import Page, Section, Site
from rankcli.text import visible
from rankcli.write.cells import caption_of, cells_of, heading_of, tone_of
from rankcli.write.charts import plotted, sparkline
from rankcli.write.data import render_csv, render_json

_ASSETS = ("style.css", "script.js")
_PARTNERS = " / "
_LONGEST_UNSEARCHED, _LONGEST_WORD = 25, 14


class _Cell(NamedTuple):
    """`links` are parts of the text, each with its address. `key` is what it sorts by, if not its text."""

    text: str
    classes: str
    key: str
    links: list[tuple[str, str]]
    bar: str
    shade: str
    trend: str
    letters: str


def render_page(report: Report) -> str:
    """One page that needs no other file."""
    remarks = [*report.details, *report.remarks]
    page = Page(
        "",
        report.heading,
        report.subheading,
        [Section(report=replace(report, remarks=remarks))],
        search="Find a name" * (len(report) > _LONGEST_UNSEARCHED),
    )
    return (
        _environment()
        .get_template("single.html")
        .render(page=page, notes=report.notes, addresses={}, root="")
    )


def render_site(site: Site) -> dict[str, bytes]:
    """Each file under its path."""
    template, tabs = _environment().get_template("site.html"), [page for page in site.pages if page.tab]
    texts = {name: files(__package__).joinpath("templates", name).read_text("utf-8") for name in _ASSETS}
    for page in site.pages:
        folder = page.address[: page.address.rfind("/") + 1]
        texts[f"{page.address}.html"] = template.render(
            site=site, tabs=tabs, page=page, addresses=site.addresses, root="../" * folder.count("/")
        )
        for section in page.sections:
            if section.report is not None:
                texts[f"{folder}{section.file}.csv"] = render_csv(section.report)
                texts[f"{folder}{section.file}.json"] = render_json(section.report)
    return {name: text.encode() for name, text in texts.items()}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {"visible": visible}
    environment.globals |= {
        "rows_of": _rows_of,
        "classes_of": _classes_of,
        "heading_of": heading_of,
        "caption_of": caption_of,
        "cells_of": cells_of,
        "tone_of": tone_of,
        "plotted": plotted,
    }
    return environment


def _classes_of(column: Column) -> str:
    names = {"figure": column.numeric, "side": column.kind is Kind.SIDE, "name": column.kind is Kind.NAME}
    names |= {"minor": column.minor, "words": column.kind in (Kind.TEXT, Kind.DATE)}
    names |= {"reversed": column.lower_is_better, "phrase": " " in column.name}
    return " ".join(name for name, applies in names.items() if applies)


def _rows_of(table: Table, addresses: Mapping[str, str]) -> list[tuple[_Cell, ...]]:
    return list(zip(*(_cells(column, addresses) for column in table.columns), strict=True))


def _cells(column: Column, addresses: Mapping[str, str]) -> list[_Cell]:
    classes, named = _classes_of(column), column.kind in (Kind.NAME, Kind.SIDE)

    def cell(row: int, text: str) -> _Cell:
        value, stressed = column.values[row], column.stressed and column.stressed[row]
        keyed = value is not None and (column.numeric or (column.labels and not named and value != text))
        long = named and max(map(len, text.split()), default=0) > _LONGEST_WORD
        return _Cell(
            text,
            " ".join(
                filter(None, [classes, tone_of(column, text), "stressed" * bool(stressed), "long" * long])
            ),
            "" if not keyed else f"{value:.12g}" if column.numeric else visible(str(value)),
            _links(text, value, addresses) if named and value else [],
            f"{column.bars[row] or 0:.0%}" if column.bars else "",
            f"{value:.0%}" if column.kind is Kind.CHANCE and value and value >= 0.005 else "",
            sparkline(column.trends[row]) if column.trends else "",
            text if column.kind is Kind.FORM else "",
        )

    return [cell(row, text) for row, text in enumerate(cells_of(column))]


def _links(text: str, side: str, addresses: Mapping[str, str]) -> list[tuple[str, str]]:
    if side in addresses:
        return [(text, addresses[side])]
    names = side.split(_PARTNERS)
    return [(visible(name), addresses[name]) for name in names] if all(map(addresses.get, names)) else []
