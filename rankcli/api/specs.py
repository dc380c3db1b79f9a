"""`METHOD[:STAT][:OPTION=VALUE...]`, as `backtest` and `compare` take it."""

from __future__ import annotations

from typing import Any

from rankcli.errors import UsageError
from rankcli.model.method import Method
from rankcli.rating import registry
from rankcli.rating.setup import Setup, method_options
from rankcli.settings.shared import FOR_EVERY_SPEC, HALF_LIFE, WITH
from rankcli.settings.values import Settings, resolve
from rankcli.text import quoted

_FOR_ALL = [option.name for option in FOR_EVERY_SPEC]


def resolve_specs(command: str, settings: Settings) -> tuple[dict[str, Setup], list[str]]:
    """Each SPEC as typed, with its setup; and notes on plug-ins that had to be left out."""
    specs, notes = list(settings["methods"]), list[str]()
    if not specs:
        working, notes = registry.installed(method_options)
        specs = [
            method.name for method in working if method.probabilistic or not settings.get("uncalibrated")
        ]
    resolved, applied = {}, set()
    for spec in specs:
        if spec in resolved:
            raise UsageError(f"-m {quoted(spec)} is given twice.")
        method, given = _parse(spec)
        offered = {option.name for option in method_options(method)}
        shared = {name: settings[name] for name in _FOR_ALL if name in settings.given and name in offered}
        applied |= set(shared)
        own = resolve(
            method_options(method), shared | given, settings.saved, command, method.name, method.name
        )
        resolved[spec] = Setup.of(method, own)
    for option in (HALF_LIFE, WITH):
        if option.name in settings.given - applied:
            raise UsageError(f"{option.flag} applies to none of these methods.")
    return resolved, notes


def _parse(spec: str) -> tuple[Method, dict[str, Any]]:
    name, *parts = (part.strip() for part in spec.split(":"))
    method = registry.get(name)
    switches = {option.name for option in method_options(method) if option.kind is bool}
    given: dict[str, Any] = {}
    stat = []
    for part in parts:
        key, equals, value = part.partition("=")
        key = key.lstrip("-").replace("-", "_")
        if equals and key == WITH.name:
            given.setdefault(key, []).append(value)
        elif equals:
            given[key] = value
        elif key.removeprefix("no_") in switches:
            given[key.removeprefix("no_")] = key in switches
        elif part:
            stat.append(part)  # a blend's weights have colons of their own
    return method, ({"stat": ":".join(stat)} if stat else {}) | given
