"""Methods by name. Built-ins and plug-ins alike come from the `rankcli.methods` entry points."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from rankcli.errors import PluginError, UsageError
from rankcli.model.method import Method
from rankcli.text import listing, quoted, suggestion

GROUP = "rankcli.methods"
_BUILT_IN_ORDER = ("keener", "markov", "colley", "od", "bt", "massey", "elo", "glicko", "poisson", "kalman")


@cache
def _entries() -> dict[str, EntryPoint]:
    found: dict[str, EntryPoint] = {}
    # Ours come last, so that a plug-in cannot take over a built-in's name.
    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.value.startswith("rankcli.")):
        found[entry.name] = entry
    ours = [name for name in _BUILT_IN_ORDER if name in found]
    return {name: found[name] for name in [*ours, *sorted(set(found) - set(ours))]}


def names() -> list[str]:
    return list(_entries())


@cache
def get(name: str) -> Method:
    entry = _entries().get(name)
    if entry is None:
        raise UsageError(
            f"There is no method {quoted(name)}; there are "
            f"{listing(names(), most=30)}.{suggestion(name, names())}"
        )
    try:
        loaded = entry.load()
        if not isinstance(loaded, Method):
            raise TypeError("it is not declared with @rankcli.method")
    except (Exception, SystemExit) as error:
        complaint = (
            f"({entry.value}) failed to load: {type(error).__name__}: {error}. Upgrade or uninstall it."
        )
        raise PluginError(name, complaint) from error
    return replace(loaded, name=name, package=entry.module.partition(".")[0])


def installed(check: Callable[[Method], object] = bool) -> tuple[list[Method], list[str]]:
    """The methods that load and pass `check`, and a note on each one that does not."""
    methods, broken = [], []
    for name in names():
        try:
            check(get(name))
        except PluginError as error:
            broken.append(str(error))
        else:
            methods.append(get(name))
    return methods, broken
