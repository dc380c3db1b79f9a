"""Drawing results and scores for fixtures, in keeping with their forecast."""

from __future__ import annotations

from dataclasses import dataclass

from rankcli.forecast.coming import Forecast
from rankcli.lazy import Floats, np
from rankcli.model.games import Games
from rankcli.model.ratings import Matchups

# In log-odds: the spread of teams that we know nothing about, and how far any team's form may yet drift.
_FIELD_SD, _FORM_SD = 0.7, 0.2
_INFORMATION_PER_GAME = 0.35
# How much a unit of normal variance widens the logistic curve.
_WIDENING = 0.35
_PAST_SCORES = 2000


@dataclass(frozen=True, eq=False)
class PastScores:
    """`decided` has the winner's and the loser's score, from the narrowest win to the widest."""

    decided: Floats
    drawn: Floats

    @classmethod
    def of(cls, games: Games) -> PastScores:
        scores = np.column_stack(games.stat("points"))
        scores = -np.sort(-scores[~np.isnan(scores).any(axis=1) & ~games.forfeit][-_PAST_SCORES:])
        margin = scores[:, 0] - scores[:, 1]
        decided = scores[np.argsort(margin, kind="stable")][int((margin == 0).sum()) :]
        decided = decided if len(decided) else np.array([[1.0, 0.0]])
        return cls(decided, decided[:, 1] if margin.all() else scores[margin == 0, 0])

    def draw(self, result: Floats, clearness: Floats, random: np.random.Generator) -> tuple[Floats, Floats]:
        """The clearer the win, the further up the list of margins its score is taken from."""
        place = np.tanh(clearness / 2.2) * (len(self.decided) - 1e-6)
        winner, loser = np.moveaxis(self.decided[place.astype(np.intp)], -1, 0)
        level, outcome = random.choice(self.drawn, result.shape), (2 * result).astype(np.int8)
        return np.choose(outcome, [loser, level, winner]), np.choose(outcome, [winner, level, loser])


@dataclass(frozen=True, eq=False)
class Dice:
    """The fixtures as an ordered logit, with how far each team's true strength may be from its rating."""

    fixtures: Matchups
    log_odds: Floats
    draw_width: Floats
    team_sd: Floats
    past: PastScores | None

    @classmethod
    def of(cls, fixtures: Matchups, made: Forecast, uncertain: bool, past: PastScores | None) -> Dice:
        chances = [np.clip(made.columns[name], 1e-12, 1 - 1e-12) for name in ("p_home", "p_away")]
        home, away = (np.log(chance / (1 - chance)) for chance in chances)
        width = np.where(made.columns["p_draw"] > 0, -(home + away) / 2, 0)
        # A sequential method has no weights to show that old games have faded, so the last year stands in.
        known = np.append(made.fit.credits.last_year().experience, 0)[made.numbers]
        team_sd = np.sqrt(1 / (_FIELD_SD**-2 + _INFORMATION_PER_GAME * known) + _FORM_SD**2)
        return cls(fixtures, (home - away) / 2, width, team_sd * uncertain, past)

    def roll(self, runs: int, random: np.random.Generator) -> list[Floats]:
        """The home side's result, and then both scores if they are needed, with a row per run."""
        home, away = self.fixtures.home, self.fixtures.away
        form = random.standard_normal((runs, len(self.team_sd))) * self.team_sd
        luck = form[:, home] - form[:, away] + random.logistic(size=(runs, len(home)))
        # The forecast already allows for not knowing the teams, so form must not widen a game's own luck.
        play = self.log_odds + luck / np.sqrt(
            1 + _WIDENING * (self.team_sd[home] ** 2 + self.team_sd[away] ** 2)
        )
        excess = np.abs(play) - self.draw_width
        result = np.where(excess > 0, play > 0, 0.5)
        return [result, *(self.past.draw(result, np.abs(excess), random) if self.past else ())]
