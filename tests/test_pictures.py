"""Plots."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

import rankcli

from .support import SAMPLE, rank_text, wins

PICTURES = [
    ["bt", "--intervals"],
    ["od"],
    ["history", "elo"],
    ["matrix", "colley"],
    ["backtest", "-m", "elo"],
    ["simulate", "elo", "--runs", "200"],
]


def words_in(svg):
    return " ".join(
        "".join(text.itertext()) for text in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")
    )


@pytest.mark.parametrize("command", PICTURES, ids=lambda command: command[0])
def test_each_picture_has_its_labels_as_text(command, run):
    text = SAMPLE.read_text().replace("Kestrel", r"$\frac$ <K&Co>")
    assert run(*command, "--plot", "picture.svg", "--title", r"$\sqrt$ 5", stdin=text).code == 0
    assert r"$\sqrt$ 5" in words_in("picture.svg")
    assert ("base" not in words_in("picture.svg")) and (
        "elo" if command[0] == "backtest" else r"$\frac$ <K&Co>"
    ) in words_in("picture.svg")


@pytest.mark.parametrize("character", ["\uffff", "\ufffe", "\x08"])
def test_a_character_that_xml_forbids_is_spelt_out_in_a_picture(character, run):
    assert run("colley", "--plot", "picture.svg", stdin=wins(f"A{character}sh>Birch")).code == 0
    assert f"A{character.encode('unicode_escape').decode()}sh" in words_in("picture.svg")


@pytest.mark.parametrize(("name", "magic"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")])
def test_pictures_are_the_same_bytes_each_time(name, magic, run):
    drawn = [(run("colley", SAMPLE, "--plot", name).code, Path(name).read_bytes()) for _ in range(2)]
    assert drawn[0] == drawn[1] and drawn[0][1].startswith(magic)


def test_a_missing_font_is_a_warning_from_python():
    result = rank_text(wins("\U00017000\u0e01>Birch"), "colley")
    with pytest.warns(rankcli.RankWarning, match="No installed font"):
        result.plot("ranking.png")
