"""A Python function for each command, with its options as named parameters."""

from __future__ import annotations

import inspect
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cache
from inspect import Parameter
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from rankcli.api.jobs import run
from rankcli.api.result import Result
from rankcli.commands import Command, entries
from rankcli.errors import RankWarning, UsageError, system_error
from rankcli.settings.options import Option
from rankcli.settings.shared import FOR_EVERY_SPEC, PRIOR, PRIOR_WEIGHT, SPECS
from rankcli.settings.values import RANKING

if TYPE_CHECKING:
    import pandas as pd

OneSource: TypeAlias = "str | os.PathLike[str] | IO[str] | IO[bytes] | pd.DataFrame"
Source: TypeAlias = "OneSource | Sequence[OneSource]"
File: TypeAlias = "OneSource | Result"
# What would be typed after a flag, or Python's way of saying the same.
Text: TypeAlias = str | float | date | Sequence[Any] | Mapping[str, Any]

_CONFIG = Option("config", Path, "Read options from this settings file.")
_TYPES: dict[Any, str] = {bool: "bool", int: "int", float: "float", str: "Text", Path: "File"}
_ABOUT = (
    "`source` is a path, an open file, a DataFrame, or a list of them.\n"
    "Notes are in the result, and are also issued as a `RankWarning` unless `quiet=True`."
)


@cache
def function_for(command: Command) -> Callable[..., Result]:
    signature = _signature(command)
    # Unknown keywords get a suggestion, as unknown flags do.
    leading = inspect.Signature(
        [each for each in signature.parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD]
    )

    def function(*arguments: Any, **keywords: Any) -> Result:
        named = {name: keywords.pop(name) for name in leading.parameters if name in keywords}
        options = {**leading.bind(*arguments, **named).arguments, **keywords}
        options = {name.removesuffix("_"): value for name, value in options.items()}
        source, method, config = (
            options.pop("source", []),
            options.pop("method", None),
            options.pop("config", None),
        )
        if command.entry.takes_method != isinstance(method, str):
            raise UsageError("The games come first and then the method's name, as in rank(games, 'massey').")
        job = command
        # As on the command line, a command's name may stand where a method's does.
        other = entries().get(method) if command.entry.name == RANKING else None
        if other and not other.takes_method:
            job, method = other.load(), None
        sources = list(source) if isinstance(source, list | tuple) else [source]
        try:
            outcome = run(job, method, sources, options, config and Path(config))
        except OSError as error:
            raise system_error(error) from error
        for note in () if outcome.quiet or job.findings else outcome.result.notes:
            warnings.warn(note, RankWarning, stacklevel=2)
        return outcome.result

    function.__name__ = function.__qualname__ = command.entry.function
    function.__module__, function.__doc__ = "rankcli", _documentation(command)
    vars(function)["__signature__"] = signature
    return function


def _options(command: Command) -> dict[str, Option]:
    """Those that every method has are included. A method's own are further keywords."""
    rating = (*FOR_EVERY_SPEC, PRIOR, PRIOR_WEIGHT) * command.entry.takes_method
    return {option.keyword: option for option in (*rating, *command.offered(), _CONFIG)}


def _signature(command: Command) -> inspect.Signature:
    options = _options(command)
    own = [
        SPECS.name if name == "raters" else name
        for name, each in command.parameters.items()
        if each.kind is not each.KEYWORD_ONLY
    ]
    leading = [name for name in own if name in options]
    parameters = [
        Parameter("source", Parameter.POSITIONAL_OR_KEYWORD, annotation="Source")
    ] * command.reads_files
    parameters += [
        Parameter("method", Parameter.POSITIONAL_OR_KEYWORD, annotation="str")
    ] * command.entry.takes_method
    for name in dict.fromkeys([*leading, *options]):
        kind = Parameter.POSITIONAL_OR_KEYWORD if name in leading else Parameter.KEYWORD_ONLY
        parameters.append(Parameter(name, kind, default=None, annotation=f"{_type_of(options[name])} | None"))
    parameters += [Parameter("options", Parameter.VAR_KEYWORD, annotation="Any")] * command.entry.takes_method
    return inspect.Signature(parameters, return_annotation="Result")


def _type_of(option: Option) -> str:
    if isinstance(option.kind, tuple):
        return f"Literal[{', '.join(map(repr, option.kind))}]"
    return _TYPES[option.kind] + " | Sequence[File]" * (option.repeat and option.kind is Path)


def _documentation(command: Command) -> str:
    options = [f"{name}: {option.described}" for name, option in _options(command).items()]
    options += ["**options: The method's own, which `rank METHOD --help` lists."] * command.entry.takes_method
    parts = [
        command.entry.summary,
        inspect.getdoc(command.run),
        _ABOUT * command.reads_files,
        "\n".join(options),
    ]
    return "\n\n".join(filter(None, parts))
