"""The tree of commands. Each is built when it is asked for, from the registry and the declared options."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from rankcli.cli.flags import flag
from rankcli.cli.process import reuse_memory
from rankcli.cli.streams import tell, write_out
from rankcli.commands import Command, Entry, entries
from rankcli.errors import PluginError, UsageError
from rankcli.lazy import put_off_numpy_tools
from rankcli.model.method import Method
from rankcli.rating import registry
from rankcli.rating.setup import method_options
from rankcli.settings.values import RANKING
from rankcli.text import quoted, suggestion

EXAMPLES = (
    "rank kalman games.csv",
    "rank keener --stat yards games.csv",
    "rank colley games.csv --top 25 --previous poll.csv -o poll.csv",
    "rank site kalman games.csv -o site",
    "rank check games.csv",
)
_ABOUT = "Turn a file of games into ratings, rankings and forecasts."
_FOOTER = "With no FILE, or with -, games come from standard input. rank COMMAND --help lists its options."
_CONFIG = Path("rank.toml")
_HEADING = attrgetter("heading")
_CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def _write_examples(formatter: click.HelpFormatter, examples: Sequence[str], method: str) -> None:
    with formatter.section("Examples"):
        formatter.write("".join(f"  {example.format(method=method)}\n" for example in examples))


class Job(click.Command):
    """A command that does something: `keener`, `check`, or `predict keener`."""

    def __init__(self, command: Command, method: Method | None = None) -> None:
        self.job, self.method = command, method
        self.groups = {
            title: [flag(option) for option in options] for title, options in command.groups(method).items()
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
        ] * command.reads_files
        summary = command.entry.summary
        if method:
            summary = f"{method.summary}\n\n{method.use_when if command.entry.name == RANKING else summary}"
        super().__init__(
            method.name if method else command.entry.name,
            params=[*files, *(each for group in self.groups.values() for each in group)],
            callback=self.execute,
            help=summary,
        )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        _write_examples(formatter, self.job.examples, self.name or "")
        for title, flags in self.groups.items():
            with formatter.section(title):
                formatter.write_dl(
                    [record for each in flags if (record := each.get_help_record(ctx))], col_max=26
                )

    def execute(self, config: str | None, no_config: bool, files: Sequence[str] = (), **flags: Any) -> int:
        if config and no_config:
            raise UsageError("Give --config or --no-config, not both.")
        if not files and self.job.reads_files and sys.stdin.isatty():
            raise click.UsageError("Give a file of games, or pipe one in.", click.get_current_context())
        if self.job.reads_files:
            reuse_memory()
            put_off_numpy_tools()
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
        return int(bool(problems))


class Methods(click.Group):
    """A command that is followed by a method. The root is one, and has the other commands too."""

    def __init__(self, entry: Entry, **details: Any) -> None:
        self.entry = entry
        self.others = (
            {name: each for name, each in entries().items() if each is not entry}
            if entry.name == RANKING
            else {}
        )
        super().__init__(
            entry.name, subcommand_metavar="METHOD [FILE...] [OPTIONS]", options_metavar="", **details
        )

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*registry.names(), *self.others]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if entry := self.others.get(cmd_name):
            return Methods(entry, help=entry.summary) if entry.takes_method else Job(entry.load())
        try:
            return Job(self.entry.load(), registry.get(cmd_name)) if cmd_name in registry.names() else None
        except PluginError:
            if ctx.resilient_parsing:  # completion goes on without it
                return None
            raise

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """click would load each command that matches, just for its summary."""
        summaries = {method.name: method.summary for method in registry.installed(method_options)[0]}
        summaries |= {name: entry.summary for name, entry in self.others.items()}
        words = [
            CompletionItem(name, help=text) for name, text in summaries.items() if name.startswith(incomplete)
        ]
        return words + click.Command.shell_complete(self, ctx, incomplete)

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
        _write_examples(formatter, EXAMPLES if self.others else self.entry.load().examples, "kalman")
        working = {method.name: method.summary for method in registry.installed(method_options)[0]}
        with formatter.section("Methods"):
            formatter.write_dl(
                [
                    (name, working.get(name, "(This plug-in is broken: see rank methods.)"))
                    for name in registry.names()
                ]
            )
        if self.others:
            width = max(len(entry.usage) for entry in self.others.values())
            for heading, listed in groupby(sorted(self.others.values(), key=_HEADING), _HEADING):
                with formatter.section(heading):
                    formatter.write_dl([(entry.usage.ljust(width), entry.summary) for entry in listed])
            with formatter.section("Options"):
                formatter.write_dl(
                    [record for each in self.get_params(ctx) if (record := each.get_help_record(ctx))]
                )
        formatter.write_paragraph()
        formatter.write_text(
            _FOOTER if self.others else f"{ctx.command_path} METHOD --help lists the options."
        )


root = click.version_option(package_name="rankcli", message="rank %(version)s")(
    Methods(entries()[RANKING], help=_ABOUT, context_settings=_CONTEXT)
)
