"""One name against several to a row, who were not partners."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from rankcli.errors import DataError
from rankcli.lazy import np
from rankcli.model.labels import Labels
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.flags import choice_for
from rankcli.read.columns.header_row import apply_choices
from rankcli.read.columns.pool import find_pool
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.sides import role_names
from rankcli.read.shapes.column_per_entrant import from_columns_of_entrants, has_own_results
from rankcli.read.shapes.listed_results import results_among
from rankcli.read.shapes.named_winners import Winners, winners_among
from rankcli.read.shapes.race_table import Cells, RaceTable
from rankcli.read.shapes.row_per_entrant import from_rows_of_entrants
from rankcli.read.table import Table
from rankcli.read.values.finishes import Measure
from rankcli.read.values.members import Members, parted, sides_in

_FEWEST_GAMES, _MOST_OTHERS = 3, 99


def from_lone_winners(table: Table, probe: Probe) -> RaceTable | None:
    """One who played against a team would sometimes lose to it, and never to one of its members."""
    sheet, layout, guesses = table.sheet, table.layout, table.guesses
    if sheet.pairing or "sides" in guesses.assumed or sheet.length != probe.sheet.length:
        return None
    if layout.singles.keys() & {"weight", "forfeit", "draws"} or not (names := _one_and_the_rest(table)):
        return None
    if layout.family == "opponent" and _have_own_rows(names):
        return _by_rows(table, probe)
    pool = find_pool(probe) if layout.family in ("winner", "opponent") else []
    if pool and not layout.score_columns and has_own_results(probe, pool):
        return from_columns_of_entrants(probe, pool, Guesses(sheet.name, guesses.assumed))
    width, first_won = len(names.columns), layout.family == "winner"
    if first_won:
        flags = Cells.alike(sheet, names.columns, ["yes", *["no"] * (width - 1)])
        winners: Winners | None = flags, []
    else:
        winners = winners_among(probe, names.columns, names)
    # The winner's column is also that of first place.
    results, roles = results_among(probe, [layout.teams[1]] * width, names, winners, guesses, {})
    if results.keys() <= {Measure.WINNER}:
        if layout.score_columns:
            return None
        if not winners and layout.family == "opponent":
            _refuse_bare_losses(table, names)
        if not (first_won or (winners and _win_alone(winners[0], names, layout.family))):
            return None
    guesses.made[:] = [each for each in guesses.made if "sides=" not in each.overrule]
    others = "losers" if first_won else "opponents"
    apart = "are several sides" if _listed_sides(table) else "each played alone"
    guesses.record(f"the {others} {apart}", "they never win together", "--assume sides=members")
    one, rest = ("winner", "loser") if first_won else ("entrant", "entrant")
    own = [(one, layout.teams[0]), *((rest, at) for at in _columns_of_the_rest(table))]
    sheet = replace(sheet, members={})  # the entrants' own cells may still be pairs
    return RaceTable(sheet, probe.columns, guesses, np.arange(sheet.length), names, results, [*own, *roles])


def _have_own_rows(names: Cells) -> bool:
    """Whether any two list each other equally often. Those who take turns to play alone do not."""
    codes = np.where(names.labels.where(bool), names.labels.codes, -1).reshape(-1, len(names.columns))
    met = Counter((row[0], other) for row in codes.tolist() for other in row[1:] if other >= 0)
    return sum(times for (one, other), times in met.items() if met[other, one] == times) >= 0.8 * met.total()


def _by_rows(table: Table, probe: Probe) -> RaceTable:
    """Those who have the same opponents are partners."""
    sheet, (own, others) = table.sheet, table.layout.teams
    columns = apply_choices(sheet, [choice_for(sheet, "entrant", own), choice_for(sheet, "side", others)])
    columns = replace(columns, ignored=columns.ignored | probe.columns.ignored)
    race = from_rows_of_entrants(Probe(sheet, columns), Guesses(sheet.name, table.guesses.assumed))
    if not (race and race.results):
        raise DataError(
            f"{sheet.name} has a row for each player of a game, but rank cannot tell which rows are one "
            "game. Name the columns with --column entrant=HEADER --column game=HEADER, and the result's."
        )
    return replace(race, roles=[*race.roles, *(("side", at) for at in _columns_of_the_rest(table)[1:])])


def _columns_of_the_rest(table: Table) -> list[int]:
    role = role_names(table.layout.family)[1]
    return [at for each, at in table.layout.roles() if each == role]


def _refuse_bare_losses(table: Table, names: Cells) -> None:
    seated = names.labels.where(bool).reshape(table.sheet.length, -1)
    if "winner" in table.layout.singles and seated[seated[:, 0], 2].all():
        raise DataError(
            f"Every row of {table.sheet.name} has one player against several, so a loss does not say which "
            "of them won. Add a column called Winner with that name; or if they are one side, add "
            "--assume sides=members"
        )


def _one_and_the_rest(table: Table) -> Cells | None:
    """Each row's names, if the first side is always alone and the second often several."""
    sheet, teams = table.sheet, table.layout.teams
    firsts, others = map(sheet.column, teams)
    sides = _listed_sides(table)
    rest = [(sides or sheet.members).get(cell, (cell,)) for cell in others.values]
    several = others.spread([len(names) > 1 for names in rest], bool)
    alone = sides or not firsts.where(lambda cell: len(sheet.members.get(cell, ())) > 1).any()
    width = max(map(len, rest))
    if not (alone and several.sum() >= (1 if sides else _FEWEST_GAMES) and width <= _MOST_OTHERS):
        return None
    if (firsts.where(bool) != others.where(bool)).any():
        return None  # a side with no one is an error
    seats = [Labels(others.codes, [(*names[at:], "")[0] for names in rest]) for at in range(width)]
    joined = Labels.join([firsts, *seats])
    codes = joined.codes.reshape(width + 1, -1).T.ravel()
    return Cells(Labels(codes, joined.values), [teams[0], *[teams[1]] * width])


def _listed_sides(table: Table) -> Members:
    """Against `Ana & Ben`, `Cleo & Dev, Eli & Fay` is two sides."""
    firsts, others = (table.sheet.column(at).values for at in table.layout.teams)
    if any(map(sides_in, firsts)) or not all(len(parted(cell)) > 1 for cell in firsts if cell):
        return {}
    return {cell: each for cell in others if (each := sides_in(cell))}


def _win_alone(flags: Cells, names: Cells, family: str) -> bool:
    """A team's captain may stand for it, and is then listed first. Opponents have none."""
    won = flags.labels.where("yes".__eq__).reshape(-1, len(names.columns))
    several = names.labels.where(bool).reshape(won.shape)[:, 2]
    return bool(won[several, 1 if family == "opponent" else 2 :].any() and won.sum(axis=1).max() == 1)
