"""Output files, pipes and terminals."""

import json
import os
import pty
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from .support import (
    RANK,
    SAMPLE,
    wins,
    write,
)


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
