"""Write docs/reference.md from the commands themselves."""

from pathlib import Path

import click

from rankcli.catalog import RANKING, TAKES_A_METHOD
from rankcli.cli import manual
from rankcli.cli.commands import Job
from rankcli.rating import registry

PATH = Path(__file__).parent.parent / "docs" / "reference.md"
INTRODUCTION = """\
# Command reference

`make docs` writes this page from the same declarations as `--help`. With no FILE, or with `-`, games come
from standard input. `rank --version` prints the version.
"""


def records(job):
    context = click.Context(job)
    return [flag.get_help_record(context) for flags in job.groups.values() for flag in flags]


def section(title, text, options):
    cells = [[cell.replace("|", "\\|") for cell in option] for option in options]
    table = "| Option | Meaning |\n|---|---|\n" + "".join(
        f"| `{flag}` | {meaning} |\n" for flag, meaning in cells
    )
    return f"## {title}\n\n{text}\n" + f"\n{table}" * bool(cells)


def reference():
    methods = [method for method in registry.installed()[0] if method.package == "rankcli"]
    rating = {method.name: records(Job("", method)) for method in methods}
    everywhere = records(Job("check"))
    common = [each for each in rating["keener"] if all(each in others for others in rating.values())]

    def own(options, *shown):
        return [option for option in options if not any(option in each for each in (everywhere, *shown))]

    def command_options(command):
        takes_method = command == RANKING or command in TAKES_A_METHOD
        return (
            own(records(Job(command, registry.get("bt"))), rating["bt"])
            if takes_method
            else own(records(Job(command)))
        )

    sections = [
        section(
            "Options of every command",
            "`rank methods` reads no games, so it has only those from `--format` on.",
            everywhere,
        ),
        section(
            "Options of every method",
            "These and the method's own apply wherever a METHOD is named.",
            own(common),
        ),
        *(section(method.name, method.summary, own(rating[method.name], common)) for method in methods),
        section("rank METHOD [FILE...]", "Rate and rank the teams.", command_options(RANKING)),
    ]
    for command, (summary, _) in manual.COMMANDS.items():
        usage = command + " METHOD" * (command in TAKES_A_METHOD) + " [FILE...]" * (command != "methods")
        sections.append(section(f"rank {usage}", summary, command_options(command)))
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    PATH.write_text(reference(), encoding="utf-8")
