"""How a run ends when the system, and not the file, is at fault."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import rankcli
from rankcli.read.tables.arrow import arrow_reader

from .support import RANK, SAMPLE, wins, write

LONG = "n" * 300 + ".csv"


def shell(script):
    write("noted.csv", wins("A>B", "C>D"))
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONUNBUFFERED"}
    return subprocess.run(["bash", "-c", f"{RANK} {script}"], capture_output=True, text=True, env=environment)


@pytest.mark.parametrize("stream", ["2>/dev/full", "2>&-"])
def test_a_failed_write_to_standard_error_changes_nothing(stream):
    printed = shell(f"colley noted.csv --format json {stream}")
    assert printed.returncode == 0 and json.loads(printed.stdout)["notes"]
    assert shell(f"colley noted.csv -o out.csv {stream}").returncode == 0 and Path("out.csv").exists()
    assert shell(f"colley nowhere.csv {stream}").returncode == 1
    assert shell(f"colley --nothing {stream}").returncode == 2


@pytest.mark.parametrize(
    ("script", "words"),
    [
        (f"colley {LONG}", "name too long"),
        (f"colley noted.csv -o {LONG}", "name too long"),
        (f"colley noted.csv --previous {LONG}", "name too long"),
        ("colley loop.csv", "symbolic links"),
        ("colley noted.csv -o loop.csv", "symbolic links"),
        ("colley noted.csv --previous loop.csv", "symbolic links"),
        ("colley noted.csv --teams '~nobody-at-all/teams.csv'", "no such file"),
        ("colley noted.csv >&-", "Cannot write to standard output"),
        ("colley <&-", "Cannot read standard input"),
        ("--help >/dev/full", "no space left"),
    ],
)
def test_an_ordinary_system_error_is_not_a_bug(script, words):
    Path("loop.csv").symlink_to("loop.csv")
    ran = shell(script)
    assert (ran.returncode, ran.stderr.count("\n"), words in ran.stderr, "bug" in ran.stderr) == (
        1,
        1,
        True,
        False,
    )
    assert Path("loop.csv").is_symlink()


def test_a_closed_output_does_not_stop_a_file_from_being_written():
    assert shell("colley noted.csv -o out.csv >&- <&-").returncode == 0 and Path("out.csv").exists()


def test_a_system_error_from_python_is_a_rank_error():
    with pytest.raises(rankcli.RankError, match="name too long"):
        rankcli.rank(SAMPLE, "colley", output=LONG)


def test_output_keeps_its_owner(run):
    old = write("ranking.csv", "last week")
    owner = (1234, 4321) if os.geteuid() == 0 else (os.geteuid(), max([os.getegid(), *os.getgroups()]))
    os.chown(old, *owner)
    assert run("colley", SAMPLE, "-o", old).code == 0
    assert (old.stat().st_uid, old.stat().st_gid) == owner and "Ashford" in old.read_text()


@pytest.mark.parametrize("module", ["typing", "click", "rankcli.model.credits", "numpy", "pyarrow"])
def test_ctrl_c_while_a_module_loads(module):
    script = (
        "import os, sys\n"
        f"sys.modules.pop({module!r}, None)\n"
        f"sys.addaudithook(lambda event, given: event == 'import' and given[0] == {module!r} and "
        "os.kill(os.getpid(), 2))\n"
        "from rankcli.cli import main; main()"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script, "colley", SAMPLE],
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (ran.returncode, ran.stderr.strip()) == (130, "error: Interrupted.")


def test_arrow_holds_none_of_pythons_memory():
    data = bytes(100)
    holders = sys.getrefcount(data)
    reader = arrow_reader(data)
    assert sys.getrefcount(data) == holders and reader.read() == data
