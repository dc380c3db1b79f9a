"""Installing, plug-ins, start-up and completion, each in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rankcli

from .support import HEADER, RANK, ROOT, SAMPLE, program, write


def call(*command, site=None, **environment):
    environment = {**os.environ, **environment, **({"PYTHONPATH": str(site)} if site else {})}
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, env=environment)


def install(requirement, site):
    ran = call(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        site,
        requirement,
    )
    assert ran.returncode == 0, ran.stderr
    return site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The documented HITS package, beside plug-ins that are broken in different ways."""
    site = install(ROOT / "docs" / "hits", tmp_path_factory.mktemp("site"))
    (site / "faulty-1.dist-info").mkdir()
    (site / "faulty-1.dist-info/METADATA").write_text("Name: faulty\nVersion: 1\n")
    entries = (
        "[rankcli.methods]\nmissing = nowhere:method\ncrashes = faulty:crashes\nclashes = faulty:clashes\n"
        "colley = nowhere:method\n"
    )
    (site / "faulty-1.dist-info/entry_points.txt").write_text(entries)
    (site / "faulty.py").write_text(
        "from rankcli import Option, method\n"
        "crashes = method(summary='')(lambda credits: 1 / 0)\n"
        "clashes = method(summary='', options=[Option('top', int, '')])(lambda credits, top: credits.games)\n"
    )
    return site


def test_a_plug_in_gets_every_command(site):
    result = json.loads(
        call(
            RANK,
            "hits",
            SAMPLE,
            "--stat",
            "yards",
            "--smoothing",
            "2",
            "--intervals",
            "--format",
            "json",
            site=site,
        ).stdout
    )
    assert (result["options"], result["stat"]) == ({"smoothing": 2}, "yards")
    assert {"authority", "hub", "low"} <= set(result["rows"][0])
    assert "--smoothing" in call(RANK, "hits", "--help", site=site).stdout
    for command in (
        "predict hits",
        "simulate hits --runs 9",
        "history hits",
        "explain hits --team Oxbow",
        "backtest -m hits:smoothing=1",
    ):
        assert "hits" in call(RANK, *command.split(), SAMPLE, site=site).stdout, command
    credits = call(
        RANK, "matrix", "hits", write("two.csv", HEADER + "A,B,3,1\nB,A,2,4\n"), "--format", "csv", site=site
    )
    assert credits.stdout == "team,A,B\nA,0,7\nB,3,0\n"


def test_broken_plug_ins_are_reported_and_the_rest_work(site):
    listed = call(RANK, "methods", site=site)
    assert (
        listed.returncode == 0
        and "hits" in listed.stdout
        and "'missing'" in listed.stderr
        and "'clashes'" in listed.stderr
    )
    assert "broken" in call(RANK, "--help", site=site).stdout
    assert call(RANK, "colley", SAMPLE, site=site).returncode == 0
    for name, words in (
        ("missing", "failed to load"),
        ("crashes", "ZeroDivisionError"),
        ("clashes", "'top'"),
    ):
        ran = call(RANK, name, SAMPLE, site=site)
        assert (ran.returncode, words in ran.stderr, "Traceback" in ran.stderr) == (1, True, False)
    compared = call(RANK, "compare", SAMPLE, site=site)
    assert compared.returncode == 0 and "hits" in compared.stdout and "'crashes'" in compared.stderr


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_install_works_outside_the_checkout(kind, tmp_path):
    copy = tmp_path / "copy"
    shutil.copytree(ROOT / "rankcli", copy / "rankcli", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    if kind == "wheel":
        assert call(sys.executable, "-m", "build", "--wheel", "--no-isolation", copy).returncode == 0
    else:
        for step in ("init", "add .", "-c user.name=test -c user.email=test@example.invalid commit -m copy"):
            assert call(program("git"), "-C", copy, *step.split()).returncode == 0
    site = install(
        next(copy.glob("dist/*.whl")) if kind == "wheel" else f"git+{copy.as_uri()}", tmp_path / "site"
    )
    assert call(sys.executable, "-c", "import rankcli; print(rankcli.__file__)", site=site).stdout.startswith(
        str(site)
    )
    assert "Kestrel" in call(site / "bin" / "rank", "keener", SAMPLE, "--format", "html", site=site).stdout
    assert call(site / "bin" / "rank", "site", "elo", SAMPLE, "-o", "www", site=site).returncode == 0
    assert (site / "rankcli" / "py.typed").exists()


def imported_by(*arguments, **environment):
    report = call(sys.executable, "-X", "importtime", "-m", "rankcli", *arguments, **environment).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}


def test_start_up_loads_only_what_it_needs():
    for arguments in (["--help"], ["kalman", "--help"], ["predict", "poisson", "--help"]):
        assert not imported_by(*arguments) & {"numpy", "scipy", "pandas", "pyarrow", "rich"}


def test_a_plain_file_does_not_load_the_readers_of_other_shapes():
    loaded = call(sys.executable, "-X", "importtime", "-m", "rankcli", "elo", str(SAMPLE)).stderr
    assert "rankcli.read.games" in loaded
    assert not [name for name in ("by_shape", "races", "reviews") if f"rankcli.read.{name}" in loaded]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("rank ke", "keener"),
        ("rank predict kal", "kalman"),
        ("rank markov --dam", "--damping"),
        ("rank markov --solver s", "sample"),
        ("rank od --stat ya", "yards"),
    ],
)
def test_completion(line, offered):
    ran = call(RANK, _RANK_COMPLETE="bash_complete", COMP_WORDS=line, COMP_CWORD=str(line.count(" ")))
    assert ran.stdout.split() == [f"plain,{offered}"]


def test_version():
    assert call(RANK, "--version").stdout == f"rank {rankcli.__version__}\n"


def test_the_sample_is_what_its_script_makes():
    shutil.copy(ROOT / "data" / "make_sample.py", ".")
    assert call(sys.executable, "make_sample.py").returncode == 0
    assert all(
        Path(name).read_bytes() == (ROOT / "data" / name).read_bytes() for name in ("games.csv", "teams.csv")
    )


def test_a_new_command_is_one_file(tmp_path):
    shutil.copytree(ROOT / "rankcli", tmp_path / "rankcli")
    (tmp_path / "rankcli/commands/busiest.py").write_text(
        '''"""busiest METHOD: List who played most."""
from rankcli.commands import command
from rankcli.model.columns import TEAM, Column, Kind, declare, fill
from rankcli.model.report import Report
from rankcli.settings.options import Option

COLUMNS = declare(TEAM, Column("share", Kind.CHANCE))


@command("rank busiest {method} games.csv", options={"Listing": [Option("most", int, "How many.", 3)]})
def busiest(games, rater, *, most):
    played = rater.credits.games
    values = {"team": games.teams, "share": played / played.sum()}
    return Report("Busiest", fill(COLUMNS, values, played.argsort()[-most:]))
'''
    )
    rank = [sys.executable, "-m", "rankcli"]
    assert "List who played most." in call(*rank, "--help", site=tmp_path).stdout
    Path("rank.toml").write_text("[busiest]\nmost = 2\n")
    assert call(*rank, "busiest", "elo", SAMPLE, site=tmp_path).stdout.count("6.2%") == 2
    script = f"import rankcli; print(len(rankcli.busiest({str(SAMPLE)!r}, 'elo', most=4)))"
    assert call(sys.executable, "-c", script, site=tmp_path).stdout == "4\n"
