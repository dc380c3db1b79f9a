"""Roles from the values: the games that were written, or a refusal, and never other games."""

import io
import random
import re
import shlex
from datetime import date, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from rankcli import DataError
from rankcli.read import vocabulary
from rankcli.read.files import read_files
from rankcli.text import squash

from .support import as_csv, by_team, read, rows_of

NAMES = ["Ash", "Birch Town", "São Tomé", "Miami (FL)", "49ers", "Oak, East", "京都", "Elm 2", "Łódź", "Fir"]
DECOYS = {
    "date": lambda dice, row, game: (date(2024, 1, 13) + timedelta(row // 2)).strftime("%d.%m.%Y"),
    "row": lambda dice, row, game: row + 1,
    "round": lambda dice, row, game: row // 2 + 1,
    "crowd": lambda dice, row, game: dice.randint(700, 9000),
    "court": lambda dice, row, game: dice.randint(1, 4),
    "referee": lambda dice, row, game: dice.choice(["Lee", "Kim", "Ray", "Jo"]),
    "kick-off": lambda dice, row, game: dice.choice(["15:00", "17:30", "19:45"]),
    "ground": lambda dice, row, game: f"{game[0]} Park",
    "year": lambda dice, row, game: 2024,
    "blank": lambda dice, row, game: "",
}


def random_file(seed):
    """A league under invented headers or none, and the games in it."""
    dice = random.Random(seed)
    teams, top = dice.sample(NAMES, dice.randint(3, 8)), dice.choice([4, 30, 120])
    games = [
        (*dice.sample(teams, 2), dice.randint(0, top), dice.randint(1, top))
        for _ in range(dice.randint(4, 40))
    ]
    columns = {"first": [game[0] for game in games], "second": [game[1] for game in games]}
    form = dice.choice(["two columns", "one cell", "winner"])
    if form == "two columns":
        columns |= {"ours": [game[2] for game in games], "theirs": [game[3] for game in games]}
    elif form == "one cell":
        columns["score"] = [f"{game[2]}-{game[3]}" for game in games]
    else:
        games = [(home, away, ours >= theirs) for home, away, ours, theirs in games]
        columns["winner"] = [home if won else away for home, away, won in games]
    for decoy in dice.sample(list(DECOYS), dice.randint(0, 4)):
        columns[decoy] = [DECOYS[decoy](dice, row, game) for row, game in enumerate(games)]
    order = dice.sample(list(columns), len(columns))
    # Nothing in a file can say whose score is whose, but that they come in the order of the names.
    for one, other in (("first", "second"), ("ours", "theirs")):
        if one in order and order.index(one) > order.index(other):
            order = [{one: other, other: one}.get(name, name) for name in order]
    headers = ["".join(dice.choices("qzkxäöñ", k=6)) for _ in order]
    rows = list(zip(*map(columns.get, order), strict=True))
    return as_csv([headers] * (dice.random() < 0.7) + rows, dice.choice(",;\t")), games


@settings(max_examples=400)
@given(st.integers(0, 2**32))
@example(3992)
def test_unknown_headers_give_the_same_games_or_a_refusal(seed):
    text, games = random_file(seed)
    try:
        found = read(text)
    except DataError as error:
        assert "--column" in str(error)
        return
    assert sorted(rows_of(found)) == sorted(games)
    assert not found.venues_known
    # The note's flags give the same games, and settle the guess.
    flags = shlex.split(re.search("confirm it with (.*) or overrule", found.notes[0])[1])[1::2]
    pinned = read(text, column=flags)
    assert rows_of(pinned) == rows_of(found) and found.notes[0] not in pinned.notes


def test_most_of_those_files_are_read():
    def is_read(seed):
        try:
            return bool(read(random_file(seed)[0]))
        except DataError:
            return False

    assert sum(map(is_read, range(100))) >= 75


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("hero,zero\nA,B\nB,C\n", 2),
        ("us,them,p,q,r\nA,B,3,1,2\nB,C,2,1,4\nA,C,4,0,1\n", 2),
        ("us,them,toss up,best\nA,B,B,A\nB,C,B,B\nA,C,C,A\n", 1),
    ],
)
def test_every_flag_that_is_offered_works(text, readings, run, answer):
    ran = run("colley", stdin=text)
    offered = [shlex.split(flags) for flags in ran.err.partition(": --column")[2].split("; or --column")]
    rankings = [
        by_team(answer("colley", "--column", *flags, stdin=text), "rank") for flags in offered if flags
    ]
    rankings = rankings or [by_team(answer("colley", stdin=text), "rank")]
    assert len(rankings) == readings and {"A": 1, "B": 2, "C": 3} in rankings


def test_no_flags_are_offered_for_a_list_of_fixtures(refusal):
    message = refusal("colley", stdin="Koti,Vieras,Yleisö\nA,B,410\nB,C,388\nC,A,502\n")
    assert "say who won" in message and "=Koti" not in message


def test_headers_say_whose_score_is_whose_when_they_can():
    text = "Koti,Vieras,Maalit Vieras,Maalit Koti\nAsh,Birch,1,3\nBirch,Cedar,0,2\nCedar,Ash,4,1\n"
    assert rows_of(read(text))[0] == ("Ash", "Birch", 3, 1)


def test_only_a_header_makes_a_side_the_host():
    body = "Ash,Birch,3-1\nBirch,Cedar,0-2\nCedar,Ash,1-1\n"
    assert read("Fix_HomeTeam,Fix_AwayTeam,Wynik\n" + body).venues_known
    assert not read("Pierwszy,Drugi,Wynik\n" + body).venues_known


def test_a_bad_cell_under_unknown_headers_is_an_error_with_its_line():
    text = "Koti,Vieras,Tulos\n" + "Ash,Birch,3-1\nBirch,Cedar,0-2\nCedar,Ash,1-1\n" * 2 + "Ash,Cedar,2-1?\n"
    assert "line 8, column 'Tulos'" in read_files([io.StringIO(text)]).problems[0]


def test_every_header_word_is_spelt_as_headers_are_compared():
    lists = [
        *vocabulary.RACE_FILE.values(),
        *vocabulary.SINGLES.values(),
        *vocabulary.NAME_PARTS,
        *(words for sides in vocabulary.SIDES.values() for words in sides),
        vocabulary.MEMBERS,
    ]
    assert [word for words in lists for word in words.split() if squash(word) != word] == []
