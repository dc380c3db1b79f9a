"""Calling a command's function with what its parameters ask for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rankcli.api.specs import resolve_specs
from rankcli.choose.games import choose_games
from rankcli.commands import Command
from rankcli.errors import PluginError
from rankcli.model.method import Method
from rankcli.model.report import Report
from rankcli.progress import stage
from rankcli.rating.rater import Rater, make_rater
from rankcli.rating.setup import Setup
from rankcli.rating.stats import is_about_the_score
from rankcli.read.files import read_files
from rankcli.settings.shared import CHOOSING, READING, READING_ANY
from rankcli.settings.values import Settings


def answer(command: Command, method: Method | None, sources: Sequence[Any], settings: Settings) -> Report:
    wanted = command.parameters
    given: dict[str, Any] = {name: settings[name] for name in wanted if name in settings}
    given |= {"settings": settings} if "settings" in wanted else {}
    if not command.reads_files:
        return command.run(**given)
    if "reviews" in wanted:
        from rankcli.read.reviews import read_reviews

        return command.run(
            read_reviews(sources, **{each.name: settings[each.name] for each in READING_ANY}), **given
        )
    setups, notes = resolve_specs(command.entry.name, settings) if "raters" in wanted else ({}, [])
    how = {option.name: settings[option.name] for option in READING}
    if settings.get("lower_is_better") and is_about_the_score(
        settings["stat"] or (method.stat if method else None)
    ):
        how["assume"] = ("winner=low-score", *how["assume"])
    reading = read_files(sources, **how)
    stage("Rating")
    if "reading" in wanted:
        return command.run(reading=reading, **given)
    choices = {option.name: settings[option.name] for option in CHOOSING if option.name not in command.own}
    games = given["games"] = choose_games(
        reading.sound_games(),
        **choices,
        only=settings.get("only", ()),
        forecasting=command.forecasts,
        with_prior=settings.get("prior") is not None,
    ).noting(*notes)
    del reading  # frees the games that were not chosen
    uncalibrated = bool(settings.get("uncalibrated"))
    if method and "rater" in wanted:
        given["rater"] = make_rater(Setup.of(method, settings), games)
    if method and "predictor" in wanted:
        from rankcli.forecast.coming import Predictor  # a ranking need not wait for this

        given["predictor"] = Predictor(games, Setup.of(method, settings), uncalibrated)
    if "raters" not in wanted:
        return command.run(**given)
    named, raters = bool(settings["methods"]), {}
    for label, setup in setups.items():
        # Of all the methods, only those that have a meaning here are wanted.
        if named or setup.method.races or not games.racing:
            raters[label] = make_rater(setup, games, command.forecasts and not uncalibrated)
    return _side_by_side(partial(command.run, **given), raters, named)


def _side_by_side(run: Callable[..., Report], raters: Mapping[str, Rater], named: bool) -> Report:
    try:
        return run(raters=raters)
    except PluginError as error:
        if named:
            raise
        # Nobody asked for it by name, so it must not take the others down.
        report = _side_by_side(
            run, {label: each for label, each in raters.items() if label != error.method}, named
        )
        return replace(report, notes=[*report.notes, str(error)])
