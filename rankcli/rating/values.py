"""How flags, a settings file and defaults become one set of values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rankcli.catalog import RANKING, option_groups
from rankcli.errors import UsageError
from rankcli.model.method import Method
from rankcli.settings.options import Option
from rankcli.text import quoted, suggestion

# In a settings file these belong to the ranking, so that another command cannot write over it.
_RANKING_ONLY = frozenset({"output", "plot", "sort"})


@dataclass(frozen=True)
class Saved:
    """A settings file: values for everything, and tables of values for a command or a method."""

    name: str = ""
    folder: Path = Path()
    shared: Mapping[str, Any] = field(default_factory=dict)
    tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def values_for(self, command: str, method: Method | None) -> dict[str, Any]:
        for_method = self.tables.get(method.name, {}) if method else {}
        for_command = self.tables.get(command, {})
        merged = {**self.shared, **for_command, **for_method}
        if command != RANKING:
            merged = {key: value for key, value in merged.items() if key not in _RANKING_ONLY}
            merged |= {key: value for key, value in for_command.items() if key in _RANKING_ONLY}
        return merged


class Settings(dict[str, Any]):
    """Every option's value. `chosen` names those that the user set, and `given` those set by this call."""

    given: frozenset[str]
    chosen: frozenset[str]
    saved: Saved


def resolve(
    command: str, method: Method | None, given: Mapping[str, Any], saved: Saved, method_only: bool = False
) -> Settings:
    """Flags win over the settings file, and the file over defaults. A SPEC is `method_only`."""
    groups = option_groups("" if method_only else command, method)
    options = {option.name: option for group in groups.values() for option in group}
    settings = Settings({name: option.unset for name, option in options.items()})
    given = {name: value for name, value in given.items() if value is not None}
    stored = {name: value for name, value in saved.values_for(command, method).items() if name in options}
    for one, other in (("higher_is_better", "lower_is_better"), ("previous", "movement")):
        for flag, rival in ((one, other), (other, one)):
            if flag in given:
                stored.pop(rival, None)
    for name, value in stored.items():
        settings[name] = _stored_value(options[name], value, saved)
    for name, value in given.items():
        if name not in options:
            subject = " ".join(
                filter(
                    None,
                    ["" if command == RANKING or method_only else command, method.name if method else ""],
                )
            )
            raise UsageError(f"{subject} has no option {quoted(name)}.{suggestion(name, options)}")
        settings[name] = options[name].parse(value)
    for name in given:
        if (needs := options[name].needs) and settings[name] is not False and not needs[1](settings):
            raise UsageError(f"{options[name].flag} only applies with {needs[0]}.")
    settings.given, settings.chosen, settings.saved = frozenset(given), frozenset({*given, *stored}), saved
    return settings


def _stored_value(option: Option, value: Any, saved: Saved) -> Any:
    try:
        parsed = option.parse(value)
    except UsageError as error:
        raise UsageError(f"In {saved.name}, {str(error).removeprefix('--')}") from None
    if option.kind is not Path:
        return parsed
    return tuple(saved.folder / path for path in parsed) if option.repeat else saved.folder / parsed
