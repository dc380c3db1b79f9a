"""What users stored with a release opens whole. Each folder of stored/ holds that release's own output."""

import json
import shutil
from pathlib import Path

import pytest

from .support import ROOT


@pytest.fixture(params=sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda folder: folder.name)
def stored(request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    return lambda name: json.loads((request.param / name).read_text(encoding="utf-8"))["rows"]


@pytest.mark.parametrize(("command", "saved"), [("keener", "ranking.json"), ("standings", "standings.json")])
def test_settings_and_teams_give_the_same_result(stored, answer, command, saved):
    for row, then in zip(answer(command, "games.csv")["rows"], stored(saved), strict=True):
        assert dict(list(row.items())[: len(then)]) == pytest.approx(then)


@pytest.mark.parametrize("saved", ["ranking.csv", "ranking.json"])
def test_every_team_of_a_ranking_is_read_back(stored, answer, saved):
    result = answer("keener", "games.csv", "--previous", saved)
    assert [row["change"] for row in result["rows"]] == [0] * len(stored("ranking.json"))
    assert (result["new"], result["dropped"], result["notes"]) == ([], [], [])


@pytest.mark.parametrize(
    "folder", sorted((ROOT / "tests" / "stored").glob("*/site")), ids=lambda site: site.parent.name
)
def test_the_files_of_a_stored_site_are_known_as_ours(folder, run):
    shutil.copytree(folder.parent, ".", dirs_exist_ok=True)
    run("site", "colley", "games.csv", "-o", "site")
    assert Path("site/ranking.csv").read_bytes() != (folder / "ranking.csv").read_bytes()
