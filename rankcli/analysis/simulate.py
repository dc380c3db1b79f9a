"""The rest of the season, played out many times."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from rankcli.analysis.choose import listed_teams, require_some
from rankcli.analysis.places import arrange, listing_order
from rankcli.analysis.predict import Forecast, forecast
from rankcli.analysis.rater import Rater
from rankcli.analysis.rules import Rules, current_season, read_rules
from rankcli.analysis.standings import table_scores
from rankcli.analysis.tiebreak import Season, table_places
from rankcli.errors import DataError
from rankcli.lazy import Bools, Floats, Ints, np
from rankcli.model import Games, Matchups
from rankcli.progress import track
from rankcli.report import Report, plain
from rankcli.settings import Settings
from rankcli.text import count

_CELLS_AT_ONCE = 100_000
_MOST_FIXTURES = 2_000_000
_MOST_PLACES_DRAWN = 100
# In log-odds: the spread of teams that we know nothing about, and how far any team's form may yet drift.
_FIELD_SD, _FORM_SD = 0.7, 0.2
_INFORMATION_PER_GAME = 0.35


@dataclass(frozen=True, eq=False)
class _Dice:
    """The fixtures as an ordered logit, with each team's uncertainty, and past scores to draw from."""

    fixtures: Matchups
    log_odds: Floats
    draw_width: Floats
    team_sd: Floats
    decided_scores: Floats | None
    drawn_scores: Floats

    def roll(self, runs: int, random: np.random.Generator) -> tuple[Floats, tuple[Floats, Floats] | None]:
        home, away = self.fixtures.home, self.fixtures.away
        form = random.standard_normal((runs, len(self.team_sd))) * self.team_sd
        # The forecast already allows for not knowing the teams; stretching it keeps each game's chances.
        stretch = np.sqrt(1 + 0.35 * (self.team_sd[home] ** 2 + self.team_sd[away] ** 2))
        play = (
            self.log_odds
            + (form[:, home] - form[:, away] + random.logistic(size=(runs, len(home)))) / stretch
        )
        excess = np.abs(play) - self.draw_width
        result = np.where(excess > 0, play > 0, 0.5)
        if self.decided_scores is None:
            return result, None
        # The clearer the win, the further up the list of past margins its score is taken from.
        past = self.decided_scores[
            (np.tanh(np.abs(excess) / 2.2) * (len(self.decided_scores) - 1e-6)).astype(np.intp)
        ]
        level = random.choice(self.drawn_scores, play.shape)
        return result, (
            np.where(excess > 0, np.where(play > 0, past[..., 0], past[..., 1]), level),
            np.where(excess > 0, np.where(play > 0, past[..., 1], past[..., 0]), level),
        )


def simulate(games: Games, rater: Rater, settings: Settings) -> Report:
    season = current_season(games, {"season": None, "since": None})
    rules, present = read_rules(games, settings), season.taking_part()
    played, fixtures = season.take(season.played), _fixtures(season, settings["round_robin"])
    for flag in ("qualify", "relegate"):
        if (settings[flag] or 0) >= present.sum():
            raise DataError(
                f"--{flag} {settings[flag]} takes in all {present.sum()} teams. Give a smaller number."
            )
    uncalibrated = settings.get("uncalibrated", False)
    made = forecast(games, rater, fixtures, uncalibrated)
    dice = _dice(games, fixtures, made, rules, uncalibrated)
    columns, finishes = _play(played, dice, rules, present, settings)

    listed = listed_teams(games, settings["only"]) & present
    require_some(listed)
    order = listing_order(games.teams, listed, -columns["expected_points"], -columns["p_first"])
    rows = arrange(
        order,
        np.argsort(np.argsort(-columns["expected_points"])) * 1.0,
        {"team": games.teams, **columns},
        settings,
        {"p_relegated"},
    )
    remarks = [f"Ordered by {rules}, then a coin toss."]
    if settings["qualify"] and (rules.conference is not None or rules.division is not None):
        where = " in each conference" * (rules.conference is not None) + ", division winners first" * (
            rules.division is not None
        )
        remarks.append(f"{count(settings['qualify'], 'team')} qualify{where}.")
    return Report(
        "simulation",
        f"{rater.method.name} simulation on {rater.credits.stat}",
        {
            "team": [games.teams[row] for row in rows],
            **{name: plain(values[rows]) for name, values in columns.items()},
        },
        f"{count(settings['runs'], 'run')} of {count(len(fixtures.home), 'fixture')}, after "
        f"{count(len(played), 'game')} of the season",
        remarks,
        made.notes,
        made.about
        | {
            "runs": settings["runs"],
            "seed": settings["seed"],
            "fixtures": len(fixtures.home),
            "rules": rules.describe(),
        },
        {"finishes": finishes[rows]},
    )


def _fixtures(season: Games, meetings: int | None) -> Matchups:
    listed = season.take(~season.played)
    fixtures = Matchups(listed.home, listed.away, listed.hosted, listed.time)
    if meetings:
        home, away = _missing_meetings(season, meetings)
        time = listed.time
        last = None if time is None else np.append(time, np.full(len(home), np.nan))
        hosted = np.append(listed.hosted, np.full(len(home), season.venues_known))
        fixtures = Matchups(np.append(listed.home, home), np.append(listed.away, away), hosted, last)
    if not len(fixtures.home):
        advice = (
            f"every pair has already met {count(meetings, 'time')}"
            if meetings
            else "add rows with blank scores, or supply them with --round-robin 2"
        )
        raise DataError(
            f"{season.source.name} has no fixtures left to simulate in its last season: {advice}. "
            "--until and --until-week go back in time."
        )
    return fixtures


def _missing_meetings(season: Games, meetings: int) -> tuple[Ints, Ints]:
    """The games that complete a round robin, each hosted by the side that has hosted the pair less."""
    teams = np.flatnonzero(season.taking_part())
    if len(teams) ** 2 * meetings > 2 * _MOST_FIXTURES:
        raise DataError(
            f"A round robin of {len(teams):,} teams has too many games to simulate. "
            "Choose one league with --where."
        )
    hosted = np.zeros((len(teams), len(teams)))
    np.add.at(
        hosted, (np.searchsorted(teams, season.home), np.searchsorted(teams, season.away)), season.weight
    )
    first, second = np.triu_indices(len(teams), 1)
    added = []
    for _ in range(meetings):
        lead = hosted[first, second] - hosted[second, first]
        swap = (lead > 0) | ((lead == 0) & ((first + second) % 2 == 1))
        short = hosted[first, second] + hosted[second, first] < meetings
        home, away = np.where(swap, second, first)[short], np.where(swap, first, second)[short]
        hosted[home, away] += 1
        added.append(teams[[home, away]])
    home, away = np.concatenate(added, axis=1)
    return home, away


def _dice(games: Games, fixtures: Matchups, made: Forecast, rules: Rules, uncalibrated: bool) -> _Dice:
    chances = [np.clip(made.columns[name], 1e-12, 1 - 1e-12) for name in ("p_home", "p_away")]
    home, away = (np.log(chance / (1 - chance)) for chance in chances)
    width = np.where(made.columns["p_draw"] > 0, -(home + away) / 2, 0)
    credits = made.fit.credits
    # A sequential method has no weights to show that old games have faded, so its last year stands in.
    recent = credits if credits.time is None else credits.take(credits.time > credits.time.max() - 365)
    known = np.append(recent.games, 0)[made.numbers]
    team_sd = np.sqrt(1 / (_FIELD_SD**-2 + _INFORMATION_PER_GAME * known) + _FORM_SD**2) * (not uncalibrated)
    decided: Floats | None = None
    drawn: Floats = np.zeros(1)
    if {"difference", "scored"} & set(rules.tiebreaks):
        scores = np.column_stack(games.stat("points"))
        scores = -np.sort(-scores[~np.isnan(scores).any(axis=1) & ~games.forfeit][-2000:])
        margin = scores[:, 0] - scores[:, 1]
        decided = (
            scores[margin > 0][np.argsort(margin[margin > 0], kind="stable")]
            if margin.any()
            else np.array([[1.0, 0.0]])
        )
        drawn = scores[margin == 0, 0] if not margin.all() else decided[:, 1]
    return _Dice(fixtures, (home - away) / 2, width, team_sd, decided, drawn)


def _play(
    played: Games, dice: _Dice, rules: Rules, present: Bools, settings: Settings
) -> tuple[dict[str, Floats], Floats]:
    """The mean of each column over the runs, and each team's chance of each place."""
    fixtures, random = dice.fixtures, np.random.default_rng(settings["seed"])
    everything = replace(
        played,
        home=np.append(played.home, fixtures.home),
        away=np.append(played.away, fixtures.away),
        weight=np.append(played.weight, np.ones(len(fixtures.home))),
    )
    known_scores = table_scores(played)
    totals: dict[str, Any] = {}
    finishes = np.zeros((len(present), min(int(present.sum()), _MOST_PLACES_DRAWN) + 1))
    at_once = max(1, _CELLS_AT_ONCE // len(everything))
    for done in track(range(0, settings["runs"], at_once), "Simulating"):
        runs = min(at_once, settings["runs"] - done)

        def after(known: Floats, rolled: Floats) -> Floats:
            return np.concatenate([np.broadcast_to(known, (len(rolled), len(known))), rolled], axis=1)

        result, scores = dice.roll(runs, random)
        result = after(played.result, result)
        scores = (
            scores and known_scores and (after(known_scores[0], scores[0]), after(known_scores[1], scores[1]))
        )
        season, coin = rules.season(everything, result, scores), random.random((runs, len(present)))
        places = table_places(season, rules.tiebreaks, 1 * ~present, coin)
        outcomes = {
            "expected_wins": season.total(np.concatenate([result == 1, result == 0], axis=1)),
            "expected_points": season.points,
            "p_first": places == 0,
            **_prizes(season, rules, places, present, coin, settings),
        }
        totals = {name: totals.get(name, 0) + values.sum(axis=0) for name, values in outcomes.items()}
        np.add.at(finishes, (np.arange(len(present)), np.minimum(places, finishes.shape[1] - 1)), 1)
    return {name: total / settings["runs"] for name, total in totals.items()}, finishes[:, :-1] / settings[
        "runs"
    ]


def _prizes(
    season: Season, rules: Rules, places: Ints, present: Bools, coin: Floats, settings: Settings
) -> dict[str, Bools]:
    def within(sections: Ints) -> Ints:
        """Places from 0 in each section. Teams that are absent, or have no section, come after them all."""
        inside = present & (sections >= 0)
        sections = np.broadcast_to(np.where(inside, sections, sections.max() + 1), places.shape)
        ahead = table_places(season, rules.tiebreaks, sections, coin)
        opening = np.full((len(places), int(sections.max()) + 1), len(present))
        np.minimum.at(opening, (np.arange(len(places))[:, None], sections), ahead)
        return np.where(inside, ahead - np.take_along_axis(opening, sections, 1), len(present))

    prizes = {}
    winners = np.zeros(places.shape, bool) if rules.division is None else within(rules.division) == 0
    if settings["qualify"]:
        conference = np.zeros(len(present), np.intp) if rules.conference is None else rules.conference
        same = np.equal.outer(conference, np.arange(conference.max() + 1)) * 1.0
        # Division winners are seeded apart, so that they take no part in the others' tiebreaks.
        seeds = (
            within(np.where(conference >= 0, 2 * conference + ~winners, -1))
            if rules.division is not None or rules.conference is not None
            else places
        )
        prizes["p_qualify"] = seeds + ~winners * (winners @ same @ same.T) < settings["qualify"]
    if settings["relegate"]:
        prizes["p_relegated"] = present & (places >= present.sum() - settings["relegate"])
    if rules.division is not None:
        prizes["p_division"] = winners
    return prizes
