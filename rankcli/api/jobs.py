"""One run, from sources and options to a result and the files that it writes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any

from rankcli.api.config import read_config
from rankcli.api.result import Result
from rankcli.api.specs import resolve_specs
from rankcli.catalog import RANKING, READING, method_options
from rankcli.choose.games import choose_games
from rankcli.errors import PluginError, StrictError, UsageError
from rankcli.model.columns import Column, Kind
from rankcli.model.games import Games
from rankcli.model.method import Method
from rankcli.model.report import Report
from rankcli.progress import stage
from rankcli.rating import registry
from rankcli.rating.rater import Rater, make_rater
from rankcli.rating.stats import is_about_the_score
from rankcli.rating.values import Saved, Settings, resolve
from rankcli.read.files import read_files
from rankcli.write.files import replace_files
from rankcli.write.formats import format_for, render, require_format

_WRITTEN = ("output", "plot", "predictions")


@dataclass(frozen=True)
class Outcome:
    """`format` is None when the result has gone to a file. `failed` is for a check that found problems."""

    result: Result
    format: str | None
    quiet: bool
    failed: bool = False


def run(
    command: str,
    method_name: str | None,
    sources: Sequence[Any],
    options: Mapping[str, Any],
    config: Path | None,
) -> Outcome:
    method = None if method_name is None else registry.get(method_name)
    settings = resolve(command, method, options, read_config(config) if config else Saved())
    paths = {name: settings[name] for name in _WRITTEN if str(settings.get(name) or "-") != "-"}
    # A format flag that the settings file's output cannot hold asks for standard output.
    if (
        "output" in paths
        and "format" in settings.given
        and "output" not in settings.given
        and format_for(paths["output"]) != settings["format"]
    ):
        del paths["output"]
    formats = _formats(settings, paths)
    _protect_inputs(paths, [*sources, settings.get("teams"), config])
    result = _answer(command, method, sources, settings)
    if config:
        summary = ", ".join(filter(None, [result.summary, f"settings from {config}"]))
        result = replace(result, summary=summary)
    if result.problems:
        return Outcome(
            result, None if "output" in paths else formats["output"], settings["quiet"], failed=True
        )

    stage("Writing")
    contents = {}
    if "plot" in paths:
        from rankcli.write.picture import render_picture

        contents[paths["plot"]], notes = render_picture(result, formats["plot"])
        result = replace(result, notes=[*result.notes, *notes])
    if settings["strict"] and result.notes:
        raise StrictError(result.notes)
    if "predictions" in paths:
        contents[paths["predictions"]] = render(result.predictions, formats["predictions"]).encode()
    if "output" in paths:
        contents[paths["output"]] = render(result, formats["output"]).encode()
    replace_files(contents)
    return Outcome(result, None if "output" in paths else formats["output"], settings["quiet"])


def _formats(settings: Settings, paths: Mapping[str, Path]) -> dict[str, str]:
    """Settled before the work starts, so that a bad name fails at once."""
    formats = {"output": settings["format"] or "table"}
    if "output" in paths and "format" not in settings.given:
        # A format from the settings file must not put JSON into a .csv.
        named = paths["output"].suffix and format_for(paths["output"])
        formats["output"] = named or settings["format"] or require_format(paths["output"])
    for name in ("plot", "predictions"):
        if settings.get(name) is not None and name not in paths:
            raise UsageError(f"--{name} needs a file name.")
    if "predictions" in paths:
        formats["predictions"] = (
            require_format(paths["predictions"]) if paths["predictions"].suffix else "csv"
        )
    if "plot" in paths:
        from rankcli.write.picture import picture_format

        formats["plot"] = picture_format(paths["plot"])
    return formats


def _protect_inputs(paths: Mapping[str, Path], inputs: Sequence[Any]) -> None:
    read = [Path(each) for each in inputs if isinstance(each, str | os.PathLike) and Path(each).is_file()]
    for name, path in paths.items():
        if path.is_file() and (any(map(path.samefile, read)) or ("-" in inputs and _is_standard_input(path))):
            raise UsageError(
                f"--{name} {path} would replace a file that this run reads. Choose another name."
            )
    if len({os.path.realpath(path) for path in paths.values()}) < len(paths):
        raise UsageError("Two outputs have the same file name. Give each its own.")


def _is_standard_input(path: Path) -> bool:
    return os.path.samestat(os.fstat(0), path.stat())


def _analysis(command: str) -> Any:
    """Each command's function is named after its module, which is imported only when it is needed."""
    name = "ranking" if command == RANKING else command
    return getattr(import_module(f"rankcli.commands.{name}"), name)


def _answer(command: str, method: Method | None, sources: Sequence[Any], settings: Settings) -> Result:
    if command == "methods":
        return Result.of(_installed_methods())
    specs, notes = resolve_specs(command, settings) if "methods" in settings else ({}, [])
    how = {option.name: settings[option.name] for option in READING}
    if settings.get("lower_is_better") and is_about_the_score(
        settings["stat"] or (method.stat if method else None)
    ):
        how["assume"] = ("winner=low-score", *how["assume"])
    reading = read_files(sources, **how)
    stage("Rating")
    if command == "check":
        return Result.of(_analysis(command)(reading, settings))
    # In a backtest, --since starts the scoring and leaves no game out.
    choices = {**settings, "since": None} if command == "backtest" else settings
    games = choose_games(reading.sound_games(), choices).noting(*notes)
    del reading  # frees the games that were not chosen
    forecasting = command in ("predict", "simulate", "backtest") and not settings.get("uncalibrated")
    if specs:
        raters = {label: make_rater(*spec, games, forecasting) for label, spec in specs.items()}
        return _side_by_side(command, games, raters, settings)
    rater = [make_rater(method, settings, games, forecasting)] if method else []
    return Result.of(_analysis(command)(games, *rater, settings))


def _side_by_side(command: str, games: Games, raters: Mapping[str, Rater], settings: Settings) -> Result:
    try:
        answer = _analysis(command)(games, raters, settings)
    except PluginError as error:
        if settings["methods"]:
            raise
        # Nobody asked for it by name, so it must not take the others down.
        others = {label: rater for label, rater in raters.items() if label != error.method}
        result = _side_by_side(command, games, others, settings)
        return replace(result, notes=[*result.notes, str(error)])
    return Result.of(answer)


def _installed_methods() -> Report:
    methods, broken = registry.installed(method_options)
    fields = {
        "method": "name",
        "stat": "stat",
        "summary": "summary",
        "use_when": "use_when",
        "package": "package",
    }
    columns = {
        name: Column(name, Kind.TEXT).of([getattr(method, field) for method in methods])
        for name, field in fields.items()
    }
    return Report("Installed methods", columns, notes=broken)
