"""Names, encodings and teams files."""

import io

import pytest

from rankcli import DataError

from .support import by_team, read, wins, write


def test_one_team_however_it_is_typed():
    games = read(
        wins(
            "Arsenal>Sa\u0303o Paulo",
            "arsenal >São  Paulo",
            "Arsenal>São\u00a0Paulo",
            "ARSENAL>St Mary’s",
            "St Mary's>Arsenal",
            "St Mary's>são paulo",
        )
    )
    assert sorted(games.teams) == ["Arsenal", "St Mary's", "São Paulo"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert list(read(wins("São Paulo>Köln").encode(encoding)).teams) == ["São Paulo", "Köln"]
    assert list(read(wins("Łódź>Plzeň").encode("cp1250"), encoding="cp1250").teams) == ["Łódź", "Plzeň"]


def test_aliases_merge_and_near_matches_do_not(answer):
    text = wins("UAB>Washington", "Alabama-Birmingham>Washington State", "Washington>Washington State")
    teams = write(
        "teams.csv",
        "team,aliases,conference\nAlabama-Birmingham,UAB; Blazers,East\nWashington,,West\n"
        "Washington State,,West\n",
    )
    assert by_team(answer("colley", "--teams", teams, stdin=text), "wins") == {
        "Alabama-Birmingham": 2,
        "Washington": 1,
        "Washington State": 0,
    }
    assert by_team(answer("colley", "--teams", teams, "--only", "conference=west", stdin=text), "rank") == {
        "Washington": 1,
        "Washington State": 2,
    }
    assert answer("check", stdin=text)["notes"] == []


@pytest.mark.parametrize(
    ("teams", "words"),
    [
        ("team,alias\nA,X\nB,X\n", "already means"),
        ("colour,size\nred,1\n", "no column of team names"),
        ("team,conference\nY,1\n", "names none"),
        ("team,deduction\nA,lots\n", "line 2"),
    ],
)
def test_a_bad_teams_file(teams, words):
    with pytest.raises(DataError, match=words):
        read(wins("A>B"), teams=io.StringIO(teams))


def test_aliases_may_be_separated_by_commas_and_a_lost_deduction_is_noted():
    games = read(
        wins("Man Utd>Anchor", "MUFC>Anchor"),
        teams=io.StringIO('team,aliases,deduction\nUnited,"Man Utd, MUFC",\nAnchr,,3\n'),
    )
    assert list(games.teams) == ["United", "Anchor"] and "Did you mean 'Anchor'?" in games.notes[0]
