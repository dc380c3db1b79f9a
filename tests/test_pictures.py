"""Plots, and the web page in a real browser."""

import json
import os
import re
import subprocess
from html import escape, unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest

import rankcli

from .support import SAMPLE, program, rank_text, round_robin, wins, write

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


PROBE = """
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument;
  const teams = () => [...page.querySelectorAll("td.name")].map((cell) => cell.textContent);
  const click = (name) => {
    [...page.querySelectorAll("th button")].find((b) => b.textContent === name).click();
    return teams();
  };
  document.querySelector("pre").textContent = JSON.stringify({
    first: teams(), up: click("rating"), down: click("rating"), named: click("team"),
    overflow: page.documentElement.scrollWidth - frame.clientWidth, images: page.images.length,
  });
};
"""


def test_the_page_sorts_and_fits_a_phone(run, tmp_path):
    teams = ["Zed", "<img src=x>", "A club with a very long name indeed, and more", "Bo", "Cy"]
    run(
        "massey",
        "-o",
        "page.html",
        stdin=round_robin(teams, lambda a, b: (40 - 9 * teams.index(a), 40 - 9 * teams.index(b))),
    )
    page = Path("page.html").read_text()
    assert not re.search(r"https?:|<link|<script src", page)
    probe = write(
        "probe.html",
        '<meta charset="utf-8"><pre></pre><iframe width="360" '
        f'srcdoc="{escape(page)}"></iframe><script>{PROBE}</script>',
    )
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --dump-dom"
    )
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    browser = [
        program("chromium"),
        *flags.split(),
        *as_root,
        f"--user-data-dir={tmp_path / 'profile'}",
        probe.as_uri(),
    ]
    shown = subprocess.run(browser, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(unescape(re.search(r"<pre>(.*?)</pre>", shown)[1]))
    assert (seen["first"], seen["up"], seen["down"], seen["named"]) == (
        teams,
        teams[::-1],
        teams,
        sorted(teams),
    )
    assert seen["overflow"] <= 0 and seen["images"] == 0


def test_a_missing_font_is_a_warning_from_python():
    result = rank_text(wins("\U00017000\u0e01>Birch"), "colley")
    with pytest.warns(rankcli.RankWarning, match="No installed font"):
        result.plot("ranking.png")
