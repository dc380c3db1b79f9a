"""The page and the site, in a real browser."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright

from .support import DATED, ROOT, SAMPLE, as_csv, league, program, round_robin, write

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "{{ 7 * 7 }} {% raw %}",
    "../../index",
    "javascript:alert(1)",
    "=1+1",
    "a\uffffb\u202e",
    "Ünïcödé 東京 & Co",
    "W" * 150,
    "CON",
]
TITLE = "</title><script>alert(1)</script>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program("chromium"))
        yield launched
        launched.close()


@pytest.fixture
def tab(browser):
    """Anything that it logs, fails to load or asks the user fails the test."""
    page, troubles = browser.new_page(viewport=DESKTOP), []
    for event in ("console", "pageerror", "requestfailed", "dialog"):
        page.on(event, lambda trouble: troubles.append(trouble))
    page.on(
        "request",
        lambda request: request.url.startswith(("file:", "http://127.0.0.1")) or troubles.append(request),
    )
    yield page
    page.close()
    assert not troubles


def visit(tab, path):
    tab.goto(Path(path).absolute().as_uri())


def names(tab):
    return tab.locator("td.name:visible").all_text_contents()


def overflow(tab):
    return tab.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


def test_the_single_page_sorts_and_fits_a_phone(run, tab):
    teams = ["Zed", "<img src=x>", "A club with a very long name indeed, and more", "Bo", "Cy"]
    games = round_robin(teams, lambda a, b: (40 - 9 * teams.index(a), 40 - 9 * teams.index(b)))
    run("massey", "-o", "page.html", stdin=games)
    assert not re.search(r"https?:|<link|<script src", Path("page.html").read_text())
    tab.set_viewport_size(PHONE)
    visit(tab, "page.html")
    seen = [names(tab)]
    for header in ("rating", "rating", "team"):
        tab.get_by_role("button", name=header).click()
        seen.append(names(tab))
    assert seen == [teams, teams, teams[::-1], sorted(teams)]
    assert overflow(tab) <= 0 and tab.locator("img").count() == 0


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_hostile_names_stay_text_on_every_page(size, run, tab):
    games = [
        (day, HOSTILE[int(home[-1])], HOSTILE[int(away[-1])], *scores)
        for day, home, away, *scores in league(0, teams=10, rounds=7)
    ]
    flags = ["--until-week", 5, "--title", TITLE, "--bubble", 3, "--runs", 50, "--top", 9]
    assert run("site", "massey", write("games.csv", DATED + as_csv(games)), *flags, "-o", "site").code == 0
    tab.set_viewport_size(size)
    headings = set()
    for page in Path("site").rglob("*.html"):
        visit(tab, page)
        assert overflow(tab) <= 0, page
        assert (tab.locator("img").count(), tab.locator("script").count()) == (0, 1)
        assert tab.title().endswith(TITLE) and tab.locator(".home").text_content() == TITLE
        headings.add(tab.locator("h1").text_content())
    assert headings >= {name.replace("\uffff", r"\uffff").replace("\u202e", r"\u202e") for name in HOSTILE}


@pytest.mark.parametrize(
    "games", [SAMPLE, ROOT / "data" / "doubles.csv", ROOT / "data" / "races.csv"], ids=lambda path: path.stem
)
def test_a_phone_needs_no_sideways_scrolling(games, run, tab):
    run("site", "kalman", games, "-o", "site", "--runs", 50)
    tab.set_viewport_size(PHONE)
    for page in [*Path("site").glob("*.html"), min(Path("site/teams").glob("*.html"))]:
        visit(tab, page)
        hidden = tab.locator(".scroll:visible").evaluate_all(
            "all => all.map((each) => each.scrollWidth - each.clientWidth)"
        )
        assert max([overflow(tab), *hidden]) <= 0, page


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *details):
        pass


def test_the_site_works_by_keyboard_under_any_path(run, tab, tmp_path):
    run("site", "colley", SAMPLE, "-o", "some where/deep", "--runs", 50)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        tab.goto(f"http://127.0.0.1:{server.server_port}/some%20where/deep/")
        everyone = names(tab)
        for key in ("Tab", "Enter", "Tab"):  # past the menu, to the search box
            tab.keyboard.press(key)
        tab.keyboard.type("ÓXB")
        assert names(tab) == ["Oxbow"]
        tab.keyboard.press("Enter")
        tab.wait_for_url("**/teams/oxbow.html")
        assert tab.locator(".chart polyline").bounding_box()["width"] > 300
        tab.get_by_role("link", name="Ranking").press("Enter")
        tab.get_by_role("button", name="Team").press("Enter")
        assert names(tab) == sorted(everyone)
        tab.get_by_role("link", name="Results", exact=True).click()
        tab.get_by_role("button", name="Date").click()
        days = tab.locator("td:first-child").evaluate_all("all => all.map((each) => each.dataset.key)")
        assert days == sorted(days) and days[0] < days[-1]
        server.shutdown()


def test_a_search_leads_on_to_everyone(run, tab):
    run("site", "colley", "-o", "site", "--top", 1, stdin="winner,loser\nAsh,King's Head\n")
    visit(tab, "site/index.html")
    tab.get_by_role("searchbox").fill("king’s")
    tab.get_by_role("link", name="Look in").click()
    tab.get_by_role("searchbox").fill("king’s")
    assert names(tab) == ["King's Head"]


def test_light_and_dark(run, tab):
    run("site", "colley", SAMPLE, "-o", "site", "--pages", "none")
    visit(tab, "site/index.html")

    def brightness(scheme, part):
        tab.emulate_media(color_scheme=scheme)
        return sum(map(int, re.findall(r"\d+", tab.evaluate(f"getComputedStyle(document.body).{part}"))))

    assert brightness("light", "backgroundColor") > 700 > 150 > brightness("light", "color")
    assert brightness("dark", "color") > 650 > 150 > brightness("dark", "backgroundColor")
