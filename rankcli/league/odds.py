"""The report of a simulation."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rankcli.choose.teams import require_some
from rankcli.lazy import Bools, np
from rankcli.league.bracket import UNKNOWN
from rankcli.league.knockout import Knockout
from rankcli.league.league import League
from rankcli.league.sampling import Chances
from rankcli.model.columns import TEAM, Column, Kind, declare, fill
from rankcli.model.drawings import Places
from rankcli.model.games import Games
from rankcli.model.periods import last_season
from rankcli.model.report import Report, Table
from rankcli.numerics.keys import identify
from rankcli.rating.boards import in_sections, section_field
from rankcli.rating.places import arrange, listing_order, provisional_remark, ranks_among
from rankcli.text import count, slug

COLUMNS = declare(
    TEAM,
    Column("expected_wins", header="wins", decimals=2),
    Column("expected_points", header="points", decimals=2),
    Column("p_first", Kind.CHANCE, "first"),
    Column("p_qualify", Kind.CHANCE, "qualify"),
    Column("p_relegated", Kind.CHANCE, "relegated", lower_is_better=True),
    Column("p_division", Kind.CHANCE, "division"),
    Column("p_title", Kind.CHANCE, "title"),
)


def odds_report(
    games: Games,
    league: League | None,
    knockout: Knockout | None,
    chances: Chances,
    listed: Bools,
    sort: str | None,
    top: int | None,
) -> Report:
    """With no notes, and a summary of what each run played."""
    rounds = _round_columns(knockout) if knockout else []
    columns: dict[str, Any] = {"team": games.teams, **chances.means}
    columns |= {column.name: values for column, values in zip(rounds, chances.rounds.T, strict=True)}
    nobody = np.zeros(len(listed), bool)
    ranked = (league.present if league else nobody) | (knockout.entrants if knockout else nobody)
    require_some(listed := listed & (ranked | (league.games.taking_part() if league else nobody)))
    merits = [*chances.rounds.T[::-1], *([chances.means["expected_points"]] if league else [])]
    places = [ranks_among(merit, ranked) for merit in merits]
    # Many teams may have no chance of the title, and the earlier rounds then tell them apart.
    place = np.where(ranked, identify(*places), np.nan)
    declared, tables = COLUMNS | declare(*rounds), league.tables if league else None
    # The title is one race, whatever table a team starts from.
    rows, parts = in_sections(
        listing_order(games.teams, listed, place),
        None if knockout else tables,
        lambda some: arrange(some, place, columns, declared, sort, top),
    )
    fields = fill(declared, columns, rows)
    fields |= section_field(tables, fields, rows) if tables else {}
    shown = _shown(fields, league, knockout, len(parts) > 1)
    names, left = fields["team"].values, len(league.fixtures.home) if league else 0
    return Report(
        "Title odds" if knockout else "Season odds",
        fields,
        _summary(league, knockout),
        _remarks(league, knockout) + provisional_remark(int((~ranked[rows]).sum()), len(parts) > 1),
        about={"fixtures": left, **({"rules": league.rules.describe()} if league else {})},
        tables=Table.of(shown).parted(parts),
        drawing=Places(names, chances.rounds[rows], [column.header for column in rounds])
        if knockout
        else Places(names, chances.finishes[rows]),
    )


def _round_columns(knockout: Knockout) -> list[Column]:
    columns: dict[str, Column] = {}
    for number, name in enumerate(knockout.bracket.rounds, 1):
        field = f"p_{slug(name) or number}"
        while field in COLUMNS or field in columns:
            field += "_round"
        columns[field] = Column(field, Kind.CHANCE, name.replace("round of ", "last ").removesuffix("-final"))
    return [*columns.values(), COLUMNS["p_title"]]


def _shown(
    fields: Mapping[str, Column], league: League | None, knockout: Knockout | None, headed: bool
) -> list[Column]:
    """A bracket's many columns leave no room for those that say little."""
    hidden = set() if not headed else {list(fields)[-1]}
    if knockout:
        hidden |= {
            name for name, each in fields.items() if each.kind is Kind.CHANCE and set(each.values) == {1}
        } - {"p_title"}
        first = _round_columns(knockout)[0].name
        if "p_qualify" in fields and fields["p_qualify"].values == fields[first].values:
            hidden.add(first)
        if league:
            hidden |= {"expected_points" if league.rules.order == "percentage" else "expected_wins"}
            hidden |= set() if league.tables else {"p_first"}
    shown = [column for name, column in fields.items() if name not in hidden]
    return sorted(shown, key=lambda column: column.numeric)


def _summary(league: League | None, knockout: Knockout | None) -> str:
    parts = [count(len(league.fixtures.home), "fixture")] if league else []
    parts += [count(len(knockout.bracket.rounds), "knockout round")] if knockout else []
    done = [f"{count(len(league.played), 'game')} of {_season_name(league)}"] if league else []
    if knockout and (decided := sum(each.winner != UNKNOWN for each in knockout.known.values())):
        done.append(count(decided, "knockout match", "knockout matches"))
    if knockout and (begun := sum(each.games for each in knockout.known.values() if each.winner == UNKNOWN)):
        done.append(f"{count(begun, 'game')} of undecided matches")
    return ", after ".join(filter(None, [" and ".join(parts), " and ".join(done)]))


def _season_name(league: League) -> str:
    named = len(league.games) and (league.games.season or league.games.dated)
    return f"season {last_season(league.games)[1]}" if named else "the season"


def _remarks(league: League | None, knockout: Knockout | None) -> list[str]:
    remarks = []
    if league:
        remarks.append(
            f"Wins and points are expected totals. Each run is ordered by {league.rules}, then a coin toss."
        )
        remarks += [str(league.qualifying)] * bool(league.qualifying.places)
    if knockout:
        neutral = " It is played on neutral ground." * all(
            match.host == "neutral" for match in knockout.bracket.matches
        )
        remarks.append(
            f"Each round has the chance of reaching it. A coin toss settles a level knockout game.{neutral}"
        )
    return remarks
