"""The pages of games: those that were played, and those to come."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from rankcli.lazy import np
from rankcli.model.columns import TEAM, Column, Kind, declare, fill
from rankcli.model.games import Decided, Games
from rankcli.model.records import games_used
from rankcli.model.report import Report, Table
from rankcli.model.site import Page
from rankcli.pages.material import Material
from rankcli.pages.words import Words
from rankcli.rating import logs
from rankcli.text import count

_MOST_ROWS, _COMMON_DRAWS = 2000, 0.1
_ENDINGS = {
    Decided.OVERTIME: "overtime",
    Decided.SHOOTOUT: "shoot-out",
    Decided.NAMED: "tiebreak",
    Decided.RETIRED: "retired",
    Decided.FORFEIT: "forfeit",
}
COLUMNS = logs.COLUMNS | declare(
    TEAM,
    Column("home", Kind.SIDE),
    Column("away", Kind.SIDE),
    Column("home_score", Kind.COUNT),
    Column("away_score", Kind.COUNT),
    Column("result", Kind.COUNT),
    Column("decided", Kind.TEXT),
    Column("neutral", Kind.COUNT),
)


def endings(games: Games) -> list[str | None]:
    return [_ENDINGS.get(each) for each in games.decided.tolist()]


def cut_short(shown: int, rows: int) -> str:
    return f"These are the first {shown:,} of {rows:,} rows. The downloads have them all." * (shown < rows)


def when(fields: Mapping[str, Column]) -> list[Column]:
    """The date, or else the week, or nothing."""
    return [fields[name] for name in ("date", "week") if name in fields and not fields[name].blank][:1]


def results_page(material: Material) -> Page:
    games, words = material.played, material.words
    report = _races(games, words) if games.racing else _games(games)
    lead = count(games_used(games), words.game) + (", the latest first." if games.time is not None else ".")
    if material.divisions:
        (table,), divisions = report.shown, material.divisions
        own = Column(divisions.name, Kind.TEXT, minor=True).of(divisions.values, games.home[: len(table)])
        report = replace(report, tables=[replace(table, columns=[*table.columns, own])])
    section = words.section("results", report, **_sides(games, words), place="Place", scored="Score")
    return Page("results", "Results", lead, [section], "Results", search=words.search)


def coming_page(material: Material, forecasts: Report) -> Page:
    games, words, fields = material.games, material.words, forecasts.fields
    title = f"Coming {words.game}s"
    if games.racing:
        table = Table.of(column for name, column in fields.items() if name not in ("date", "contest"))
        tables = table.parted(_contests(fields, words, _numbers_of_fixtures(games)))
        headers = {}
    else:
        (table,) = forecasts.shown
        home, away = fields["p_home"].values, fields["p_away"].values
        favoured = {"home": list(map(float.__gt__, home, away)), "away": list(map(float.__lt__, home, away))}
        # Where draws are rare, the two chances of a win say enough.
        minor = ["margin", "score", *["p_draw"] * (max(fields["p_draw"].values) < _COMMON_DRAWS)]
        columns = [
            replace(each, stressed=favoured.get(each.name), minor=each.name in minor)
            for each in table.columns
            if each.name != "total" or set(each.values) != {1}  # as in chess
        ]
        columns = [_with_overdue(each, material) if each.name == "date" else each for each in columns]
        tables, headers = [replace(table, columns=columns)], _sides(games, words)
        headers |= (
            {"p_home": "Home win", "p_away": "Away win"}
            if games.venues_known
            else {"p_home": "Win", "p_away": "Lose"}
        )
        headers["score"] = "Expected score"
    remarks = forecasts.remarks if games.venues_known else []
    section = words.section("coming", replace(forecasts, tables=tables, remarks=remarks), **headers)
    lead = "The chances of each result." + " The favourite is in bold." * (not games.racing)
    return Page("coming", title, lead, [section], title, search=words.search)


def _with_overdue(days: Column, material: Material) -> Column:
    """A fixture from before the last result was put off, and its date says nothing."""
    last = max(filter(None, material.played.dates()), default="")
    labels = [day and ("to be set" if day < last else material.words.day(day)) for day in days.values]
    return replace(days, labels=labels)


def _numbers_of_fixtures(games: Games) -> list[int]:
    """For each of their sides, counting on from the contests that were played."""
    return (games.take(~games.played).entries.contest + games.played.sum() + 1).tolist()


def _sides(games: Games, words: Words) -> dict[str, str]:
    if games.venues_known:
        return {}
    own = (
        "Side"
        if games.lineups is not None
        else "Name"
        if words.entrant == "entrant"
        else words.entrant.title()
    )
    return {"home": own, "away": "Against"}


def _games(games: Games) -> Report:
    entries = games.entries
    values = {
        "date": games.dates(),
        **({} if games.week is None else {"week": games.week}),
        "home": entries.names(games.teams, entries.first_side[:-1]),
        "away": entries.names(games.teams, entries.first_side[:-1] + 1),
        **dict(zip(("home_score", "away_score"), games.stat("points") if games.scored else (), strict=False)),
        "result": games.result,
        "decided": endings(games),
        **({"neutral": 1.0 * ~games.hosted} if games.venues_known else {}),
        **({} if (games.weight == 1).all() else {"weight": games.weight}),
    }
    fields = fill(COLUMNS, values)
    shown = {name: column.part(slice(_MOST_ROWS)) for name, column in fields.items()}
    results, blanks = shown["result"].values, [None] * len(shown["result"].values)
    scores = zip(
        *(shown[name].values if games.scored else blanks for name in ("home_score", "away_score")),
        results,
        strict=True,
    )
    texts = [
        ("lost\xa0to", "tied", "beat")[int(2 * result)] if x is None or y is None else _score(x, y)
        for x, y, result in scores
    ]
    neutral = shown["neutral"].values if games.venues_known else blanks
    remarks = [
        ", ".join(filter(None, [how, level and "neutral ground"]))
        for how, level in zip(shown["decided"].values, neutral, strict=True)
    ]
    columns = [
        *when(shown),
        replace(shown["home"], stressed=[result == 1 for result in results]),
        Column("score" if games.scored else "result", Kind.TEXT, values=texts),
        replace(shown["away"], stressed=[result == 0 for result in results]),
        *[shown[name] for name in ("weight",) if name in shown],
        Column("note", Kind.TEXT, values=remarks, minor=not any(shown["decided"].values)),
    ]
    return Report(
        "Results", fields, tables=[replace(Table.of(columns), caption=cut_short(len(results), len(games)))]
    )


def _score(first: float, second: float) -> str:
    """It does not break across lines."""
    return "\u2060–\u2060".join("½" if first == second == 0.5 else f"{each:.10g}" for each in (first, second))


def _races(games: Games, words: Words) -> Report:
    entries = games.entries
    place = entries.spans(games.places)[0]
    sides = np.lexsort((place, entries.contest))
    contest = entries.contest[sides]
    fields = fill(COLUMNS, {"date": games.dates(), "contest": games.titles()}, contest)
    fields["team"] = TEAM.of(entries.names(games.teams, sides))
    scores = {"scored": entries.score} if games.scored and entries.score is not None else {}
    fields |= fill(COLUMNS, {"place": 1.0 * place, **scores}, sides)
    shown = {name: column.part(slice(_MOST_ROWS)) for name, column in fields.items()}
    table = Table([shown[name] for name in ("place", "team", *scores)])
    *tables, last = table.parted(_contests(shown, words, (len(games) - contest[:_MOST_ROWS]).tolist()))
    return Report(
        "Results", fields, tables=[*tables, replace(last, caption=cut_short(len(table), len(sides)))]
    )


def _contests(fields: Mapping[str, Column], words: Words, numbers: Sequence[int]) -> list[tuple[str, int]]:
    """A heading for each run of rows, and its length."""
    rows = zip(fields["contest"].values, fields["date"].values, numbers, strict=True)

    def heading(title: str | None, day: str | None, number: int) -> str:
        if not (title or day) or (title or "").isdecimal():
            title = f"{words.game.title()} {title or number}"
        return ", ".join(filter(None, [title, day and words.day(day)]))

    return [(heading(*contest), len(list(run))) for contest, run in groupby(rows)]
