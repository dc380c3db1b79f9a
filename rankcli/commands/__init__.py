"""The commands, a file each. This file has what they are declared with, and finds them.

A file is named for its function, which is also the Python API's. Its first line is its entry in the help,
which is read without importing it.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rankcli.model.method import Method
from rankcli.rating.setup import method_options, refuse_clashes
from rankcli.settings.options import Option
from rankcli.settings.shared import CHOOSING, READING, READING_ANY, UNCALIBRATED, WRITING
from rankcli.settings.values import RANKING

if TYPE_CHECKING:
    from rankcli.model.report import Report

Groups = Mapping[str, Sequence[Option]]


@dataclass(frozen=True)
class Entry:
    function: str
    usage: str
    summary: str
    heading: str

    @property
    def name(self) -> str:
        return self.usage.removesuffix("METHOD").strip() or RANKING

    @property
    def takes_method(self) -> bool:
        return self.usage.endswith("METHOD")

    def load(self) -> Command:
        return getattr(import_module(f"{__name__}.{self.function}"), self.function)


@cache
def entries() -> dict[str, Entry]:
    """By the command's name. A first line reads `Forecasts / predict METHOD: Forecast the fixtures.`

    The heading before the slash may be left out.
    """
    found = []
    for path in Path(__file__).parent.glob("[!_.]*.py"):
        with path.open(encoding="utf-8") as file:
            usage, _, summary = file.readline().strip('"\n').partition(": ")
        heading, _, usage = usage.rpartition(" / ")
        found.append(Entry(path.stem, usage, summary, heading or "Other commands"))
    return {entry.name: entry for entry in sorted(found, key=lambda entry: entry.name)}


@dataclass(frozen=True, eq=False)
class Command:
    """`run` is given what its parameters name: any option, and any of these.

    `reading` is the files as they were read, and `games` the sound ones that were chosen. `reviews` are files
    of users' ratings, in place of games. `rater` is the METHOD as it ranks, and `predictor` as it forecasts.
    `raters` has one for each SPEC, with the defaults for forecasts if the command `forecasts`. `settings` has
    every option's value.

    An option that is not keyword-only may be given by position in Python. One of `options` may reword a
    shared one, and is then for the command alone to apply. Under Writing, a path is for the attachment of
    that name. With `findings`, the notes are the answer, and Python does not issue them as warnings.
    One that `publishes` writes its report's site to a folder, and has no formats.
    """

    run: Callable[..., Report]
    examples: Sequence[str]
    options: Groups
    forecasts: bool = False
    findings: bool = False
    publishes: bool = False

    @cached_property
    def entry(self) -> Entry:
        return next(entry for entry in entries().values() if entry.function == self.run.__name__)

    @cached_property
    def parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.run).parameters

    @property
    def reads_files(self) -> bool:
        return bool({"games", "reading", "reviews"} & self.parameters.keys())

    @property
    def own(self) -> set[str]:
        return {option.name for group in self.options.values() for option in group}

    def groups(self, method: Method | None = None) -> dict[str, list[Option]]:
        """Every option under its heading."""
        shared: Groups = {"Reading": READING, "Choosing games": CHOOSING} if self.reads_files else {}
        shared = {"Reading": READING_ANY} if "reviews" in self.parameters else shared
        shared = {
            **shared,
            "Writing": [each for each in WRITING if not (self.publishes and each.name == "format")],
        }
        own = {title: group for title, group in self.options.items() if title not in shared}
        found: dict[str, tuple[str, Option]] = {}
        if method:
            refuse_clashes(method, self.own)
            found = {option.name: ("Rating", option) for option in method_options(method)}
        for title, group in {**own, **shared}.items():
            for option in {each.name: each for each in (*group, *self.options.get(title, ()))}.values():
                twin = found.pop(option.name, None)
                if option is not UNCALIBRATED or method is None or method.probabilistic:
                    found[option.name] = title, _either(twin[1], option) if twin else option
        groups: dict[str, list[Option]] = {}
        for title, option in found.values():
            groups.setdefault(title, []).append(option)
        return groups

    def call(self, **given: Any) -> Report:
        """From another command. It takes what it has a parameter for, and defaults for the rest."""
        values = {option.name: option.unset for option in self.offered()} | given
        return self.run(**{name: values[name] for name in self.parameters if name in values})

    def offered(self, method: Method | None = None) -> list[Option]:
        return [option for group in self.groups(method).values() for option in group]


def command(
    *examples: str, options: Groups | None = None, **kind: bool
) -> Callable[[Callable[..., Report]], Command]:
    """In an example, `{method}` stands for the method whose help is shown."""
    return lambda run: Command(run, examples, options or {}, **kind)


def _either(one: Option, other: Option) -> Option:
    """One seed serves both a method and its command."""
    if not (one.needs and other.needs):
        return replace(other, needs=None)
    (first, is_first), (second, is_second) = one.needs, other.needs
    return replace(
        other, needs=(f"{first} or {second}", lambda settings: is_first(settings) or is_second(settings))
    )
