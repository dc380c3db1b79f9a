"""Which pages the games allow, and the site that they make."""

from __future__ import annotations

from dataclasses import replace

from rankcli.choose.sections import Sections
from rankcli.lazy import np
from rankcli.league.scope import scope_of
from rankcli.model.columns import Kind
from rankcli.model.games import Games
from rankcli.model.periods import last_season
from rankcli.model.records import as_of, typical_games
from rankcli.model.report import Report, Table
from rankcli.model.site import Page, Site
from rankcli.numerics.keys import identify
from rankcli.pages.about import about_page
from rankcli.pages.addresses import addresses
from rankcli.pages.front import directory_page, front_page
from rankcli.pages.material import Material
from rankcli.pages.results import coming_page, results_page
from rankcli.pages.teams import team_pages
from rankcli.rating.rater import Rater

_MOST_MEETINGS = 20
# In a league this large, most never meet, and records alone cannot be compared.
_RESUME_TEAMS = 50


def suitable_pages(games: Games) -> set[str]:
    """Of those that need another command's report."""
    due = ~games.played
    if games.time is not None:
        due = due & ~(games.time < np.fmax.reduce(games.time[games.played]))
    pages = {"coming"} if due.any() else set()
    season = games.take(last_season(games, games.played)[0])
    if _is_a_league(season):
        pages |= {
            "standings",
            *["odds"] * bool(pages),
            *["resumes"] * bool(season.taking_part().sum() >= _RESUME_TEAMS),
        }
    return pages


def _is_a_league(season: Games) -> bool:
    """Teams have about as many games as each other. In a ladder, a tour or a vote, a table would mislead."""
    if season.lineups is not None:
        return False
    turnout = season.turnout()
    typical, pairs = (
        typical_games(turnout),
        identify(np.minimum(season.home, season.away), np.maximum(season.home, season.away)),
    )
    return turnout.max() - typical <= max(2, typical / 2) and season.weight.sum() <= _MOST_MEETINGS * (
        pairs.max() + 1
    )


def separate_divisions(rater: Rater) -> Sections | None:
    """The league's tables, if no rated game joins two of them."""
    games = rater.games
    if games.lineups is not None or not rater.final.credits.graph.groups.any():
        return None
    pools = scope_of(games, "all", None).pools
    return pools if pools and (pools.codes[games.home] == pools.codes[games.away]).all() else None


def is_open(odds: Report) -> bool:
    return any(
        0 < (each or 0) < 1
        for column in odds.fields.values()
        if column.kind is Kind.CHANCE
        for each in column.values
    )


def _odds_page(material: Material, odds: Report) -> Page:
    """Where the table goes by percentage, the points would say little more than the wins."""
    standings = material.reports.get("standings")
    hidden = "points" if standings is not None and "pct" in standings.fields else None

    def shown(table: Table) -> Table:
        """A phone has room for three figures: the first chance and the last two, if there are so many."""
        columns = [each for each in table.columns if each.name != hidden]
        chances = [each for each in columns if each.kind is Kind.CHANCE]
        kept = [
            *chances[:1],
            *chances[1:][-2:],
            *(each for each in columns[::-1] if each.kind is Kind.FIGURE),
        ][:3]
        return replace(
            table,
            columns=[
                replace(each, minor=each not in kept and each.kind is not Kind.NAME) for each in columns
            ],
        )

    remarks = (
        [*odds.remarks, "The season is taken to end with the last of these fixtures."]
        if odds.about["fixtures"]
        else odds.remarks
    )
    report = replace(odds, tables=list(map(shown, odds.shown)), remarks=remarks)
    section = material.words.section("odds", report, wins="Expected wins", points="Expected points")
    return Page(
        "odds", odds.title, f"From {odds.summary}.", [section], odds.title, search=material.words.search
    )


def assemble(material: Material, listed: Report, title: str | None, results: bool) -> Site:
    """`listed` is the ranking as the front page has it."""
    words, reports, games = material.words, material.reports, material.games
    pages = [front_page(material, listed)]

    def add(name: str, tab: str, lead: str = "") -> None:
        if (report := reports.get(name)) is not None:
            pages.append(
                Page(
                    name,
                    report.title,
                    lead,
                    [words.section(name, report)],
                    tab,
                    search=words.search,
                )
            )

    add("standings", "Standings")
    pages += [results_page(material)] if results else []
    pages += [coming_page(material, reports["coming"])] if "coming" in reports else []
    if odds := reports.get("odds"):
        pages.append(_odds_page(material, odds))
    add("resumes", "Resumes", "What each record is worth, given the opponents.")
    pages += [directory_page(material)] if len(listed) < len(material.ranking) else []
    pages.append(about_page(material))
    where = addresses(
        name for name, here in zip(games.teams, games.taking_part().tolist(), strict=True) if here
    )
    pages += team_pages(material, where)
    usual = "Ratings" if words.entrant == "entrant" else f"{words.entrant.title()} ratings"
    updated = as_of(material.played, "Results")
    footer = f"{updated}. " * (updated != "Results")
    return Site(
        title or usual,
        pages,
        where,
        f"{footer}Made with rank.",
        "everyone",
    )
