"""Ratings, rankings and forecasts from a file of games.

Names load on first use, to keep start-up short. `__init__.pyi` shows them to editors.
"""

from importlib import import_module

_HOMES = {
    **dict.fromkeys(
        ("ConvergenceError", "DataError", "PluginError", "RankError", "RankWarning", "UsageError"), "errors"
    ),
    **dict.fromkeys(("Matchups", "Outlook", "Ratings"), "model.ratings"),
    "Contests": "model.contests",
    "Credits": "model.credits",
    "Option": "settings.options",
    "Result": "api.result",
    "method": "model.method",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name == "__all__":
        return __dir__()
    if name in _HOMES:
        return getattr(import_module(f"rankcli.{_HOMES[name]}"), name)
    for entry in import_module("rankcli.commands").entries().values():
        if entry.function == name:
            return import_module("rankcli.api.functions").function_for(entry.load())
    raise AttributeError(f"module 'rankcli' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted(
        [*_HOMES, *(entry.function for entry in import_module("rankcli.commands").entries().values())]
    )
