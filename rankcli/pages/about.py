"""The page on how the ratings work."""

from __future__ import annotations

from rankcli.model.records import games_used
from rankcli.model.site import Page, Section
from rankcli.pages.material import Material
from rankcli.text import count, listing


def about_page(material: Material) -> Page:
    method, words = material.rater.method, material.words
    sections = [
        Section(
            "The method",
            [
                method.explanation or method.summary,
                f"A higher rating is better. The method is called {method.name}.",
            ],
        ),
        Section("What goes in", _inputs(material)),
    ]
    forecasts = []
    if "coming" in material.reports:
        forecasts.append(
            f"The chances in coming {words.game}s follow from the gap in strength, scaled by how well such "
            "gaps foretold the earlier results. A 70% favourite should fail three times in ten."
        )
    if odds := material.reports.get("odds"):
        forecasts.append(
            f"For the odds, all that is left was played out {count(odds.about['runs'], 'time')} with the "
            "same ratings. Each figure is the share of those runs in which the thing happened."
        )
    sections += [Section("Forecasts", forecasts)] * bool(forecasts)
    if "standings" in material.reports:
        text = (
            "The standings count results, whoever they were against. The ranking also asks how strong the "
            "opponents were, so a team with a hard schedule can be ranked above one with a better record."
        )
        sections.append(Section("Why the standings differ", [text]))
    return Page("about", "How the ratings work", "", sections, "How it works")


def _inputs(material: Material) -> list[str]:
    rater, words, fitted = material.rater, material.words, material.ranking.about["fitted"]
    games, stat = rater.games, rater.credits.stat
    used = {"wins": "the finishing order" if games.racing else "who won", "points": "the scores"}.get(
        stat, stat
    )
    sentences = [
        f"The ratings come from {listing([used, *fitted.get('also', ())])} in "
        f"{count(games_used(games), words.game)}. "
        + (
            "They start from an earlier ranking."
            if rater.credits.prior
            else "No opinion or earlier ranking goes in."
        )
    ]
    if left_out := games_used(material.played) - games_used(games):
        sentences.append(
            f"The results have {count(left_out, f'more {words.game}')} that the ratings and records leave "
            "out, such as any forfeit."
        )
    if games.lineups is not None and not games.lineups.solo:
        sentences.append(
            "Partners are rated one by one, and a side is as strong as its players are on average."
        )
    if fitted.get("home_edge") and games.hosted.any():
        sentences.append("The advantage of playing at home is measured, and is not counted as strength.")
    if games.low_wins:
        sentences.append("The lower score wins.")
    if "half_life" in fitted:
        sentences.append(
            f"A {words.game} that is {count(round(fitted['half_life']), 'day')} old counts half."
        )
    if "with" in fitted:
        sentences.append(f"The ratings also allow for {listing(fitted['with'])}.")
    return sentences
