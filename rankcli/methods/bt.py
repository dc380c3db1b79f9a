"""Bradley and Terry, "Rank analysis of incomplete block designs", Biometrika 39 (1952); and for
races Plackett, "The analysis of permutations", Applied Statistics 24 (1975).
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from rankcli.errors import ConvergenceError, DataError
from rankcli.lazy import Floats, Ints, np
from rankcli.model.contests import Contests
from rankcli.model.credits import weigh
from rankcli.model.lineups import Lineups
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings, TeamMatrix
from rankcli.model.unknowns import Unknowns
from rankcli.numerics.curves import two_way
from rankcli.numerics.design import Design
from rankcli.numerics.graph import Graph
from rankcli.numerics.newton import GapModel
from rankcli.numerics.orders import Orders
from rankcli.numerics.steps import counting
from rankcli.settings.options import HOME_EDGE, MAX_ITERATIONS, Option
from rankcli.text import listing

# Each scale's centre, and its units per unit of log-odds.
_SCALES = {"log": (0.0, 1.0), "elo": (1500.0, 400 / math.log(10))}
# An effect past this has run away: nothing in the results holds it back. So has a member's strength that is
# still moving after this many steps.
_RUNAWAY_EDGE, _RUNAWAY_STEPS = 8.0, 25
# With a few games, ties may be chance, and must not make intervals narrow.
_CAUTION, _LEAST_SCATTER = 10.0, 0.1
_SAMPLED_ENTRIES = 25
_ADVICE = "a higher --max-iterations, or --prior-games 1"


@dataclass(frozen=True, eq=False)
class _Likelihood:
    """`won` and `lost` are each team's. `strong` groups are those in which wins lead both ways."""

    model: GapModel
    unknowns: Unknowns | None
    won: Floats
    lost: Floats
    strong: Callable[[], Ints]


def _scale(credits: Contests, *, scale: str, **options: object) -> tuple[float, float]:
    centre, unit = _SCALES[scale]
    return centre, unit * (0.8 if credits.stat in ("wins", "margin") else 0.25)


@method(
    summary="Bradley-Terry: the strengths that make the results most likely.",
    use_when="You rank models from votes, or any entrants who met very unevenly, and want error bars.",
    explanation=(
        "The gap between two ratings gives the chance that one beats the other, and the ratings are those "
        "that make the real results most likely. Beating the strong counts for more, and taking part more "
        "often is no advantage."
    ),
    stat="wins",
    extras=["strength"],
    members=True,
    terms=True,
    probabilistic=True,
    prior_scale=_scale,
    forecast_defaults={"home_edge": True, "prior_games": 2.0},
    options=[
        HOME_EDGE,
        Option(
            "prior_games",
            float,
            "Drawn games against an average team, for each team. Default: 1 if the results need it, else 0.",
            at_least=0,
        ),
        Option("scale", tuple(_SCALES), "Show log strength, or Elo points around 1500.", "log"),
        replace(MAX_ITERATIONS, default=200),
    ],
)
def bt(
    contests: Contests, *, home_edge: bool, prior_games: float | None, scale: str, max_iterations: int
) -> Ratings:
    centre, unit = _SCALES[scale]
    racing = isinstance(contests, Lineups) and contests.racing and contests.stat == "wins"
    results = _of_orders(Lineups.of(contests)) if racing else _of_pairs(contests, home_edge)
    anchor, drawn, size = np.zeros(contests.size), prior_games or 0.0, contests.size
    if contests.prior:
        anchor = (contests.prior.on_scale(*_scale(contests, scale=scale)) - centre) / unit
        drawn += contests.prior.weight
    with counting() as steps:
        model, values, effects, drawn, notes = _bounded_fit(
            results, contests, anchor, drawn, prior_games != 0, max_iterations
        )

    def covariance() -> Floats | None:
        # Points and yards are not independent trials, so the likelihood overstates what they prove.
        if contests.stat != "wins":
            return None
        if (inverse := model.covariance(values, effects)) is not None:
            scatter = 1.0 if racing else _scatter(model, np.append(values, effects), contests)
            return inverse[:size, :size] * scatter * unit**2
        return model.variances(values, effects)[:size] * unit**2 if racing else None

    own, unknowns = values[:size], results.unknowns
    centred, edge = own - own.mean(), float(effects[-1]) if home_edge and not racing else 0.0

    def outlook(games: Matchups) -> Outlook:
        lead = (
            unknowns.leads(games, values, effects) if unknowns and games.terms else np.zeros(len(games.home))
        )
        return Outlook(chances=two_way(games.gaps(centred) + lead + edge * games.hosted), lead=unit * lead)

    fitted = {"prior_games": drawn} | ({"home_edge": edge * unit} if home_edge else {})
    solved = {"residual": lambda: model.residual(values, effects), "iterations": steps.taken}
    strength = np.exp(own - own.max())
    return Ratings(
        centre + unit * centred,
        extras={"strength": strength / strength.sum()},
        fitted=fitted | (unknowns.describe(unit * values, unit * effects) if unknowns else {}) | solved,
        notes=notes,
        covariance=covariance,
        outlook=outlook,
        matrix=lambda: TeamMatrix.of_chances(outlook),
    )


def _scatter(model: GapModel, point: Floats, contests: Contests) -> float:
    """A result's variance as a share of what wins and losses alone would give. Each tie takes off 1/4."""
    met = contests.comparisons()
    ties = float(met.weight @ (met.first_credit == met.second_credit))
    if not ties:
        return 1.0
    decided = float(met.weight @ two_way(model.design.gaps(point))[:, ::2].prod(axis=1))
    return max(1 - ties / 4 / (decided + _CAUTION), _LEAST_SCATTER)


def _of_pairs(contests: Contests, home_edge: bool) -> _Likelihood:
    met = contests.comparisons()
    wins, losses = weigh(met.first_credit, met.weight), weigh(met.second_credit, met.weight)
    per_game = float(np.mean(met.first_credit + met.second_credit)) / 4 if met.unknowns else 0
    ridge = met.unknowns.shrinkage(per_game or 0.25) if met.unknowns else 0.0

    def strong() -> Ints:
        teams = contests.pairs().comparisons() if met.unknowns else met
        return teams.sides.strong_groups(teams.first_credit, teams.second_credit)

    model = GapModel(met.design(home_edge), lambda gaps: _log_loss(gaps, wins, losses), ridge)
    return _Likelihood(model, met.unknowns, met.per_team(wins, losses), met.per_team(losses, wins), strong)


def _of_orders(contests: Lineups) -> _Likelihood:
    entries, unknowns = contests.entries, contests.unknowns
    best, worst = entries.spans(-contests.merit)
    orders = Orders(entries.contest, best, worst, contests.weight)
    members, effects = unknowns.sides[orders.sides], unknowns.effects[orders.sides]
    design = Design(members, effects, unknowns.groups, not entries.solo)
    lost = np.repeat(contests.weight / (entries.sizes - 1), entries.sizes)
    lost *= best + worst - 2
    lost = (lost @ unknowns.sides)[: contests.size] / 2
    played = (np.repeat(contests.weight, entries.sizes) @ unknowns.sides)[: contests.size]

    def strong() -> Ints:
        # A few contests for each entrant usually join everyone.
        stride = len(entries.team) // (_SAMPLED_ENTRIES * contests.size)
        if stride > 1 and not (groups := _strong_groups(contests.take(slice(None, None, stride)))).any():
            return groups
        return _strong_groups(contests)

    model = GapModel(design, orders, unknowns.shrinkage(0.25), sides=True)
    return _Likelihood(model, unknowns, np.maximum(played - lost, 0), lost, strong)


def _strong_groups(contests: Lineups) -> Ints:
    """Each member follows the one before. Those who share the last place all follow the one above it."""
    entries = contests.entries
    (best, worst), field = entries.spans(-contests.merit), entries.sizes[entries.contest]
    place = entries.by_member(entries.first_side[entries.contest] + best)
    order = np.argsort(place, kind="stable")
    place, team, side = place[order], entries.team[order], entries.side[order]
    drawn, level = ((worst < field) | (best == 1))[side], np.diff(place, prepend=-1) == 0
    above = np.maximum.accumulate(np.where(drawn | ~level, np.arange(len(team)), 0)) - 1
    rows = np.flatnonzero(level | (best > 1)[side])
    links = Graph(contests.size, team[above[rows]], team[rows])
    return links.strong_groups(np.ones(len(rows)), 1.0 * (level & drawn)[rows])


def _bounded_fit(
    results: _Likelihood, contests: Contests, anchor: Floats, drawn: float, may_add: bool, limit: int
) -> tuple[GapModel, Floats, Floats, float, list[str]]:
    """With the drawn games that were used, and notes. One is added if there is no maximum without it."""
    cause, notes = None if drawn else _why_unbounded(results, contests), list[str]()
    # Among partners, only trying shows whether there is a maximum.
    doubtful = not (drawn or cause) and results.model.design.entangled
    if not cause:
        try:
            steps = min(limit, _RUNAWAY_STEPS) if doubtful else limit
            return *_fit(results, anchor, drawn, steps, notes), drawn, notes
        except ConvergenceError:
            if not doubtful or limit < _RUNAWAY_STEPS:
                raise
            cause = "These results put no limit on the strength of some partners"
    if not may_add:
        raise DataError(f"{cause}, so bt has no finite ratings. Give --prior-games a value above 0.")
    notes = [f"{cause}, so each team was given a prior of 1 drawn game."]
    return *_fit(results, anchor, 1.0, limit, notes), 1.0, notes


def _fit(
    results: _Likelihood, anchor: Floats, drawn: float, limit: int, notes: list[str]
) -> tuple[GapModel, Floats, Floats]:
    """Each team has `drawn` games against one whose strength is its `anchor`."""
    model, start = results.model, np.log((results.won + 1) / (results.lost + 1))
    half: Floats | float = drawn / 2
    if unknowns := results.unknowns:
        start, anchor, half = map(unknowns.padded, (start, anchor, np.full(len(start), half)))
    if drawn:
        model = replace(model, node_loss=lambda values: _log_loss(values - anchor, half, half))
    values, effects = model.minimise(start, limit, _ADVICE)
    # A term of numbers is in units of its widest gap, which may be far beyond the usual one.
    usual = np.sqrt(
        (model.design.effects**2).sum(axis=0) / np.maximum((model.design.effects != 0).sum(axis=0), 1)
    )
    if (runaway := np.abs(effects) * usual > _RUNAWAY_EDGE).any():
        model = replace(model, effect_ridge=np.where(runaway, usual**2, model.effect_ridge))
        values, effects = model.minimise(start, limit, _ADVICE)
        names = [*(unknowns.effect_names if unknowns else ()), "the home edge"]
        notes.append(
            f"These results put no limit on {listing(names[at] for at in np.flatnonzero(runaway))}, so a "
            "prior pulls it toward 0."
        )
    return model, values, effects


def _log_loss(gaps: Floats, won: Floats | float, lost: Floats | float) -> tuple[Floats, Floats]:
    """Neither chance is taken from 1, which would lose a billion-to-one record to rounding."""
    odds = np.exp(np.clip(gaps, -300, 300, out=gaps), out=gaps)
    losing = 1 / (1 + odds)
    slope = (lost * odds - won) * losing
    odds *= losing
    odds *= losing
    odds *= won + lost
    return slope, odds


def _why_unbounded(results: _Likelihood, contests: Contests) -> str | None:
    """Outside the strongly connected group of the busiest team, the likelihood has no single maximum."""
    groups, hub = results.strong(), int(np.argmax(np.minimum(results.won, results.lost)))
    outside = sorted(
        (contests.teams[team] for team in np.flatnonzero(groups != groups[hub]).tolist()), key=str.casefold
    )
    return f"Wins do not lead both ways between every two teams (see {listing(outside)})" if outside else None
