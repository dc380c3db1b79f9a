"""One declaration of an option, from which its flag, help, config key and checks all come."""

import keyword
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from rankcli.errors import UsageError
from rankcli.text import listing, quoted


@dataclass(frozen=True)
class Option:
    """`name` is the Python keyword; the flag is the same with dashes.

    `kind` is bool, int, float, str, Path or a tuple of choices. `needs` pairs a phrase with a test of
    the other settings, for an option that only means something beside another. `rival` names one that
    cannot be given with this one.
    """

    name: str
    kind: type | tuple[str, ...]
    help: str
    default: Any = None
    metavar: str | None = None
    short: str | None = None
    repeat: bool = False
    arity: int = 1
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    needs: tuple[str, Callable[[Mapping[str, Any]], object]] | None = None
    rival: str = ""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def keyword(self) -> str:
        """Python keeps some names for itself."""
        return self.name + "_" * keyword.iskeyword(self.name)

    @property
    def described(self) -> str:
        default = f"{self.default:,g}" if isinstance(self.default, float) else self.default
        return self.help + (f" Default: {default}." if default is not None else "")

    @property
    def unset(self) -> Any:
        if self.repeat:
            return ()
        return bool(self.default) if self.kind is bool else self.default

    def parse(self, value: Any) -> Any:
        """Check a value from a flag, a SPEC, a settings file or a Python call."""
        if not self.repeat:
            return self._parse_one(value)
        if isinstance(value, Mapping):
            value = [f"{key}={_joined(item)}" for key, item in value.items()]
        several = isinstance(value, list | tuple)
        if not several or (self.arity > 1 and value and not isinstance(value[0], list | tuple)):
            value = [value]
        return tuple(self._parse_one(item) for item in value)

    def _parse_one(self, value: Any) -> Any:
        if self.arity > 1:
            if not isinstance(value, list | tuple) or len(value) != self.arity:
                raise self._refusal(value, self.metavar or f"{self.arity} values")
            return tuple(map(str, value))
        if isinstance(self.kind, tuple):
            if str(value).lower() not in self.kind:
                raise self._refusal(value, listing(self.kind, last="or"))
            return str(value).lower()
        if self.kind is bool:
            if str(value).lower() not in ("true", "false"):
                raise self._refusal(value, "true or false")
            return str(value).lower() == "true"
        if self.kind is Path:
            # From Python, a DataFrame or an earlier result may stand in for a file.
            if isinstance(value, int | float | list | dict) or (isinstance(value, str) and "\0" in value):
                raise self._refusal(value, "a file name")
            # Path.expanduser would raise on ~name where there is no such user.
            return Path(os.path.expanduser(value)) if isinstance(value, str | os.PathLike) else value  # noqa: PTH111
        return self._number(value) if self.kind in (int, float) else _joined(value)

    def _number(self, value: Any) -> float:
        bounds = {"at least": self.at_least, "above": self.above, "at most": self.at_most}
        limits = " and ".join(f"{word} {bound:,.10g}" for word, bound in bounds.items() if bound is not None)
        wanted = ("a whole number" if self.kind is int else "a number") + (f", {limits}" if limits else "")
        try:
            number = float(str(value))
        except ValueError:
            raise self._refusal(value, wanted) from None
        if (
            not math.isfinite(number)
            or (self.kind is int and not number.is_integer())
            or (self.at_least is not None and number < self.at_least)
            or (self.above is not None and number <= self.above)
            or (self.at_most is not None and number > self.at_most)
        ):
            raise self._refusal(value, wanted)
        return int(number) if self.kind is int else number

    def _refusal(self, value: Any, wanted: str) -> UsageError:
        return UsageError(f"{self.flag} must be {wanted}, not {quoted(str(value))}.")


def _joined(value: Any) -> str:
    """A Python value as it would be typed."""
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, Mapping):
        return ",".join(f"{key}:{item}" for key, item in value.items())
    return ",".join(map(str, value)) if isinstance(value, list | tuple | range) else str(value)


def assignment(flag: str, text: str, form: str) -> tuple[str, str]:
    """The two halves of `KEY=VALUE`."""
    key, equals, value = text.partition("=")
    if not (equals and key.strip()):
        raise UsageError(f"{flag} takes {form}, not {quoted(text)}.")
    return key.strip(), value.strip()


SEED = Option("seed", int, "Seed for all randomness.", 0, at_least=0)
HOME_EDGE = Option("home_edge", bool, "Fit a home advantage, so that it is not counted as strength.")
MAX_ITERATIONS = Option(
    "max_iterations", int, "Give up, with an error, after this many steps.", 100_000, at_least=1
)
