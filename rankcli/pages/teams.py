"""A page for each team. The rows of all of them are worked out together, and then dealt out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rankcli.choose.fixtures import known_fixtures
from rankcli.lazy import Ints, np
from rankcli.model.columns import RANK, RECORD, Column, Kind, declare, fill, record_column
from rankcli.model.periods import season_in_play
from rankcli.model.report import Report, Table
from rankcli.model.site import Line, Page, Section
from rankcli.numerics.keys import identify, totals
from rankcli.pages.material import Material
from rankcli.pages.results import cut_short, endings, when
from rankcli.rating import logs
from rankcli.rating.logs import Log

_MOST_GAMES = 200
_NO_RECORD = (["0-0"], ["0-0-0"])
# Where opponents meet this often on average, their records say more than the single games do.
_OFTEN_MET = 4
COLUMNS = logs.COLUMNS | declare(
    *RECORD,
    Column("decided", Kind.TEXT, "note"),
    Column("p_win", Kind.CHANCE),
    Column("p_draw", Kind.CHANCE),
    Column("margin", decimals=1, signed=True),
)
_HEADERS = {
    "rank": "Their rank",
    "at": "Venue",
    "of": "Field",
    "place": "Place",
    "scored": "Score",
    "margin": "Expected margin",
}


@dataclass(frozen=True, eq=False)
class _Rows:
    """Fields whose rows are in the order of the teams. `starts` has each team's first, and then the end."""

    fields: Mapping[str, Column]
    starts: list[int]

    @classmethod
    def of(cls, values: Mapping[str, Any], team: Ints, size: int) -> _Rows:
        order = np.argsort(team, kind="stable")
        return cls(fill(COLUMNS, values, order), np.searchsorted(team[order], np.arange(size + 1)).tolist())

    def own(self, team: int) -> dict[str, Column]:
        """Empty if it has no rows."""
        start, end = self.starts[team : team + 2]
        return {name: each.of(each.values[start:end]) for name, each in self.fields.items() if start < end}


def team_pages(material: Material, addresses: Mapping[str, str]) -> Iterator[Page]:
    words, facts = material.words, _facts(material)
    log = Log.of(material.played)
    kinds = [
        ("coming", f"Coming {words.game}s", _coming(material), _plain_table),
        ("opponents", "Against each opponent", _opponents(material, log), _opponents_table),
        ("results", "Results", _results(material, log), _results_table),
    ]
    for name, address in addresses.items():
        team, stem = material.number[name], address.rpartition("/")[2]
        sections = _over_time(material, team, f"{stem}.ratings")
        for file, heading, rows, table_of in kinds:
            if rows and (fields := rows.own(team)):
                remarks = material.forfeit_remark * ("forfeit" in fields.get("decided", RANK).values)
                report = Report(
                    heading, fields, remarks=remarks, about={"team": name}, tables=[table_of(fields)]
                )
                sections.append(words.section(f"{stem}.{file}", report, heading, **_HEADERS))
        yield Page(address, name, sections=sections, facts=facts.get(name, ()))


def _facts(material: Material) -> dict[str, list[tuple[str, Column]]]:
    """Cells of the other pages' tables, as those show them."""
    wanted = {"rank": "Rank", "change": "Change", "rating": "Rating", "ranks": "Range", "record": "Record"}
    wanted |= {"starts": "Starts", "wins": "Wins", "place": "Mean place"}
    odds = {
        "first": "To finish first",
        "qualify": "To qualify",
        "relegated": "To go down",
        "title": "To win the title",
    }
    sources = [(material.ranking, wanted)]
    # Between seasons, last season's place would stand beside the next one's odds.
    games, reports = material.games, material.reports
    if "standings" in reports and (season_in_play(games) & games.played).any():
        sources.append((reports["standings"], {"rank": "In the standings"}))
    sources += [(reports["odds"], odds)] if "odds" in reports else []
    found: dict[str, list[tuple[str, Column]]] = {}
    for report, labels in sources:
        for table in report.shown:
            columns = {column.name: column for column in table.columns}
            shown = [(label, columns[key]) for key, label in labels.items() if key in columns]
            if "record" in labels and "record" in columns:
                record = material.words.record(columns["record"])
                shown = [
                    (record.name, record) if each is columns["record"] else (label, each)
                    for label, each in shown
                ]
            for row, name in enumerate(columns["team"].values):
                cells = ((label, column.part(slice(row, row + 1))) for label, column in shown)
                # A team that has left has no games on record.
                found.setdefault(name, []).extend(each for each in cells if each[1].labels not in _NO_RECORD)
    return found


def _over_time(material: Material, team: int, file: str) -> list[Section]:
    weeks = material.weeks
    if weeks is None or len(known := np.flatnonzero(~np.isnan(weeks.ratings[team]))) < 2:
        return []
    periods = Column("period", Kind.TEXT).of(weeks.names, known)
    games = material.games
    moments = [
        material.words.day(str(each))
        if games.week is None and games.dated
        else f"{material.words.week} {each}"
        if isinstance(each, int)
        else each
        for each in periods.values
    ]
    ratings = Column("rating").of(weeks.ratings[team], known)
    fields = {
        "period": replace(periods, labels=moments),
        "rank": RANK.of(weeks.ranks[team], known),
        "rating": ratings,
    }
    report = Report("Rating over time", fields, about={"team": games.teams[team]})
    section = material.words.section(file, report, report.title, period="After", rank="Rank")
    return [replace(section, line=Line("Rating", moments, ratings.values), folded="Week by week")]


def _results(material: Material, log: Log) -> _Rows:
    values, decided = log.columns(material.standing), endings(log.games)
    values |= {"decided": [decided[game] for game in log.game.tolist()]} if any(decided) else {}
    if material.words.draws:
        values["result"] = [letter.replace("T", "D") for letter in values["result"]]
    return _Rows.of(values, log.team, len(log.games.teams))


def _coming(material: Material) -> _Rows | None:
    forecasts, games = material.reports.get("coming"), material.games
    if forecasts is None or games.racing:
        return None
    log = Log.of(known_fixtures(games))
    home, draw, away, margin = (
        np.array(forecasts.columns[name], float) for name in ("p_home", "p_draw", "p_away", "margin")
    )
    values = {
        name: each
        for name, each in log.columns(material.standing).items()
        if name not in ("result", "scored", "allowed")
    }
    values |= {"p_win": log.own(home, away), **({"p_draw": draw[log.game]} if draw.any() else {})}
    return _Rows.of(values | {"margin": log.own(margin, -margin)}, log.team, len(games.teams))


def _opponents(material: Material, log: Log) -> _Rows | None:
    games = log.games
    if games.lineups is not None:
        return None
    opponent, weight = games.entries.team[log.side ^ 1], games.weight[log.game]
    rank = material.standing.rank[opponent]
    pair = identify(log.team, np.nan_to_num(rank, nan=len(games.teams) + 1), opponent)
    first = np.unique(pair, return_index=True)[1]
    if weight.sum() < _OFTEN_MET * len(first):
        return None
    values = {
        "opponent": [games.teams[team] for team in opponent[first].tolist()],
        "opponent_rank": rank[first],
        **{
            name: totals(pair, weight * (log.share == share))
            for name, share in (("wins", 1), ("losses", 0), ("ties", 0.5))
        },
    }
    return _Rows.of(values, log.team[first], len(games.teams))


def _plain_table(fields: Mapping[str, Column]) -> Table:
    rest = (
        replace(each, minor=name in ("opponent_rank", "margin"))
        for name, each in fields.items()
        if name not in ("date", "week")
    )
    return Table.of([*when(fields), *rest])


def _opponents_table(fields: Mapping[str, Column]) -> Table:
    record = record_column("record", *(fields[name].values for name in ("wins", "losses", "ties")))
    shares = Column("share", Kind.CHANCE, values=record.values)
    return Table.of([fields["opponent"], fields["opponent_rank"], record, shares])


def _results_table(fields: Mapping[str, Column]) -> Table:
    shown = {name: column.part(slice(_MOST_GAMES)) for name, column in fields.items()}
    if "result" in shown:
        shown["result"] = logs.with_scores(shown)
        del shown["scored"], shown["allowed"]
    table = _plain_table(shown)
    return replace(table, caption=cut_short(len(table), len(fields["date"].values)))
