"""Write docs/reference.md from the commands themselves."""

from pathlib import Path

import click

from rankcli.cli.commands import Job
from rankcli.cli.flags import flag
from rankcli.commands import entries
from rankcli.rating import registry
from rankcli.rating.setup import method_options
from rankcli.settings.values import RANKING

PATH = Path(__file__).parent.parent / "docs" / "reference.md"
INTRODUCTION = """\
# Command reference

`make docs` writes this page from the same declarations as `--help`. With no FILE, or with `-`, games come
from standard input. `rank --version` prints the version.
"""


def records(job):
    context = click.Context(job)
    return [each.get_help_record(context) for flags in job.groups.values() for each in flags]


def section(title, text, options):
    cells = [[cell.replace("|", "\\|") for cell in option] for option in options]
    table = "| Option | Meaning |\n|---|---|\n" + "".join(
        f"| `{flag}` | {meaning} |\n" for flag, meaning in cells
    )
    return f"## {title}\n\n{text}\n" + f"\n{table}" * bool(cells)


def reference():
    methods = [method for method in registry.installed()[0] if method.package == "rankcli"]
    ranking = entries()[RANKING].load()
    rating = {
        method.name: [
            flag(option).get_help_record(click.Context(Job(ranking))) for option in method_options(method)
        ]
        for method in methods
    }
    everywhere = records(Job(entries()["check"].load()))
    common = [each for each in rating["keener"] if all(each in others for others in rating.values())]

    def own(options, *shown):
        return [option for option in options if not any(option in each for each in (everywhere, *shown))]

    def command_options(entry):
        if entry.takes_method:
            return own(records(Job(entry.load(), registry.get("bt"))), rating["bt"])
        return own(records(Job(entry.load())))

    sections = [
        section(
            "Options of every command",
            "`rank methods` reads no games, so it has only those from `--format` on. "
            "`rank site` writes a folder, and has no `--format`.",
            everywhere,
        ),
        section(
            "Options of every method",
            "These and the method's own apply wherever a METHOD is named.",
            own(common),
        ),
        *(section(method.name, method.summary, own(rating[method.name], common)) for method in methods),
    ]
    for entry in sorted(entries().values(), key=lambda entry: entry.name != RANKING):
        usage = entry.usage + " [FILE...]" * entry.load().reads_files
        sections.append(section(f"rank {usage}", entry.summary, command_options(entry)))
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    PATH.write_text(reference(), encoding="utf-8")
