"""Ratings, rankings and forecasts from a file of games. Names load on first use, to keep start-up short."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False  # typing is slow to import, and Ctrl-C is not yet handled
if TYPE_CHECKING:
    from typing import Any

    from rankcli.api.functions import (
        backtest,
        check,
        compare,
        explain,
        history,
        list_methods,
        predict,
        rank,
        simulate,
        standings,
    )
    from rankcli.api.result import Result
    from rankcli.errors import ConvergenceError, DataError, PluginError, RankError, RankWarning, UsageError
    from rankcli.model.credits import Credits
    from rankcli.model.method import method
    from rankcli.model.ratings import Matchups, Outlook, Ratings
    from rankcli.settings.options import Option

__all__ = [
    "ConvergenceError",
    "Credits",
    "DataError",
    "Matchups",
    "Option",
    "Outlook",
    "PluginError",
    "RankError",
    "RankWarning",
    "Ratings",
    "Result",
    "UsageError",
    "backtest",
    "check",
    "compare",
    "explain",
    "history",
    "list_methods",
    "method",
    "predict",
    "rank",
    "simulate",
    "standings",
]
# Lightest first, so that a plug-in's imports do not load the whole tool.
_HOMES = ("errors", "settings.options", "model.ratings", "model.method", "model.credits", "api.functions")


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name not in __all__:
        raise AttributeError(f"module 'rankcli' has no attribute '{name}'")
    modules = (import_module(f"rankcli.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
