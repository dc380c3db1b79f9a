"""Formats, streams, exit codes and files."""

import csv
import io
import json
import os
import pty
import re
import signal
import stat
import subprocess
import sys
import time
from html.parser import HTMLParser
from pathlib import Path

import pytest
from rich.cells import cell_len

import rankcli
from rankcli.write.table import Screen, render_table

from .support import (
    HEADER,
    METHODS,
    RANK,
    SAMPLE,
    TEAMS,
    as_csv,
    by_team,
    dated,
    order,
    rank_text,
    round_robin,
    wins,
    write,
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


def test_shared_ranks_are_listed_by_name_and_top_keeps_them():
    text = wins("Z>b", "Z>C", "b>D", "C>D")
    assert list(by_team(rank_text(text, "colley"), "rank").items()) == [
        ("Z", 1),
        ("b", 2),
        ("C", 2),
        ("D", 4),
    ]
    assert order(rank_text(text, "colley", top=2)) == ["Z", "b", "C"]


def test_sort_puts_the_best_first():
    for field, descending in (("defense", False), ("offense", True), ("losses", False), ("team", False)):
        values = list(by_team(rankcli.rank(SAMPLE, "od", sort=field), field).values())
        assert values == sorted(values, reverse=descending)


@pytest.mark.parametrize(
    "arguments",
    [
        "colley --k 30",
        "keener --solver sample",
        "massey --stat points,yards",
        "bt --margin-unit 8",
        "elo --half-life 9",
        "keener --prior x.csv",
        "bt --cluster x",
        "bt --seed 1",
        "keener --top 0",
        "markov --damping 1.5",
        "od --sort nothing",
        "colley --since yesterday",
        "colley --where season",
        "colley --column hmoe=1",
        "colley -o out.docx",
        "colley --plot out.gif",
        "colley --higher-is-better --lower-is-better",
        "predict colley --uncalibrated",
        "predict elo --neutral",
        "explain elo",
        "standings --points 3,1",
        "standings --tiebreak luck",
        "backtest -m colley:k=1",
        "backtest -m nothing",
        "keenr",
        "elo --k nan",
        "colley --delimiter ab",
        "colley --encoding nope",
        "colley --sheet x",
        "keener --stat points:0",
    ],
)
def test_bad_usage_exits_2(arguments, refusal):
    assert "rror: " in refusal(*arguments.split(), SAMPLE, code=2)


def test_notes_quiet_and_strict(run, refusal):
    text = wins("A>B", "C>D")
    noisy, quiet = run("colley", stdin=text), run("colley", "--quiet", stdin=text)
    assert noisy.err.startswith("note: ") and quiet.err == "" and noisy.out == quiet.out
    assert "never meet" in refusal("colley", "--strict", "-o", "new.csv", "--plot", "new.svg", stdin=text)
    assert not list(Path().iterdir())


def test_output_keeps_links_and_permissions_and_never_replaces_input(run, refusal):
    write("real.json", "old").chmod(0o640)
    Path("link.json").symlink_to("real.json")
    assert run("colley", SAMPLE, "-o", "link.json").out == ""
    assert json.loads(Path("real.json").read_text())["method"] == "colley"
    assert Path("link.json").is_symlink() and stat.S_IMODE(Path("real.json").stat().st_mode) == 0o640
    games = write("games.csv", SAMPLE.read_text())
    assert "would replace" in refusal("colley", games, "-o", "./games.csv", code=2)
    assert "Cannot write no/out.csv" in refusal("colley", games, "--plot", "new.svg", "-o", "no/out.csv")
    assert sorted(path.name for path in Path().iterdir()) == ["games.csv", "link.json", "real.json"]


def test_a_run_killed_while_writing_leaves_the_old_file():
    old = write("ranking.csv", "last week")
    script = (
        "import os, signal; os.fsync = lambda fd: os.kill(os.getpid(), signal.SIGKILL); from rankcli.cli "
        "import main; main()"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, "colley", SAMPLE, "-o", old]).returncode
        == -signal.SIGKILL
    )
    assert old.read_text() == "last week"


def test_runs_at_once_leave_one_whole_file():
    runs = [
        subprocess.Popen([RANK, "colley", SAMPLE, "-q", "--previous", "r.json", "-o", "r.json"])
        for _ in range(4)
    ]
    assert [run.wait() for run in runs] == [0] * 4
    assert len(json.loads(Path("r.json").read_text())["rows"]) == 16 and len(list(Path().iterdir())) == 1


@pytest.mark.parametrize("teams", [3, 20_000])
def test_a_closed_pipe_is_quiet(teams):
    games = write("games.csv", wins(*(f"T{n}>T{(n + 1) % teams}" for n in range(teams))))
    buffered = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    process = subprocess.Popen(
        [RANK, "elo", games], stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=buffered
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_full_disk_is_an_error():
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([RANK, "elo", SAMPLE], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr) == (
        1,
        "error: Cannot write to standard output: no space left on device.\n",
    )


def test_a_pipe_is_utf8_in_any_locale():
    plain = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert (
        "東京"
        in subprocess.run(
            [RANK, "elo"], input=wins("東京>B").encode(), capture_output=True, env=plain, check=True
        ).stdout.decode()
    )


def at_a_terminal(*arguments):
    master, terminal = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {"TERM": "xterm"}

    def restore_interrupts():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    process = subprocess.Popen(
        [RANK, *arguments],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        env=environment,
        preexec_fn=restore_interrupts,
    )
    os.close(terminal)
    return process, master


def read_until(master, marker):
    seen, deadline = b"", time.monotonic() + 60
    while marker not in seen and time.monotonic() < deadline:
        seen += os.read(master, 4096)
    return seen


def test_no_file_at_a_terminal_is_a_usage_error():
    process, master = at_a_terminal("colley")
    assert b"Give a file" in read_until(master, b"pipe one in") and process.wait() == 2


def test_long_work_shows_progress_and_stops_cleanly():
    process, master = at_a_terminal("simulate", "elo", SAMPLE, "--runs", "10000000", "-o", "out.csv")
    read_until(master, b"Simulating")
    process.send_signal(signal.SIGINT)
    seen = read_until(master, b"Interrupted.")
    assert process.wait() == 130 and b"Traceback" not in seen and b"\x1b[?25h" in seen
    assert not list(Path().iterdir())


def test_the_tie_test_scales_with_the_ratings():
    pairs = as_csv((f"T{n}", "Base", 10**9 + n, 0) for n in range(3))
    assert list(by_team(rank_text(HEADER + pairs, "massey", min_games=0), "rank").values()) == [1, 2, 3, 4]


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
