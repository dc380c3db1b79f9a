"""`rank.toml`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from rankcli.catalog import COMMANDS, RANKING, TAKES_A_METHOD, method_options, option_groups, shared_names
from rankcli.errors import UsageError
from rankcli.model.method import Method
from rankcli.rating import registry
from rankcli.rating.values import Saved
from rankcli.text import quoted, suggestion


def read_config(path: Path) -> Saved:
    import tomllib

    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {(error.strerror or str(error)).lower()}.") from None
    except ValueError as error:
        raise UsageError(
            f"{path} is not valid TOML in UTF-8: {error}. Text values need quotes around them."
        ) from None
    titles = [*registry.names(), *(command for command in COMMANDS if command != RANKING)]
    tables = {key: value for key, value in document.items() if isinstance(value, dict) and key in titles}
    shared = {key: value for key, value in document.items() if key not in tables}
    for key, value in shared.items():
        if isinstance(value, dict) and key not in ("column", "where", "only"):
            raise UsageError(
                f"{path} has a table [{key}], which is not a method or a command.{suggestion(key, titles)}"
            )
    return Saved(
        str(path),
        path.parent,
        _checked(shared, f"{path}", shared_names() - {"config", "help"}, _any_methods_names),
        {title: _checked(table, f"[{title}] in {path}", *_allowed(title)) for title, table in tables.items()},
    )


def _names(command: str, method: Method | None) -> set[str]:
    return {option.name for group in option_groups(command, method).values() for option in group}


def _any_methods_names() -> set[str]:
    return {name for method in registry.installed(method_options)[0] for name in _names("", method)}


def _allowed(title: str) -> tuple[set[str], Callable[[], set[str]]]:
    if title in COMMANDS:
        return _names(title, None), _any_methods_names if title in TAKES_A_METHOD else set
    method = registry.get(title)
    return {
        name for command in (RANKING, "predict", "simulate", "explain") for name in _names(command, method)
    }, set


def _checked(
    table: Mapping[str, Any], where: str, known: Collection[str], more: Callable[[], set[str]]
) -> dict[str, Any]:
    """Keys as option names. `more` loads every method, so it is called only for a key that is not `known`."""
    values = {}
    for key, value in table.items():
        name = "methods" if key == "method" else key.replace("-", "_")
        if name.startswith("no_") and isinstance(value, bool):
            name, value = name[3:], not value
        if name not in known and name not in more():
            spellings = [each.replace("_", "-") for each in sorted({*known, *more()})]
            raise UsageError(
                f"{where} has an unknown key {quoted(key)}.{suggestion(key.replace('_', '-'), spellings)}"
            )
        values[name] = value
    return values
