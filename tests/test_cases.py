"""The cases in `cases/*.toml`. Each has an `input`, and any of these keys:

files    other files that the command names
run      the words after `rank`, before the games file; colley by default
records  wins, losses and ties of the teams named
rows     fields of the teams named, within 0.01
counts   fields of `rank check`'s row
first    who is ranked first, alone
note     text that a note holds; `quiet = true` is for no notes at all
error    text that the error holds, where the run must fail

The flags that a note offers to confirm its guess must leave the rows as they are.
"""

import re
import shlex
import tomllib

import pytest

from .support import ROOT, write

CASES = {
    f"{path.stem}/{name}": case
    for path in sorted((ROOT / "tests" / "cases").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
CONFIRMATION = re.compile("confirm it with (.+) or overrule")


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case, answer, refusal):
    for name, text in {"games.csv": case["input"], **case.get("files", {})}.items():
        write(name, text)
    command = [*shlex.split(case.get("run", "colley")), "games.csv"]
    if "error" in case:
        assert case["error"] in refusal(*command)
        return
    result = answer(*command)
    rows = {row.get("team"): row for row in result["rows"]}
    expected = case.get("records", {})
    assert {team: "{wins}-{losses}-{ties}".format(**rows[team]) for team in expected} == expected
    for team, fields in case.get("rows", {}).items():
        assert {field: rows[team][field] for field in fields} == pytest.approx(fields, abs=0.01)
    assert {field: rows[None][field] for field in case.get("counts", {})} == case.get("counts", {})
    assert "first" not in case or [team for team, row in rows.items() if row["rank"] == 1] == [case["first"]]
    assert "note" not in case or any(case["note"] in note for note in result["notes"]), result["notes"]
    assert not (case.get("quiet") and result["notes"])
    for flags in {found[1] for found in map(CONFIRMATION.search, result["notes"]) if found}:
        assert answer(*command, *shlex.split(flags))["rows"] == result["rows"], flags
