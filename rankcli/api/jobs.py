"""One run, from sources and options to a result and the files that it writes."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rankcli.api.calls import answer
from rankcli.api.config import read_config
from rankcli.api.result import Result
from rankcli.commands import Command
from rankcli.errors import StrictError, UsageError
from rankcli.model.method import Method
from rankcli.progress import stage
from rankcli.rating import registry
from rankcli.settings.values import RANKING, Saved, Settings, resolve
from rankcli.write.files import replace_files
from rankcli.write.formats import file_contents, format_for, require_format


@dataclass(frozen=True)
class Outcome:
    """`format` is None when the result has gone to a file."""

    result: Result
    format: str | None
    quiet: bool


def run(
    command: Command,
    method_name: str | None,
    sources: Sequence[Any],
    options: Mapping[str, Any],
    config: Path | None,
) -> Outcome:
    method = None if method_name is None else registry.get(method_name)
    name, saved = command.entry.name, read_config(config) if config else Saved()
    subject = " ".join(filter(None, [name * (name != RANKING), method_name]))
    settings = resolve(command.offered(method), options, saved, name, method_name or "", subject)
    inputs = [*sources, settings.get("teams"), settings.get("rules"), *settings.get("bracket", ()), config]
    if command.publishes:
        return _publish(command, method, sources, settings, inputs)
    paths = _paths(command, settings)
    formats = _formats(settings, paths)
    _protect_inputs(paths, inputs)
    result = Result.of(answer(command, method, sources, settings))
    if config:
        summary = ", ".join(filter(None, [result.summary, f"settings from {config}"]))
        result = replace(result, summary=summary)
    if title := settings["title"]:
        result = replace(result, headline=title, about={"title": title, **result.about})
    if result.problems:
        return Outcome(result, None if "output" in paths else formats["output"], settings["quiet"])

    stage("Writing")
    contents = {}
    if "plot" in paths:
        from rankcli.write.picture import render_picture

        contents[paths["plot"]], notes = render_picture(result, formats["plot"])
        result = replace(result, notes=[*result.notes, *notes])
    if settings["strict"] and result.notes:
        raise StrictError(result.notes)
    for each, report in {**result.attachments, "output": result}.items():
        if each in paths:
            contents[paths[each]] = file_contents(report, formats[each])
    replace_files(contents)
    return Outcome(result, None if "output" in paths else formats["output"], settings["quiet"])


def _publish(
    command: Command, method: Method | None, sources: Sequence[Any], settings: Settings, inputs: Sequence[Any]
) -> Outcome:
    from rankcli.write.folders import replace_folder
    from rankcli.write.html import render_site

    folder = settings["output"]
    if str(folder or "-") == "-":
        raise UsageError("A site needs a folder. Name it with -o FOLDER.")
    result = Result.of(answer(command, method, sources, settings))
    if settings["strict"] and result.notes:
        raise StrictError(result.notes)
    stage("Writing")
    assert result.site is not None
    contents = render_site(result.site)
    for name in contents:
        if "/" not in name:
            _protect_inputs({"output": folder / name}, inputs)
    replace_folder(folder, contents)
    return Outcome(result, None, settings["quiet"])


def _paths(command: Command, settings: Settings) -> dict[str, Path]:
    """The files to write, under their options."""
    written = [option.name for option in command.groups()["Writing"] if option.kind is Path]
    for each in written:
        if each != "output" and str(settings[each]) == "-":
            raise UsageError(f"--{each} needs a file name.")
    paths = {each: settings[each] for each in written if str(settings[each] or "-") != "-"}
    # A format flag that the settings file's output cannot hold asks for standard output.
    if (
        "output" in paths
        and "format" in settings.given
        and "output" not in settings.given
        and format_for(paths["output"]) != settings["format"]
    ):
        del paths["output"]
    return paths


def _formats(settings: Settings, paths: Mapping[str, Path]) -> dict[str, str]:
    """Settled before the work starts, so that a bad name fails at once."""
    formats = {"output": settings["format"] or "table"}
    if "output" in paths and "format" not in settings.given:
        # A format from the settings file must not put JSON into a .csv.
        named = paths["output"].suffix and format_for(paths["output"])
        formats["output"] = named or settings["format"] or require_format(paths["output"])
    for name in paths.keys() - {"output", "plot"}:
        formats[name] = require_format(paths[name]) if paths[name].suffix else "csv"
    if "plot" in paths:
        from rankcli.write.picture import picture_format

        formats["plot"] = picture_format(paths["plot"])
    return formats


def _protect_inputs(paths: Mapping[str, Path], inputs: Sequence[Any]) -> None:
    read = [Path(each) for each in inputs if isinstance(each, str | os.PathLike) and Path(each).is_file()]
    piped = any(isinstance(each, str) and each == "-" for each in inputs)
    for name, path in paths.items():
        if path.is_file() and (any(map(path.samefile, read)) or (piped and _is_standard_input(path))):
            raise UsageError(
                f"--{name} {path} would replace a file that this run reads. Choose another name."
            )
    if len({os.path.realpath(path) for path in paths.values()}) < len(paths):
        raise UsageError("Two outputs have the same file name. Give each its own.")


def _is_standard_input(path: Path) -> bool:
    return os.path.samestat(os.fstat(0), path.stat())
