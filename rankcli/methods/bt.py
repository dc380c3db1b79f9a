"""Bradley and Terry, "Rank analysis of incomplete block designs", Biometrika 39 (1952)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from rankcli.errors import DataError
from rankcli.lazy import Floats, np
from rankcli.model.contests import Comparisons, Contests
from rankcli.model.credits import weigh
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings
from rankcli.numerics.curves import two_way
from rankcli.numerics.newton import GapModel
from rankcli.settings.options import HOME_EDGE, MAX_ITERATIONS, Option
from rankcli.text import count, listing

# Each scale's centre, and its units per unit of log-odds.
_SCALES = {"log": (0.0, 1.0), "elo": (1500.0, 400 / math.log(10))}
# A home edge past this has run away: nothing in the results holds it back.
_RUNAWAY_EDGE = 8.0


def _scale(credits: Contests, *, scale: str, **options: object) -> tuple[float, float]:
    centre, unit = _SCALES[scale]
    return centre, unit * (0.8 if credits.stat in ("wins", "margin") else 0.25)


@method(
    summary="Bradley-Terry: the strengths that make the results most likely.",
    use_when="You rank models from votes, or any entrants who met very unevenly, and want error bars.",
    stat="wins",
    extras=["strength"],
    members=True,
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
    met, notes = contests.comparisons(), []
    design = met.design(home_edge)
    wins, losses = weigh(met.first_credit, met.weight), weigh(met.second_credit, met.weight)
    anchor, drawn = np.zeros(contests.size), prior_games or 0.0
    if contests.prior:
        anchor = (contests.prior.on_scale(*_scale(contests, scale=scale)) - centre) / unit
        drawn += contests.prior.weight
    won, lost = met.per_team(wins, losses), met.per_team(losses, wins)
    if not drawn and (cause := _why_unbounded(met, contests.teams, int(np.argmax(np.minimum(won, lost))))):
        if prior_games == 0:
            raise DataError(f"{cause}, so bt has no finite ratings. Give --prior-games a value above 0.")
        drawn = 1.0
        notes.append(f"{cause}, so each team was given a prior of {count(drawn, 'drawn game')}.")

    model = GapModel(
        design,
        lambda gaps: _log_loss(gaps, wins, losses),
        node_loss=(lambda values: _log_loss(values - anchor, drawn / 2, drawn / 2)) if drawn else None,
    )
    start = np.log((won + 1) / (lost + 1))
    advice = "a higher --max-iterations, or --prior-games 1"
    values, effects = model.minimise(start, max_iterations, advice)
    if np.abs(effects).sum() > _RUNAWAY_EDGE:
        model = replace(model, effect_ridge=1.0)
        values, effects = model.minimise(start, max_iterations, advice)
        notes.append("These results put no limit on the home edge, so a prior pulls it toward 0.")

    def covariance() -> Floats | None:
        # Points and yards are not independent trials, so the likelihood overstates what they prove.
        inverse = model.covariance(values, effects) if contests.stat == "wins" else None
        return None if inverse is None else inverse * unit**2

    centred, edge = values - values.mean(), float(effects.sum())

    def outlook(games: Matchups) -> Outlook:
        return Outlook(chances=two_way(games.gaps(centred) + edge * games.hosted))

    strength = np.exp(values - values.max())
    return Ratings(
        centre + unit * centred,
        extras={"strength": strength / strength.sum()},
        fitted={"prior_games": drawn} | ({"home_edge": edge * unit} if home_edge else {}),
        notes=notes,
        covariance=covariance,
        outlook=outlook,
    )


def _log_loss(gaps: Floats, won: Floats | float, lost: Floats | float) -> tuple[Floats, Floats]:
    """Neither chance is taken from 1, which would lose a billion-to-one record to rounding."""
    odds = np.exp(np.clip(gaps, -300, 300, out=gaps), out=gaps)
    losing = 1 / (1 + odds)
    slope = (lost * odds - won) * losing
    odds *= losing
    odds *= losing
    odds *= won + lost
    return slope, odds


def _why_unbounded(met: Comparisons, teams: Sequence[str], hub: int) -> str | None:
    """Outside the hub's strongly connected group, the likelihood has no single maximum."""
    if met.lineups is not None:
        return "Results between sides of several may put no limit on a member's strength"
    groups = met.sides.strong_groups(met.first_credit, met.second_credit)
    outside = sorted(
        (teams[team] for team in np.flatnonzero(groups != groups[hub]).tolist()), key=str.casefold
    )
    return f"Wins do not lead both ways between every two teams (see {listing(outside)})" if outside else None
