"""Looking closer / compare: Put rankings side by side, with a consensus."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rankcli.commands import command
from rankcli.errors import UsageError
from rankcli.lazy import Floats, np, pd
from rankcli.model.columns import RANK, TEAM, Column, Kind, declare, fill, plain
from rankcli.model.games import Games
from rankcli.model.records import games_used, summary
from rankcli.model.report import Report, Table
from rankcli.rating.places import arrange, listing_order, ranks_among
from rankcli.rating.rater import Rater
from rankcli.rating.standing import standing_of
from rankcli.read.audit import findings
from rankcli.read.rankings import read_ranking
from rankcli.settings.options import Option
from rankcli.settings.shared import FOR_EVERY_SPEC, LISTING, SPECS
from rankcli.text import quoted


@command(
    "rank compare games.csv -m colley -m massey -m keener:yards",
    options={
        "Methods": (
            SPECS,
            *FOR_EVERY_SPEC,
            Option("against", Path, "Add an outside poll or saved ranking.", repeat=True),
        ),
        "Listing": LISTING,
    },
)
def compare(
    games: Games,
    raters: Mapping[str, Rater],
    *,
    against: Sequence[Path | Report],
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
) -> Report:
    """The result also has `correlations` and `backwards`."""
    standings = {label: standing_of(rater, only, min_games) for label, rater in raters.items()}
    ranks = {label: standing.rank for label, standing in standings.items()}
    places = dict(ranks)
    first = next(iter(standings.values()))
    notes = [note for rater in raters.values() for note in rater.games.notes] + findings.warnings(games)
    notes += [
        f"{label}: {note}" for label, standing in standings.items() for note in standing.fit.ratings.notes
    ]
    notes += findings.describe_groups(first.fit.credits.graph, first.fit.credits.teams)[1]
    # The consensus is ours alone: an outside poll is what it is checked against.
    table = np.array(list(ranks.values()))
    placed = (~np.isnan(table)).sum(axis=0)
    consensus = ranks_among(-np.nansum(table, axis=0) / np.maximum(placed, 1), placed > 0)
    for source in against:
        saved = read_ranking(source, "--against")
        label = getattr(source, "stem", "against")
        label = saved.name if label in (*ranks, "team", "consensus") else label
        if label in ranks:
            raise UsageError(f"--against was given {quoted(label)} twice.")
        teams = saved.match(games, "--against")
        ranks[label] = np.full(len(games.teams), np.nan)
        ranks[label][teams[teams >= 0]] = saved.ranks_among_all("--against")[teams >= 0]
        # A poll puts every team that it lists above every team that it does not.
        places[label] = np.where(placed, np.nan_to_num(ranks[label], nan=np.inf), np.nan)
        notes += saved.unmatched(teams)
    ranks["consensus"] = places["consensus"] = consensus

    columns: dict[str, Any] = {"team": games.teams, **ranks}
    listed = np.any([standing.listed for standing in standings.values()], axis=0)
    declared = declare(TEAM, *(replace(RANK, name=label) for label in ranks))
    rows = arrange(
        listing_order(games.teams, listed, consensus),
        consensus,
        columns,
        declared,
        sort,
        top,
    )
    used = next(iter(raters.values())).games
    duels = used.duels()
    judged = {label: _backwards(values, duels) for label, values in places.items()}
    # Each pair is compared among the teams that both rank.
    spearman = pd.DataFrame(ranks).corr("spearman")
    about: dict[str, dict[str, Any]] = {
        "correlations": {
            label: dict(zip(ranks, plain(spearman[label].to_numpy()), strict=True)) for label in ranks
        },
        "backwards": {label: share for label, (share, _) in judged.items()},
        "judged": {label: number for label, (_, number) in judged.items()},
    }
    fields = fill(declared, columns, rows)
    agreement = _agreement(**about)
    return Report(
        "Ranks compared",
        fields,
        summary(used, len(first.fit.teams)),
        notes=list(dict.fromkeys(notes)),
        about=about,
        tables=[Table.of(fields.values()), agreement],
        printed=[Table(list(fields.values())), agreement],
    )


def _agreement(
    correlations: Mapping[str, Any], backwards: Mapping[str, Any], judged: Mapping[str, Any]
) -> Table:
    """Each ranking's correlation with each other, and how often it is backwards."""
    columns = [
        Column("correlation", Kind.NAME).of(list(backwards)),
        *(
            Column(label, decimals=2).of(list(row.values()))
            for label, row in correlations.items()
            if label != "consensus"
        ),
        Column("backwards", Kind.CHANCE).of(list(backwards.values())),
    ]
    if len(set(judged.values())) > 1:
        columns.append(Column("of", Kind.COUNT).of(list(judged.values())))
    return Table(columns)


def _backwards(place: Floats, games: Games) -> tuple[float | None, float]:
    """The share of upsets among decided games between teams that it tells apart, and how many those are.

    A side has the mean of its members' places.
    """
    home, away = games.entries.means(place).reshape(-1, 2).T
    lead = (1.0 * (home < away) - (home > away)) * (games.result - 0.5)
    judged = games_used(games.take(lead != 0))
    return (float(games.weight @ (lead < 0)) / judged if judged else None), judged
