"""Looking closer / matrix METHOD: Show the matrix that the method solves."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.lazy import np
from rankcli.model.columns import TEAM, Column, Kind
from rankcli.model.drawings import HeatMap
from rankcli.model.games import Games
from rankcli.model.ratings import TeamMatrix
from rankcli.model.records import summary
from rankcli.model.report import Report, Table
from rankcli.rating.places import arrange, provisional_remark
from rankcli.rating.rater import Fit, Rater
from rankcli.rating.standing import basis, describe, notes_on, standing_of
from rankcli.settings.shared import MIN_GAMES, ONLY, PLOT, TOP

MOST_TEAMS = 500
SIDE = Column("b")


@command(
    "rank matrix {method} games.csv --top 8",
    "rank matrix {method} games.csv -o matrix.csv --plot matrix.png",
    options={"Listing": (TOP, MIN_GAMES, ONLY), "Writing": [PLOT]},
)
def matrix(
    games: Games, rater: Rater, *, top: int | None, min_games: int | None, only: Sequence[str]
) -> Report:
    """Rows and columns are in the ranking's order. The result also has `meaning` and `ratings`."""
    standing = standing_of(rater, only, min_games)
    fit, rows = standing.fit, arrange(standing.order(games.teams), standing.rank, {}, {}, None, top)
    if len(rows) > MOST_TEAMS:
        raise DataError(
            f"A matrix shows at most {MOST_TEAMS} teams, and this has {len(rows):,}. "
            "Choose some with --top or --only."
        )
    solved, own = _matrix_of(fit), np.searchsorted(fit.teams, rows)
    cells, names = np.asarray(solved.among(own), float), [games.teams[team] for team in rows.tolist()]
    kind = Kind.CHANCE if solved.chances else Kind.FIGURE if (cells % 1).any() else Kind.COUNT
    cell, taken = Column("", kind, scale=np.unique(cells).tolist()), set(names)
    fields = {TEAM.name: TEAM.of(names)}
    for name, values in zip(names, cells.T, strict=True):
        field = _apart_from(name, taken) if name in (TEAM.name, SIDE.name) else name
        fields[field] = replace(cell, name=field).of(values)
    if solved.side is not None:
        side = solved.side[own]
        fields[SIDE.name] = replace(SIDE, kind=Kind.FIGURE if (2 * side % 1).any() else Kind.COUNT).of(side)
    part = f"These are {len(rows):,} of its {len(fit.teams):,} rows and columns."
    about = {
        "meaning": solved.meaning,
        "ratings": dict(zip(names, standing.rating[rows].tolist(), strict=True)),
    }
    middle = 0.5 if solved.chances or (np.diag(cells) == 0.5).all() else 0.0 if cells.min() < 0 else None
    return Report(
        "Chances of winning" if solved.chances else "The matrix behind the ratings",
        fields,
        summary(rater.games, len(fit.teams)),
        [
            solved.meaning,
            *[part] * (len(rows) < len(fit.teams)),
            *provisional_remark(int(np.isnan(standing.rank[rows]).sum())),
        ],
        notes_on(rater, games, standing),
        describe(rater, fit) | about,
        [Table(list(fields.values()), banded=True)],
        drawing=HeatMap(names, cells, middle),
        basis=basis(rater),
    )


def _matrix_of(fit: Fit) -> TeamMatrix:
    if fit.ratings.matrix:
        return fit.ratings.matrix()
    meaning = f"Each cell is the row's total credit in {fit.credits.stat} against the column."
    return TeamMatrix.of(fit.credits.pairs().matrix, meaning)


def _apart_from(name: str, taken: Collection[str]) -> str:
    """A team may be called `b`."""
    while name in taken:
        name += "_"
    return name
