"""One function for each command.

`source` is a path, an open file, a DataFrame, or a list of them. Options are the command's flags with
underscores, such as `stat="yards"` or `until_week=14`. Notes are in the result, and are also issued as a
`RankWarning` unless `quiet=True`.
"""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from rankcli.api.jobs import run
from rankcli.api.result import Result
from rankcli.catalog import RANKING
from rankcli.errors import RankWarning, UsageError, system_error

if TYPE_CHECKING:
    import pandas as pd

OneSource: TypeAlias = "str | os.PathLike[str] | IO[str] | IO[bytes] | pd.DataFrame"
Source: TypeAlias = "OneSource | Sequence[OneSource]"


def _run(command: str, method: str | None, source: Any, options: dict[str, Any]) -> Result:
    if not isinstance(method, str | None):
        raise UsageError("The games come first and then the method's name, as in rank(games, 'massey').")
    config = options.pop("config", None)
    sources = list(source) if isinstance(source, list | tuple) else [source]
    try:
        outcome = run(command, method, sources, options, config and Path(config))
    except OSError as error:
        raise system_error(error) from error
    for note in () if outcome.quiet or command == "check" else outcome.result.notes:
        warnings.warn(note, RankWarning, stacklevel=3)
    return outcome.result


def rank(source: Source, method: str, **options: Any) -> Result:
    """Rate and rank the teams: `rank("games.csv", "keener", stat="yards").to_dataframe()`."""
    return _run(RANKING, method, source, options)


def check(source: Source, **options: Any) -> Result:
    """How the games were read. `problems` on the result lists what stops them from being ranked."""
    return _run("check", None, source, options)


def predict(source: Source, method: str, **options: Any) -> Result:
    """Forecast the fixtures, or `game=("Home", "Away")`."""
    return _run("predict", method, source, options)


def backtest(source: Source, methods: str | Sequence[str] | None = None, **options: Any) -> Result:
    """Walk-forward accuracy of each SPEC. `predictions` on the result has every forecast."""
    return _run("backtest", None, source, options | {"methods": methods})


def simulate(source: Source, method: str, **options: Any) -> Result:
    """Play out the rest of the season."""
    return _run("simulate", method, source, options)


def standings(source: Source, **options: Any) -> Result:
    """The official table."""
    return _run("standings", None, source, options)


def compare(source: Source, methods: str | Sequence[str] | None = None, **options: Any) -> Result:
    """Ranks side by side, with `correlations` and `backwards` on the result."""
    return _run("compare", None, source, options | {"methods": methods})


def explain(source: Source, method: str, team: str | None = None, **options: Any) -> Result:
    """One team's games, with `best_win`, `worst_loss` and `opponents_record` on the result."""
    return _run("explain", method, source, options | {"team": team})


def history(source: Source, method: str, **options: Any) -> Result:
    """Ratings and ranks after each week."""
    return _run("history", method, source, options)


def list_methods(**options: Any) -> Result:
    """The installed methods, and when to use each."""
    return _run("methods", None, [], options)
