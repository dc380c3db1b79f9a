"""Dixon and Coles, "Modelling Association Football Scores and Inefficiencies in the Football Betting
Market", Applied Statistics 46 (1997).
"""

from __future__ import annotations

import math
from dataclasses import replace

from rankcli.lazy import Floats, np, optimize
from rankcli.model.contests import Comparisons, Contests
from rankcli.model.method import method
from rankcli.model.ratings import Matchups, Outlook, Ratings, TeamMatrix
from rankcli.numerics.curves import PROBIT_TO_LOGIT, with_draws
from rankcli.numerics.goals import corrections, result_chances
from rankcli.numerics.newton import GapModel
from rankcli.numerics.steps import counting
from rankcli.settings.options import MAX_ITERATIONS, Option

_RHO_PRIOR_SD = 0.1
# Past these, scores are not Poisson enough, or not small enough, to add up score by score.
_MOST_DISPERSION, _MOST_MEAN = 1.5, 30.0
# Beyond these, even calibrated rates would give the wrong chances.
_LEAST_DISPERSION, _LOW_SCORING = 0.6, 6.0


@method(
    summary="Scoring rates for attack and defense, recent games counting most.",
    use_when="The sport is low-scoring, such as soccer or hockey, and you want likely scores and draws.",
    explanation=(
        "Everyone has an attack and a defense, which together give the score to expect from each side. They "
        "are the values that make the real scores most likely, with recent ones counting most. The rating "
        "is their sum, and 0 is average."
    ),
    extras=["attack", "defense"],
    plotted=("attack", "defense"),
    members=True,
    races=False,
    decays=True,
    probabilistic=True,
    levels=True,
    options=[
        Option(
            "shrinkage",
            float,
            "Average games that are added to each team's record.",
            2.0,
            metavar="GAMES",
            above=0,
        ),
        replace(MAX_ITERATIONS, default=200),
    ],
)
def poisson(contests: Contests, *, shrinkage: float, max_iterations: int) -> Ratings:
    size, met = contests.size, contests.comparisons()
    scores, weight = np.concatenate([met.first_credit, met.second_credit]), np.tile(met.weight, 2)
    # Half a point in all keeps the rate positive when nobody has scored.
    mean = (float(weight @ scores) or 0.5) / float(weight.sum())
    outside = contests.outside_sides()
    design, average, scored = met.scoring_design(outside), weight * mean, weight * scores

    def loss(gaps: Floats) -> tuple[Floats, Floats]:
        rate = average * np.exp(gaps)
        return rate - scored, rate

    ridge = shrinkage * mean
    model = GapModel(design, loss, ridge, effect_ridge=ridge)
    with counting() as steps:
        values, effects = model.minimise(
            np.zeros(2 * size), max_iterations, "a higher --max-iterations or --shrinkage"
        )
    level, edge, *shared = effects
    base, levels = math.log(mean) + level, shared or [0.0, 0.0]
    rates = np.exp(design.gaps(np.append(values, [base, edge, *shared])))
    attack, defense = (
        values[:size] + levels[0] * contests.outside,
        values[size:] + levels[1] * contests.outside,
    )
    # A short file is fitted too well to show its scatter, so ten imagined games add that about the mean.
    unfitted = max(1.0, float(np.average((scores - mean) ** 2, weights=weight)) / mean)
    dispersion = float((weight @ ((scores - rates) ** 2 / rates) + 20 * unfitted) / (weight.sum() + 20))
    rho = 0.0 if contests.stat == "wins" else _low_score_dependence(met, *np.split(rates, 2))

    countable = mean <= _LOW_SCORING and _LEAST_DISPERSION <= dispersion <= _MOST_DISPERSION

    def outlook(games: Matchups) -> Outlook:
        (home_attack, away_attack), (home_defense, away_defense) = (
            np.array(games.sides(each)) + usual * np.array(games.new_outsiders)
            for each, usual in zip((attack, defense), levels, strict=True)
        )
        home = np.exp(base + home_attack - away_defense + edge * games.hosted / 2)
        away = np.exp(base + away_attack - home_defense - edge * games.hosted / 2)
        log_odds = PROBIT_TO_LOGIT * (home - away) / np.sqrt(dispersion * (home + away))
        if dispersion <= _MOST_DISPERSION and max(home.max(), away.max()) <= _MOST_MEAN:
            chances = result_chances(home, away, rho)
        else:
            chances = with_draws(log_odds, contests.draw_rate)
        dependence = np.full(len(home), rho) if countable else None
        return Outlook(log_odds[:, None], chances, home - away, np.column_stack([home, away]), rho=dependence)

    return Ratings(
        attack + defense - np.average(attack + defense, weights=~contests.outside + 1e-300),
        extras={"attack": attack, "defense": defense},
        fitted={
            "base": base,
            "home_edge": float(edge),
            "rho": rho,
            "dispersion": dispersion,
            "residual": lambda: model.residual(values, effects),
            "iterations": steps.taken,
        },
        outlook=outlook,
        matrix=lambda: TeamMatrix.of_chances(outlook),
    )


def _low_score_dependence(met: Comparisons, home: Floats, away: Floats) -> float:
    """Dixon and Coles's rho, the most likely given the rates."""
    low = np.isin(met.first_credit, (0, 1)) & np.isin(met.second_credit, (0, 1))
    if not low.any():
        return 0.0
    cell = (2 * met.first_credit[low] + met.second_credit[low]).astype(np.intp)
    terms, weight = np.choose(cell, corrections(home[low], away[low])), met.weight[low]

    def slope(rho: float) -> float:
        return weight @ (terms / (1 + rho * terms)) - rho / _RHO_PRIOR_SD**2

    # The maximum is short of where a chance turns negative, and of where the prior outweighs every game.
    direction = math.copysign(1, slope(0))
    reach = 1 / max(float((-direction * terms).max()), 0.5 / (_RHO_PRIOR_SD * math.sqrt(weight.sum())))
    edge = direction * reach * (1 - 1e-12)
    return edge if slope(edge) * direction > 0 else optimize.brentq(slope, 0, edge, xtol=1e-14, maxiter=500)
