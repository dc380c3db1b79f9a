"""A method with its settings, ready to be run on any set of games."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rankcli.choose.outsiders import find_departed, find_outsiders
from rankcli.errors import DataError, PluginError, RankError, UnsuitedError, UsageError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model.contests import Contests
from rankcli.model.games import Games
from rankcli.model.lineups import Lineups
from rankcli.model.method import Method
from rankcli.model.outsiders import Outsiders
from rankcli.model.ratings import Ratings
from rankcli.rating.evidence import evidence_of
from rankcli.rating.priors import prior_for
from rankcli.rating.setup import Setup
from rankcli.rating.stats import Statistic, credits_of, parse_shares
from rankcli.rating.terms import TermColumn, blank_notes, term_columns
from rankcli.text import count

# The automatic half-life is the time in which a typical team plays this many games.
_HALF_LIFE_GAMES = 15
_HALF_LIFE_DAYS = (45.0, 1460.0)
_LEAST_WEIGHT = 1e-9


@dataclass(frozen=True, eq=False)
class Fit:
    """Ratings for the teams numbered `teams` in the games that were given, from the `credits` among them."""

    ratings: Ratings
    credits: Contests
    teams: Ints
    half_life: float

    def spread(self, values: Floats, size: int) -> Floats:
        """Values for every team, with NaN for those that were not rated."""
        everyone = np.full(size, np.nan)
        everyone[self.teams] = values
        return everyone


@dataclass(frozen=True, eq=False)
class Rater:
    """`games` are the ones that count, row for row with `credits`. A `half_life` of None is automatic."""

    setup: Setup
    options: Mapping[str, Any]
    games: Games
    credits: Contests
    half_life: float | None
    terms: Sequence[TermColumn] = ()
    outsiders: Outsiders | None = None
    departed: Outsiders | None = None

    @property
    def method(self) -> Method:
        return self.setup.method

    def fit(self, credits: Contests | None = None, resume: Any = None, horizon: float | None = None) -> Fit:
        """Rate all the games, or some of them. A forecast leaves out those over `horizon` half-lives old."""
        credits = self.credits if credits is None else credits
        half_life = automatic_half_life(credits) if self.half_life is None else self.half_life
        if half_life and credits.time is not None:
            if horizon:
                credits = credits.take(
                    slice(np.searchsorted(credits.time, credits.time[-1] - horizon * half_life), None)
                )
            assert credits.time is not None
            fading = np.maximum(0.5 ** ((credits.time.max() - credits.time) / half_life), _LEAST_WEIGHT)
            credits = replace(credits, weight=credits.weight * fading)
        # In a forecast, a prior speaks for the teams that have not played yet.
        credits, teams = (
            (credits, np.arange(credits.size)) if horizon and credits.prior else credits.compact()
        )
        return Fit(
            self._run(credits, {"resume": resume} if self.method.sequential else {}),
            credits,
            teams,
            half_life,
        )

    @cached_property
    def final(self) -> Fit:
        """On all the games."""
        return self.fit()

    def _run(self, credits: Contests, more: Mapping[str, Any]) -> Ratings:
        method = self.method
        try:
            ratings = method.rate(credits if method.members else credits.pairs(), **self.options, **more)
            ratings = ratings if isinstance(ratings, Ratings) else Ratings(ratings)
            values, *extras = (
                np.asarray(each, float).reshape(credits.size)
                for each in (ratings.values, *ratings.extras.values())
            )
        except (RankError, MemoryError):
            raise
        except Exception as error:
            raise PluginError(
                method.name, f"failed: {type(error).__name__}: {error}. Report it to {method.package}."
            ) from error
        if not np.isfinite(values).all():
            raise DataError(
                f"{method.name} gave ratings that are not finite numbers. Try another method or --stat."
            )
        return replace(ratings, values=values, extras=dict(zip(ratings.extras, extras, strict=True)))

    @property
    def forgets(self) -> bool:
        """Whether its ranking is of the teams as they are now, and not of all their games alike."""
        method, fades = self.method, self.half_life != 0 and self.games.time is not None
        return fades or method.timed or (method.sequential and self.games.season is not None)

    def unranked(self, credits: Contests) -> Bools:
        """The outsiders and the teams that have left, as of the last of these contests."""
        return credits.flagged(self.outsiders) | credits.flagged(self.departed)

    def describe(self) -> dict[str, Any]:
        """The options in force, for the JSON output."""
        chosen = {
            name: value for name, value in self.setup.chosen.items() if name not in ("stat", *self.options)
        }
        if "prior" in chosen:
            chosen["prior"] = (
                str(chosen["prior"]) if hasattr(chosen["prior"], "exists") else "an earlier result"
            )
        return {**self.options, **chosen}


def make_rater(setup: Setup, games: Games, forecasting: bool = False) -> Rater:
    method, statistic, options = setup.method, _statistic(setup, games), dict(setup.options)
    if games.racing and not method.races:
        raise UnsuitedError(
            f"{method.name} needs games between two sides, and {games.source.name} has contests of more. "
            "Use bt or kalman."
        )
    if forecasting:
        options |= {
            name: value for name, value in method.forecast_defaults.items() if name not in setup.chosen
        }
    opening = forecasting and setup.prior is not None and not games.played.any()
    rated = games.take(games.played) if opening else rateable(games, setup.forfeits)
    if options.get("home_edge") and not (games if opening else rated).hosted.any():
        if "home_edge" in setup.given:
            raise DataError(
                f"--home-edge needs to know who was at home, and {games.source.name} does not say. "
                "Name the sides with --column home=HEADER --column away=HEADER."
            )
        options["home_edge"] = False
    half_life = setup.half_life
    if half_life is None and (method.sequential or not (forecasting or method.decays) or games.time is None):
        half_life = 0.0
    if half_life != 0 or (method.timed and games.time is not None):
        games.clock("--half-life")
    elif method.sequential and games.date_doubt and games.date_doubt.changes_order:
        raise DataError(games.date_doubt.message)
    if forecasting or method.timed:
        rated = rated.in_time_order()
    credits, rated = credits_of(rated, statistic, method.signed)
    if method.evidence and not opening:
        evidence, notes = evidence_of(rated, statistic, options["also"])
        credits, rated = replace(credits, evidence=evidence), rated.noting(*notes)
    columns = term_columns(rated, setup.terms) if method.members and not opening else []
    if terms := tuple(column.read(rated) for column in columns):
        credits, rated = replace(Lineups.of(credits), terms=terms), rated.noting(*blank_notes(rated, terms))
    if setup.prior is not None:
        prior, notes = prior_for(setup, options, games, credits)
        credits, rated = replace(credits, prior=prior), rated.noting(*notes)
    if outsiders := find_outsiders(games):
        credits = _allowing_for(outsiders, credits, method, forecasting)
    rater = Rater(setup, options, rated, credits, half_life, columns, outsiders)
    return replace(rater, departed=find_departed(games)) if rater.forgets and not forecasting else rater


def _allowing_for(outsiders: Outsiders, credits: Contests, method: Method, forecasting: bool) -> Contests:
    """A classic ranking stays as it is defined."""
    knowing = replace(credits, outsiders=outsiders)
    if method.levels and (forecasting or method.timed or method.decays):
        return knowing
    if forecasting and (sides := knowing.outside_sides()):
        # With no level of their own, the visitors' losses would be put down to the venue.
        return replace(credits, hosted=credits.hosted & (sides[0] == sides[1]))
    return credits


def rateable(games: Games, forfeits: str) -> Games:
    """The played games, without forfeits unless they are asked for."""
    games = games.take(games.played)
    if forfeits == "skip" and len(rows := np.flatnonzero(games.forfeit)):
        note = (
            f"Left out of the ratings: {count(len(rows), 'forfeit')}, starting with "
            f"{games.describe(rows[0])}. --forfeits count includes them."
        )
        games = games.take(~games.forfeit).noting(note)
    if not len(games):
        raise DataError(
            f"{games.source.name} has no played games to rate. Fill in some results, or choose other games. "
            "predict and simulate can also start from --prior alone."
        )
    return games


def _statistic(setup: Setup, games: Games) -> Statistic:
    method = setup.method
    unscored = method.stat in ("points", "margin") and not _mostly_scored(games)
    shares = parse_shares(setup.stat or ("wins" if unscored else method.stat), games)
    if len(shares) > 1 and not method.blends:
        raise UsageError(f"{method.name} rates one statistic at a time. For a blend, use keener or markov.")
    direction = True if setup.lower_is_better else False if setup.higher_is_better else None
    return Statistic(shares, direction, setup.margin_unit, setup.margin_cap, games.low_wins)


def _mostly_scored(games: Games) -> bool:
    if games.racing or not games.scored:
        return games.scored
    return bool(2 * (np.isnan(games.stat("points")[0]) & games.played).sum() <= games.played.sum())


def automatic_half_life(credits: Contests) -> float:
    """Days in which a typical team plays `_HALF_LIFE_GAMES`, going by the last year."""
    if credits.time is None:
        return 0.0
    recent = credits.last_year().games
    return float(np.clip(365 * _HALF_LIFE_GAMES * recent.sum() / (recent @ recent), *_HALF_LIFE_DAYS))


def by_first_appearance(rater: Rater) -> tuple[Contests, Ints]:
    """Contests whose teams are numbered as they appear, so that a longer run of games keeps their numbers."""
    credits = rater.credits
    teams = np.argsort(credits.debuts(), kind="stable")
    return credits.renumbered(teams), teams
