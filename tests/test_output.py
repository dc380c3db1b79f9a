"""What each format holds."""

import csv
import io
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from rich.cells import cell_len

import rankcli
from rankcli.write.table import Screen, render_table

from .support import (
    HEADER,
    METHODS,
    SAMPLE,
    TEAMS,
    by_team,
    dated,
    rank_text,
    round_robin,
    wins,
)

AWKWARD = [
    "NA",
    "007",
    "1e5",
    "Miami [oh]",
    ":fire:",
    "=1+1",
    "'=2",
    "@sum",
    "a|b",
    "<b>x</b>",
    "$a_b$ & 5%",
    "*x*\\",
    "\x1b[31mred",
    "東京",
]
AWKWARD_GAMES = round_robin(AWKWARD, lambda a, b: (30 - AWKWARD.index(a), 30 - AWKWARD.index(b)))
SHOWN = [name.replace("\x1b", "\\x1b") for name in AWKWARD]
COMMANDS = [
    ["od", "--intervals", "--resamples", "40", "--movement"],
    ["check"],
    ["predict", "poisson"],
    ["backtest", "-m", "elo"],
    ["simulate", "elo", "--runs", "50", "--teams", TEAMS, "--qualify", "2"],
    ["standings"],
    ["compare", "-m", "elo", "-m", "massey"],
    ["explain", "colley", "--team", "Oxbow"],
    ["history", "elo"],
    ["matrix", "colley", "--top", "5"],
    ["resume", "elo", "--top", "3"],
]


@pytest.mark.parametrize("format", ["table", "csv", "json", "markdown", "html", "latex"])
@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_every_command_in_every_format_gives_the_same_bytes_twice(command, format, run):
    first, second = (run(*command, SAMPLE, "--format", format) for _ in range(2))
    assert (first.code, first.err) == (0, "")
    assert first.out == second.out and not re.search(r"\b(nan|None|NaN)\b", first.out)


@pytest.mark.parametrize(
    "command", [*([method] for method in METHODS), *COMMANDS[1:]], ids=lambda command: command[0]
)
def test_tables_fit_80_columns_without_colour(command, run):
    out = run(*command, "-", stdin=SAMPLE.read_text()).out
    assert max(map(len, out.splitlines())) <= 80 and "\x1b" not in out


def test_names_stay_text_in_a_table(run):
    out = run("massey", stdin=AWKWARD_GAMES).out
    assert all(f"  {name} " in out for name in SHOWN) and "\x1b" not in out


def test_names_stay_text_in_csv_and_json_and_come_back(run, answer):
    run("massey", "-o", "last.csv", stdin=AWKWARD_GAMES)
    cells = [row["team"] for row in csv.DictReader(io.StringIO(Path("last.csv").read_text()))]
    assert cells == [{"=1+1": "'=1+1", "'=2": "''=2", "@sum": "'@sum"}.get(name, name) for name in SHOWN]
    assert by_team(
        answer("massey", "--previous", "last.csv", stdin=AWKWARD_GAMES), "change"
    ) == dict.fromkeys(AWKWARD, 0)


def test_names_stay_text_in_html(run):
    class Text(HTMLParser):
        def handle_data(self, data):
            found.append(data)

    found = []
    Text().feed(run("massey", "--format", "html", stdin=AWKWARD_GAMES).out)
    assert set(SHOWN) <= set(found)


def test_names_stay_text_in_markdown(run):
    from markdown_it import MarkdownIt

    tokens = (
        MarkdownIt("commonmark")
        .enable("table")
        .parse(run("massey", "--format", "markdown", stdin=AWKWARD_GAMES).out)
    )
    cells = [
        [(part.type, part.content) for part in token.children] for token in tokens if token.type == "inline"
    ]
    assert cells[6:-1:5] == [[("text", name)] for name in SHOWN]


def test_names_stay_text_in_latex(run):
    out = run("massey", "--format", "latex", stdin=AWKWARD_GAMES).out
    for escaped in (
        r"\$a\_b\$ \& 5\%",
        r"Miami {[}oh{]}",
        r"{*}x{*}\textbackslash{}",
        r"a\textbar{}b",
        " 007 ",
    ):
        assert escaped in out


def test_messages_hold_no_control_characters(refusal):
    assert "\\x1b]0;x" in refusal("colley", stdin=HEADER + "A,B,\x1b]0;x,1\n")


def test_a_narrow_terminal_cuts_names_and_never_numbers():
    result = rank_text(HEADER + "The Royal and Ancient Club of Somewhere Far Away,B,1001,3\n", "massey")
    lines = render_table(result, Screen(width=50)).splitlines()
    assert max(map(len, lines)) <= 50 and "…" in lines[-2] and " 499.0 " in lines[-2]
    assert "Far Away" in result.render()
    assert render_table(result, Screen(width=120, encoding="ascii")).isascii()


def test_csv_and_json_have_full_precision(run, answer):
    exact = by_team(rankcli.rank(SAMPLE, "keener"))
    assert by_team(answer("keener", SAMPLE)) == exact
    assert {
        row["team"]: float(row["rating"])
        for row in csv.DictReader(io.StringIO(run("keener", SAMPLE, "--format", "csv").out))
    } == exact


def test_a_very_long_table_has_the_same_cells(monkeypatch):
    result = rank_text(AWKWARD_GAMES, "massey")
    short = re.sub("[█▏▎▍▌▋▊▉─]", "", result.render()).split()
    monkeypatch.setattr("rankcli.write.table.MOST_RICH_ROWS", 3)
    long = result.render()
    assert long.replace("─", "").split() == short
    assert len({cell_len(line) for line in long.splitlines()[3:]}) == 1


@pytest.mark.parametrize("command", [["colley"], ["standings"], ["predict", "elo"], ["check"]], ids=" ".join)
def test_a_title_heads_every_format_that_has_room_for_one(command, run, answer):
    def shown(format):
        return run(*command, SAMPLE, "--title", "Tom & <Jo> #", "--format", format).out

    assert shown("table").startswith("Tom & <Jo> #\n")
    assert shown("markdown").startswith("## Tom & &lt;Jo&gt; \\#\n")
    assert shown("latex").startswith("\\section*{Tom \\& \\textless{}Jo\\textgreater{} \\#}\n")
    assert "<h1>Tom &amp; &lt;Jo&gt; #</h1>" in shown("html")
    assert shown("csv") == run(*command, SAMPLE, "--format", "csv").out
    assert answer(*command, SAMPLE, "--title", "Week 5")["title"] == "Week 5"


def test_the_default_heading_says_what_and_when_and_the_method_follows(run):
    heading, under = run("colley", stdin=dated("2024-03-02", "2024-03-09")).out.splitlines()[:2]
    assert heading == "Ranking as of 9 March 2024" and under.startswith("Rated by colley on wins. 2 games")
    assert "A: rank 1" in run("explain", "colley", "--team", "A", "--title", "Us", stdin=wins("A>B")).out
