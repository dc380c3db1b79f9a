"""The options that every ranking has: its order, notes and bad usage."""

from pathlib import Path

import pytest

import rankcli

from .support import (
    HEADER,
    SAMPLE,
    as_csv,
    by_team,
    order,
    rank_text,
    wins,
)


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


def test_the_tie_test_scales_with_the_ratings():
    pairs = as_csv((f"T{n}", "Base", 10**9 + n, 0) for n in range(3))
    assert list(by_team(rank_text(HEADER + pairs, "massey", min_games=0), "rank").values()) == [1, 2, 3, 4]
