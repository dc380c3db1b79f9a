"""The tree of commands. Each is built when it is asked for, from the registry and the declared options."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from rankcli.catalog import RANKING, TAKES_A_METHOD, method_options, option_groups
from rankcli.cli import manual
from rankcli.cli.flags import flag
from rankcli.cli.streams import tell, write_out
from rankcli.errors import PluginError, UsageError
from rankcli.model.method import Method
from rankcli.rating import registry
from rankcli.text import quoted, suggestion

_CONFIG = Path("rank.toml")
_CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def _write_examples(formatter: click.HelpFormatter, examples: Sequence[str], method: str) -> None:
    with formatter.section("Examples"):
        formatter.write("".join(f"  {example.format(method=method)}\n" for example in examples))


class Job(click.Command):
    """A command that does something: `keener`, `check`, or `predict keener`."""

    def __init__(self, command: str, method: Method | None = None) -> None:
        self.job, self.method = command, method
        self.groups = {
            title: [flag(option) for option in options]
            for title, options in option_groups(command, method).items()
        }
        self.groups["Settings"] = [
            click.Option(
                ["--config"],
                type=click.Path(),
                metavar="FILE",
                help="Read options from this file. Default: rank.toml, if it is here.",
            ),
            click.Option(["--no-config"], is_flag=True, help="Ignore rank.toml."),
        ]
        files = [
            click.Argument(["files"], nargs=-1, type=click.Path(readable=False), metavar="[FILE...]")
        ] * (command != "methods")
        summary, examples = manual.COMMANDS.get(command, ("", manual.RANKING_EXAMPLES))
        self.examples: Sequence[str] = examples
        super().__init__(
            method.name if method else command,
            params=[*files, *(each for group in self.groups.values() for each in group)],
            callback=self.execute,
            help=f"{method.summary}\n\n{summary or method.use_when}" if method else summary,
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        _write_examples(formatter, self.examples, self.name or "")
        for title, flags in self.groups.items():
            with formatter.section(title):
                formatter.write_dl(
                    [record for each in flags if (record := each.get_help_record(ctx))], col_max=26
                )

    def execute(self, config: str | None, no_config: bool, files: Sequence[str] = (), **flags: Any) -> int:
        if config and no_config:
            raise UsageError("Give --config or --no-config, not both.")
        if not files and self.job != "methods" and sys.stdin.isatty():
            raise click.UsageError("Give a file of games, or pipe one in.", click.get_current_context())
        from rankcli.api.jobs import run
        from rankcli.write.formats import render
        from rankcli.write.meter import progress_bar

        saved = Path(config) if config else _CONFIG if _CONFIG.exists() and not no_config else None
        given = {name: value for name, value in flags.items() if value is not None and value != ()}
        typing = "-" in files and sys.stdin.isatty()
        with (
            progress_bar() if sys.stderr.isatty() and not given.get("quiet") and not typing else nullcontext()
        ):
            outcome = run(self.job, self.method.name if self.method else None, files or ["-"], given, saved)
        if outcome.format:
            write_out(render(outcome.result, outcome.format, sys.stdout))
        problems = set(outcome.result.problems)
        for note in outcome.result.notes:
            if note in problems or not outcome.quiet:
                tell("error" if note in problems else "note", note)
        return int(outcome.failed)


class Methods(click.Group):
    """A command that is followed by a method. The root is one, and has the other commands too."""

    def __init__(self, command: str, **details: Any) -> None:
        self.job = command
        self.others = list(manual.COMMANDS) if command == RANKING else []
        super().__init__(
            command, subcommand_metavar="METHOD [FILE...] [OPTIONS]", options_metavar="", **details
        )

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*registry.names(), *self.others]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.others:
            return (
                Methods(cmd_name, help=manual.COMMANDS[cmd_name][0])
                if cmd_name in TAKES_A_METHOD
                else Job(cmd_name)
            )
        try:
            return Job(self.job, registry.get(cmd_name)) if cmd_name in registry.names() else None
        except PluginError:
            if ctx.resilient_parsing:  # completion goes on without it
                return None
            raise

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word, known = args[0], self.list_commands(ctx)
        if word not in known and not word.startswith("-") and not ctx.resilient_parsing:
            if "." in word or "/" in word:
                ctx.fail(
                    f"Put a method before the file, as in: {ctx.command_path} kalman {quoted(word)}. "
                    "rank methods lists them."
                )
            ctx.fail(
                f"There is no {'method or command' if self.others else 'method'} "
                f"{quoted(word)}.{suggestion(word, known)}"
            )
        return super().resolve_command(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        _write_examples(formatter, manual.EXAMPLES if self.others else manual.COMMANDS[self.job][1], "kalman")
        working = {method.name: method.summary for method in registry.installed(method_options)[0]}
        with formatter.section("Methods"):
            formatter.write_dl(
                [
                    (name, working.get(name, "(This plug-in is broken: see rank methods.)"))
                    for name in registry.names()
                ]
            )
        if self.others:
            with formatter.section("Commands"):
                formatter.write_dl(
                    [
                        (name + " METHOD" * (name in TAKES_A_METHOD), manual.COMMANDS[name][0])
                        for name in self.others
                    ]
                )
            with formatter.section("Options"):
                formatter.write_dl(
                    [record for each in self.get_params(ctx) if (record := each.get_help_record(ctx))]
                )
        formatter.write_paragraph()
        formatter.write_text(
            manual.FOOTER if self.others else f"{ctx.command_path} METHOD --help lists the options."
        )


root = click.version_option(package_name="rankcli", message="rank %(version)s")(
    Methods(RANKING, help=manual.ABOUT, context_settings=_CONTEXT)
)
