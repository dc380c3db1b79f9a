"""click's parameters, made from the declared options."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from rankcli.settings.options import Option

_METAVARS = {int: "N", float: "X", str: "TEXT", Path: "FILE"}
_STATS = ("wins", "points", "margin", "yards", "turnovers", "possession", "shots")


def flag(option: Option) -> click.Option:
    """Values stay as typed, and None when absent: `resolve` checks them and fills in defaults."""
    if option.kind is bool:
        return _Switch(option)
    names = [option.short] * bool(option.short) + ["--method" if option.name == "methods" else option.flag]
    details: dict[str, Any] = {"metavar": option.metavar}
    if isinstance(option.kind, tuple):
        details["type"] = click.Choice(option.kind, case_sensitive=False)
    else:
        details["metavar"] = option.metavar or _METAVARS[option.kind]
    if option.kind is Path:
        details["type"] = click.Path(readable=False)
    if option.name in ("stat", "methods"):
        details["shell_complete"] = _complete
    return click.Option(
        [*filter(None, names), option.name],
        help=option.described,
        multiple=option.repeat,
        nargs=option.arity,
        **details,
    )


class _Switch(click.Option):
    """Each has a `--no-` form, to overrule a settings file. Help shows the one that changes the default."""

    def __init__(self, option: Option) -> None:
        self._shown = (
            f"--no-{option.flag[2:]}"
            if option.default
            else ", ".join(filter(None, [option.short, option.flag]))
        )
        self._text = f"Do not {option.help[0].lower()}{option.help[1:]}" if option.default else option.help
        super().__init__(
            [f"{option.flag}/--no-{option.flag[2:]}", *filter(None, [option.short]), option.name],
            default=None,
            help=self._text,
        )

    def get_help_record(self, ctx: click.Context) -> tuple[str, str]:
        return self._shown, self._text


def _complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from rankcli.rating import registry

    return [
        word for word in (_STATS if parameter.name == "stat" else registry.names()) if word.startswith(typed)
    ]
