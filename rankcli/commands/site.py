"""Leagues / site METHOD: Write a static web site of the ranking, results and odds."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from rankcli.commands import Command, command
from rankcli.commands.predict import predict
from rankcli.commands.rank import UNCERTAINTY, rank
from rankcli.commands.resume import BUBBLE, resume
from rankcli.commands.simulate import KNOCKOUTS, SEASON, simulate
from rankcli.commands.standings import standings
from rankcli.errors import DataError, UsageError
from rankcli.forecast.coming import Predictor
from rankcli.league.choice import TABLE_RULES
from rankcli.model.columns import Column, Kind
from rankcli.model.games import Games
from rankcli.model.report import Report
from rankcli.pages.assembly import assemble, is_open, separate_divisions, suitable_pages
from rankcli.pages.material import Material, Weeks
from rankcli.rating.movement import before_the_last_week
from rankcli.rating.rater import Rater
from rankcli.rating.standing import standing_of
from rankcli.read.audit import findings
from rankcli.settings.options import SEED, Option
from rankcli.settings.shared import BY, MIN_GAMES, ONLY, TOP
from rankcli.settings.values import Settings, resolve
from rankcli.text import listing, quoted, suggestion

Made = TypeVar("Made")

_REPORTS = {"standings": standings, "coming": predict, "odds": simulate, "resumes": resume}
PAGES = ("standings", "results", "coming", "odds", "resumes")
# Options that would do nothing without a page, and so ask for it.
_ASKED_BY = {
    "standings": {"by", "qualify", *(option.name for option in TABLE_RULES)},
    "odds": {"round_robin", "bracket"},
    "resumes": {"bubble"},
}
_LEAGUE_OPTIONS = {option.name for option in (*SEASON, *KNOCKOUTS, BY, SEED, BUBBLE)}


@command(
    "rank site {method} games.csv -o site --title 'Thursday League'",
    "rank site {method} games.csv -o site --top 25 --qualify 4",
    options={
        "Site": (
            Option(
                "pages",
                str,
                f"Which of {listing(PAGES)} to write, or none. Default: those that the games allow.",
                metavar="LIST",
            ),
            BUBBLE,
        ),
        "Ranking": (
            replace(TOP, help="List only the first N on the front page."),
            MIN_GAMES,
            ONLY,
            Option(
                "previous",
                Path,
                "Show places gained since this saved ranking. Default: since a week earlier.",
            ),
            *(option for option in UNCERTAINTY if option.name != SEED.name),
        ),
        "Standings and odds": (
            *SEASON,
            replace(BY, help="A table, with its own places, for each value of this column."),
            SEED,
        ),
        "Knockout rounds": KNOCKOUTS,
        "Writing": (
            Option(
                "output",
                Path,
                "The folder. Only what rank wrote there is replaced.",
                metavar="FOLDER",
                short="-o",
            ),
            Option("title", str, "The name of the site."),
        ),
    },
    publishes=True,
)
def site(games: Games, rater: Rater, predictor: Predictor, settings: Settings) -> Report:
    """`output` is required. The result has a row for each page."""
    notes: list[str] = []

    def optional(what: str, make: Callable[[], Made], required: bool = False) -> Made | None:
        try:
            return make()
        except DataError as error:
            if required:
                raise
            notes.append(f"The site has no {what}. {error}")
            return None

    asked, pages = _pages(games, settings)
    inputs = {**settings, "games": games, "rater": rater, "predictor": predictor}
    min_games, divisions = settings["min_games"], separate_divisions(rater)
    standing = standing_of(rater, settings["only"], min_games)
    timed = games.time is not None or games.week is not None
    weeks = optional("trends", partial(Weeks.of, rater, standing, min_games, divisions)) if timed else None
    moved = bool(weeks and settings["previous"] is None and before_the_last_week(rater.games).any())
    ranked = partial(rank.call, **inputs | {"by": divisions, "movement": moved})
    listed, reports = ranked(), {}
    for name, each in _REPORTS.items():
        if name in pages:
            given = inputs | _saved_for(each, settings) | {"top": None, "previous": None}
            report = optional(f"{name} page", partial(each.call, **given), name in asked)
            if report is not None and (name != "odds" or name in asked or is_open(report)):
                reports[name] = report
    material = Material(
        games,
        rater,
        standing.within(divisions),
        ranked(top=None) if settings["top"] else listed,
        weeks if weeks and len(weeks.names) > 1 else None,
        reports,
        divisions,
    )
    built = assemble(material, listed, settings["title"], "results" in pages)
    fields = {
        "page": Column("page", Kind.TEXT).of([f"{page.address}.html" for page in built.pages]),
        "title": Column("title", Kind.TEXT).of([page.title for page in built.pages]),
    }
    notes = [*(note for report in (listed, *reports.values()) for note in report.notes), *notes]
    graph = rater.final.credits.graph
    if divisions and len(divisions) == graph.groups.max() + 1:
        # Each group has a table of its own, so nothing is compared that should not be.
        apart = findings.describe_groups(graph, rater.final.credits.teams)[1]
        notes = [note for note in notes if note not in apart]
    return Report(
        "Pages",
        fields,
        listed.summary,
        notes=list(dict.fromkeys(notes)),
        about=listed.about,
        basis=listed.basis,
        site=built,
    )


def _saved_for(page: Command, settings: Settings) -> dict[str, Any]:
    """What the settings file gives the page's own command, unless a flag or [site] says otherwise."""
    tables = settings.saved.tables
    own = resolve(page.offered(), {}, settings.saved, page.entry.name)
    names = tables.get(page.entry.name, {}).keys() & _LEAGUE_OPTIONS
    return {name: own[name] for name in names - settings.given - tables.get("site", {}).keys()}


def _pages(games: Games, settings: Settings) -> tuple[Collection[str], Collection[str]]:
    """Those that the user has asked for, which must be made; and all to try."""
    if settings["pages"] is None:
        asked = {page for page, options in _ASKED_BY.items() if options & settings.chosen}
        pages = {"results", *asked, *suitable_pages(games)}
        # A tournament has odds before it has a table.
        asked -= {"standings"} if "odds" in asked else set()
        return asked, pages | ({"odds"} if {"standings", "coming"} <= pages else set())
    named = {name.strip().lower() for name in settings["pages"].split(",")} - {"none", ""}
    if unknown := sorted(named - set(PAGES)):
        raise UsageError(
            f"--pages has no {quoted(unknown[0])}; there are {listing(PAGES)}.{suggestion(unknown[0], PAGES)}"
        )
    return named, named
