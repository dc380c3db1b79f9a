"""The front page, and the list of everyone."""

from __future__ import annotations

from dataclasses import replace

from rankcli.choose.teams import team_fact
from rankcli.lazy import Ints, np
from rankcli.model.columns import Column, Kind
from rankcli.model.records import games_used
from rankcli.model.report import Report, Table
from rankcli.model.site import Page
from rankcli.pages.material import Material, Weeks
from rankcli.rating.standing import on_record
from rankcli.text import count

_TREND_WEEKS = 10


def front_page(material: Material, ranking: Report) -> Page:
    """`ranking` may list only some."""
    rater, words = material.rater, material.words
    tables = [part for table in ranking.shown for part in _parts(material, table)]
    why = f"have too few {words.game}s, are from outside the league, or have left it"
    remarks = [f"Those who are not ranked {why}."] * (None in ranking.columns["rank"])
    remarks += ["These tables' teams never meet, so ratings compare only within a table."] * bool(
        material.divisions
    )
    remarks += material.forfeit_remark
    remarks += [f"The record and schedule are of {period}." for period in on_record(rater)[1:] if period]
    section = words.section("ranking", replace(ranking, tables=tables, remarks=remarks))
    used = count(games_used(rater.games), words.game)
    lead = f"{count(len(material.ranking), words.entrant)}, rated from {used}."
    return Page("index", ranking.title, lead, [section], "Ranking", search=words.search)


def directory_page(material: Material) -> Page:
    names = material.ranking.columns["team"]
    rows = np.array(sorted(range(len(names)), key=lambda row: names[row].casefold()))
    fields = {
        name: (each := material.ranking.fields[name]).of(each.values, rows)
        for name in ("team", "rank", "rating")
    }
    section = material.words.section("everyone", Report("", fields), rank="Rank")
    title = f"All {material.words.entrant}s"
    return Page("everyone", title, "", [section], title, search=material.words.search)


def _parts(material: Material, table: Table) -> list[Table]:
    """The ranked teams, and then any others."""
    method, shown = material.rater.method, {column.name: column for column in table.columns}
    teams = np.array([material.number[name] for name in shown["team"].values])
    # Most extras are for modellers, and stay in the downloads.
    hidden = set(material.standing.fit.ratings.extras) - set(method.plotted or ())
    hidden |= {"group", "overall_rank"} if material.divisions else set()
    columns = []
    for name, column in shown.items():
        if name not in hidden:
            columns.append(replace(column, minor=name in (method.plotted or ())))
        if name == "team":
            columns += _conference(material, teams)
        if name == "rating" and material.weeks:
            columns.append(_trend(material.weeks, teams))
    ranked = sum(rank is not None for rank in shown["rank"].values)
    others = f"{table.heading}, not ranked" if table.heading else "Not ranked"
    parts = Table(columns).parted([(table.heading, ranked), (others, len(teams) - ranked)])
    return [_without_blanks(part) for part in parts if len(part)]


def _without_blanks(table: Table) -> Table:
    return replace(table, columns=[column for column in table.columns if not column.blank])


def _conference(material: Material, teams: Ints) -> list[Column]:
    facts = ((name, team_fact(material.games, name)) for name in ("conference", "division"))
    found = [Column(name, Kind.TEXT, minor=True).of(values, teams) for name, values in facts if values]
    return [column for column in found if len(set(column.values)) > 1][:1]


def _trend(weeks: Weeks, teams: Ints) -> Column:
    """A move of a place or two is drawn small. The column sorts by places gained."""
    ranks = weeks.ranks[teams, -_TREND_WEEKS:]
    best, worst = np.fmin.reduce(ranks, axis=1)[:, None], np.fmax.reduce(ranks, axis=1)[:, None]
    least_span = max(4, np.count_nonzero(~np.isnan(weeks.ranks[:, -1])) / 8)
    heights = 0.5 + ((best + worst) / 2 - ranks) / np.maximum(worst - best, least_span)
    known = [row[~np.isnan(row)] if not np.isnan(row[-1]) else row[:0] for row in ranks]
    return Column(
        "trend",
        Kind.COUNT,
        values=[int(row[0] - row[-1]) if len(row) > 1 else None for row in known],
        labels=[f"from {row[0]:.0f} to {row[-1]:.0f}" if len(row) > 1 else "" for row in known],
        trends=[
            [each if each == each and len(own) else None for each in row]
            for row, own in zip(heights.tolist(), known, strict=True)
        ],
    )
