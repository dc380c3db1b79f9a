"""A file with both team names and players: whether the names are teams, or only the day's labels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.audit.guesses import Guesses
from rankcli.read.columns.pool import find_pool
from rankcli.read.columns.pool_sides import two_sides
from rankcli.read.columns.probe import Probe
from rankcli.read.columns.side_rows import one_side
from rankcli.read.columns.sides import Pair, role_names
from rankcli.read.shapes.partners import join_partners, split_sides
from rankcli.read.table import Table
from rankcli.read.tables.sheet import Sheet
from rankcli.read.values.members import parted_alike
from rankcli.text import fold, listing

Sides = tuple[tuple[int, ...], tuple[int, ...]]

_MEMBER = regex(rf"{vocabulary.ROSTERS}|player|member|subteam|jugador|spieler|attack|[od]e?f+en[sc]e$|p\d$")
_LINEUP = regex("|".join([vocabulary.ROSTERS, *vocabulary.PAIRS_OF_PLAYERS.split()]))
# Of a player's line-ups, those under another name than the last. Sides picked afresh give half or more.
_MOST_TRANSFERS = 0.25
_SMALL_SIDE = 3
_TELLING = ("winner", "home", "team")


def with_players(table: Table, probe: Probe) -> Table:
    """Reds and Blues who are picked afresh for each game are no teams, and their players are ranked."""
    layout, guesses = table.layout, table.guesses
    if guesses.assumed.get("sides") == "members" and not layout.further_roles and _listed(table):
        table = replace(table, sheet=replace(table.sheet, members={}))  # they are no parts of a team's name
    if table.sheet.members or any(map(probe.forced, layout.teams)) or guesses.assumed.get("sides") == "whole":
        return table
    if not (sides := _listed(table) or _in_columns(table, probe)):
        return table
    trial, pair = Guesses(guesses.file, guesses.assumed), (sides[0][0], sides[1][0])
    if len(sides[0] + sides[1]) > 2:
        sheet = join_partners(table.sheet, replace(probe.columns, partners=sides), trial)
    else:
        sheet = split_sides(table.sheet, pair, trial)
        sheet = sheet if sheet.members else _as_lists(sheet, pair)
    if not sheet.members:
        return table
    if "sides" not in guesses.assumed:
        labels = listing(map(sheet.title, dict.fromkeys(map(sheet.own_column, layout.teams))))
        players, teams = "--assume sides=members", "--assume sides=whole"
        # Nobody ranks an eleven's players by its results, but a club's pairs may be what is wanted.
        pairs = max(map(len, sheet.members.values())) <= _SMALL_SIDE
        moving = _transfers(sheet, layout.teams, pair) > _MOST_TRANSFERS
        strangers = not pairs and _new_lineups(sheet, layout.teams, pair) > _MOST_TRANSFERS
        unnamed = _lack_players(sheet, layout.teams, pair)
        keys = probe.columns.keys
        numbered = all(
            at < len(keys) and (probe.numeric(at) or keys[at].endswith("id")) for at in layout.teams
        )
        if not (
            moving
            or (strangers and not unnamed)
            or (pairs and not unnamed and (numbered or _field_several(sheet, layout.teams, pair)))
        ):
            claim = f"the teams in {labels} are ranked, and not their players"
            why = "some games name no players" if unnamed else "the players stay with them"
            guesses.record(claim, why, players, teams, matters=pairs)
            return table
        claim = f"the players are ranked, and not the teams in {labels}"
        fixed = "the teams are only numbers or ids" if numbered else "each team fields several pairs"
        fixed = "a team often has none of its earlier players" if strangers else fixed
        why = "they change teams from game to game" if moving else fixed
        guesses.record(claim, why, teams, players)
    guesses.made += [each for each in trial.made if "sides=" not in each.overrule]
    others = [layout.teams, *(each for each in layout.other_names if each != pair)]
    roles = [
        (role, at) for role, side in zip(role_names(layout.family), sides, strict=True) for at in side[1:]
    ]
    return replace(
        table, sheet=sheet, layout=replace(layout, teams=pair, other_names=others, further_roles=roles)
    )


def _as_lists(sheet: Sheet, players: Pair) -> Sheet:
    """Under Players, cells of several names are line-ups even if the partners never change."""
    cells = list({cell: None for at in players for cell in sheet.column(at).values if cell})
    members = parted_alike(cells)
    return replace(sheet, members=members) if len(members) > 0.9 * len(cells) else sheet


def _listed(table: Table) -> Sides | None:
    """A cell of names for each side."""
    sheet = table.sheet
    lists = (pair for pair in table.layout.facts.values() if not sheet.headers[pair[0]][-1:].isdecimal())
    for first, second in (*table.layout.other_names, *lists):
        if _LINEUP.search(sheet.headers[first].lower()):
            return (first,), (second,)
    return None


def _in_columns(table: Table, probe: Probe) -> Sides | None:
    layout = table.layout
    if pairing := table.sheet.pairing:
        own = one_side(probe)
        return (own, tuple(at + pairing.width for at in own)) if own else None
    labels = all(at < len(probe.columns.keys) and len(probe.sample(at)) <= 2 for at in layout.teams)
    if not labels and sum(bool(_MEMBER.search(key)) for key in probe.columns.keys) < 4:
        return None
    pool = [at for at in find_pool(probe) if at not in layout.teams]
    if len(pool) < 4 or not (sides := two_sides(probe, pool)) or not sides.sure:
        return None
    first, second = sides.columns
    ours, theirs = role_names(layout.family)[0], sides.roles[0]
    if ours in _TELLING or theirs in _TELLING:
        return sides.columns if ours == theirs else None
    return sides.columns if (first < second) == (layout.teams[0] < layout.teams[1]) else (second, first)


def _lineups(sheet: Sheet, teams: Pair, players: Pair) -> Iterator[tuple[str, str]]:
    """Each team's label and its cell of players, in the first games."""
    for one, other, *cells in zip(*map(sheet.peek, (*teams, *players)), strict=True):
        # With a row for each side, the other side's turn comes in its own row.
        yield from zip(map(fold, [one] if sheet.pairing else [one, other]), cells, strict=False)


def _transfers(sheet: Sheet, teams: Pair, players: Pair) -> float:
    """How often a player's next line-up is under another name. 0 if many rows have no players."""
    last: dict[str, tuple[str, str]] = {}
    moves, filled = list[bool](), list[bool]()
    for label, cell in _lineups(sheet, teams, players):
        filled.append(bool(cell) or not label)
        for name in sheet.members.get(cell, ()):
            moves += [last[name][0] != label] if last.get(name, (label, cell)) != (label, cell) else []
            last[name] = label, cell
    return sum(moves) / max(len(moves), len(last)) if moves and sum(filled) >= 0.9 * len(filled) else 0


def _new_lineups(sheet: Sheet, teams: Pair, players: Pair) -> float:
    """How often a team plays again with nobody who has played for it, as Opponents does."""
    seen, new = defaultdict[str, set[str]](set), list[bool]()
    for label, cell in _lineups(sheet, teams, players):
        if names := sheet.members.get(cell):
            new += [seen[label].isdisjoint(names)] if seen[label] else []
            seen[label].update(names)
    return sum(new) / max(len(new), 1)


def _lack_players(sheet: Sheet, teams: Pair, players: Pair) -> bool:
    return any(
        (sheet.column(team).where(bool) & ~sheet.column(own).where(bool)).any()
        for team, own in zip(teams, players, strict=True)
    )


def _field_several(sheet: Sheet, teams: Pair, players: Pair) -> bool:
    """Whether most teams have two line-ups with nobody in common, as a club's first and second pairs."""
    lineups = defaultdict[str, set[frozenset[str]]](set)
    for team, own in zip(teams, players, strict=True):
        for label, cell in zip(sheet.peek(team), sheet.peek(own), strict=True):
            lineups[fold(label)] |= {frozenset(names) for names in [sheet.members.get(cell)] if names}
    several = [any(not one & other for one, other in combinations(each, 2)) for each in lineups.values()]
    return 2 * sum(several) > len(several)
