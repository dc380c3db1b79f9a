"""Replacing a site: the folder holds the old one or the new one, and keeps what others put there."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from rankcli.errors import RankError
from rankcli.write import folders, swap
from rankcli.write.folders import MANIFEST, replace_folder

from .support import DATED, RANK, SAMPLE, as_csv, league, wins, write

SITE = Path("site")
OLD = {"index.html": b"old", "same.css": b"same", "teams/ash.html": b"old", "teams/elm.html": b"old"}
NEW = {"index.html": b"new", "same.css": b"same", "teams/ash.html": b"new", "teams/fir.html": b"new"}


def held(folder=SITE):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if name != MANIFEST}


def test_only_our_own_files_are_replaced_or_removed():
    replace_folder(SITE, OLD | {"edited.html": b"old"})
    theirs = {"CNAME": b"a", "teams/logo.png": b"b", ".git/HEAD": b"c", "edited.html": b"theirs now"}
    (SITE / ".git").mkdir()
    for name, content in theirs.items():
        write(SITE / name, content)
    (SITE / "index.html").chmod(0o640)
    before = [path.stat().st_ino for path in (SITE, SITE / "same.css")]
    replace_folder(SITE, NEW)
    assert held() == NEW | theirs and (SITE / "index.html").stat().st_mode & 0o777 == 0o640
    assert before == [path.stat().st_ino for path in (SITE, SITE / "same.css")]
    replace_folder(SITE, NEW | {"edited.html": b"back"})
    assert held()["edited.html"] == b"back"


@pytest.mark.parametrize("name", ["index.html", MANIFEST])
def test_somebody_elses_file_is_not_written_over(name):
    SITE.mkdir()
    write(SITE / name, "theirs")
    with pytest.raises(RankError, match=f"would replace {name}"):
        replace_folder(SITE, NEW)
    assert [path.read_text() for path in SITE.iterdir()] == ["theirs"]


def test_a_manifest_cannot_reach_outside_the_folder():
    replace_folder(SITE, OLD)
    outside, manifest = write("precious", "old"), json.loads((SITE / MANIFEST).read_text())
    manifest["files"] |= dict.fromkeys(["../precious", str(outside)], manifest["files"]["index.html"])
    write(SITE / MANIFEST, json.dumps(manifest))
    replace_folder(SITE, NEW)
    assert outside.exists() and held() == NEW


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_while_drafting_changes_nothing(error, monkeypatch):
    replace_folder(SITE, OLD)
    drafted = folders.write_draft

    def failing(draft, *rest, **options):
        drafted(draft, *rest, **options)
        if draft.name == "3.new":
            raise error

    monkeypatch.setattr(folders, "write_draft", failing)
    for folder in (SITE, Path("first")):
        with pytest.raises((RankError, KeyboardInterrupt)):
            replace_folder(folder, NEW)
    assert held() == OLD and not Path("first").exists()


def test_a_failure_while_moving_is_undone():
    replace_folder(SITE, OLD)
    write(SITE / "blocked", "a file where a folder must go")
    manifest = (SITE / MANIFEST).read_bytes()
    with pytest.raises(RankError, match="Cannot write site: file exists"):
        replace_folder(SITE, NEW | {"blocked/page.html": b"new"})
    assert held().items() > OLD.items() and len(held()) == len(OLD) + 1
    assert (SITE / MANIFEST).read_bytes() == manifest


def test_a_plan_that_was_cut_short_moves_nothing():
    replace_folder(SITE, OLD)
    (draft := SITE / "draft").mkdir()
    write(draft / "0.new", "new")
    subprocess.run([sys.executable, "-I", swap.__file__, SITE, draft], input=b'["index.html"', check=True)
    assert held() == OLD


@pytest.mark.parametrize("sign", [".rank-draft/5.new", "index.html"], ids=["drafting", "moving"])
def test_a_killed_run_leaves_one_whole_site(sign, run):
    games = write("games.csv", DATED + as_csv(league(0, teams=120, rounds=4)))
    for folder, method in (("site", "colley"), ("old", "colley"), ("new", "massey")):
        assert run("site", method, games, "-o", folder).code == 0
    watched = SITE / (MANIFEST if sign == "index.html" else sign)
    before = watched.exists() and watched.stat().st_ino
    process = subprocess.Popen([RANK, "site", "massey", games, "-o", SITE, "-q"], start_new_session=True)
    while process.poll() is None and before == (watched.exists() and watched.stat().st_ino):
        time.sleep(0.0005)
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    with folders._locked(SITE):  # waits for a move that has begun
        left = {name: content for name, content in held().items() if not name.startswith(".rank-draft")}
    assert left in (held(Path("old")), held(Path("new")))
    assert run("site", "massey", games, "-o", SITE).code == 0 and held() == held(Path("new"))


def test_two_runs_at_once_take_turns(run):
    runs = [subprocess.Popen([RANK, "site", each, SAMPLE, "-o", SITE]) for each in ("colley", "massey")]
    assert [each.wait() for each in runs] == [0, 0]
    method = json.loads((SITE / "ranking.json").read_text())["method"]
    assert run("site", method, SAMPLE, "-o", "alone").code == 0 and held() == held(Path("alone"))


def test_a_bad_or_doubtful_file_leaves_the_site_as_it_was(run, refusal):
    run("site", "colley", SAMPLE, "-o", SITE)
    before = held()
    assert "plays itself" in refusal("site", "colley", "-o", SITE, stdin=wins("A>B", "A>A"))
    assert "--strict" in refusal("site", "bt", "-o", SITE, "--strict", stdin=wins("A>B"))
    assert "this run reads" in refusal("site", "colley", SITE / "results.csv", "-o", SITE, code=2)
    assert held() == before
