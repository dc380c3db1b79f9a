"""A file that cannot be ranked gets a sentence that says why, and never a wrong answer or a traceback."""

import gzip
import io
import random
import resource
import subprocess
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rankcli
from rankcli.read.tables import limits

from .support import DATED, HEADER, RANK, SAMPLE, by_team, wins, write


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", [], "games.csv is empty"),
        (HEADER, [], "a header but no games"),
        (HEADER + "A,B,,\n", [], "no played games"),
        (DATED + "2024-01-01,A,B,1,0\n", ["--since", "2025"], "No played games are left"),
        (DATED + "2024-01-01,A,B,1,0\n", ["--season", "1999"], "it has 2024"),
        (HEADER + "A,B,1,0\n", ["--where", "home=Z"], "the values are A"),
        (HEADER + "A,B,1,0\n", ["--where", "cup=1"], "it has home, away"),
        (HEADER + "A,B,1,0\n", ["--stat", "yard"], "it offers wins, points and margin"),
        (HEADER + "A,B,1,0\n", ["--only", "division=1"], "--teams"),
        (HEADER + "A,B,1,0\n", ["--column", "home=Hoem"], "Did you mean 'home'"),
        (HEADER + "A,B,1,0\n", ["--until-week", "2"], "no dates or weeks"),
        ("home,away,attendance\nA,B,100\n", [], "say who won"),
        ("Team,W,L\nA,3,1\nB,1,3\n", [], "hold the teams"),
        (
            "home,away,home_goals,away_goals,home_points,away_points\nA,B,2,1,3,0\n",
            [],
            "could both be home_score",
        ),
        ("away,home,result\nA,B,2-1\n", [], "--column away_first_score=3"),
        ("left,right,winner\nA,B,0\nB,C,1\n", [], "holds 0 and 1"),
        ("p1,p2,winner\nAnn,Bea,Ann\nAnn,Bea,Cy\n", [], "line 3, column 'winner': 'Cy'"),
        ("winner,loser,winner_score,loser_score\nA,B,1,2\n", [], "has the lower score"),
        ("home,away,score\nA,B,2-1\nB,C,02-Jan\n", [], "'02-Jan' is not a score"),
        ("home,away,result\nA,B,2-Jan\n", [], "formatted as text"),
        ("x,A,B,C\nA,,2,0\nB,1,,3\nC,0,2,\n", [], "a grid of teams"),
        ("game_id,team,points\n1,A,3\n1,B,2\n2,A,5\n", [], "line 4 has no one other row"),
        ('{"home": "A", "away": "B", "hg": 1, "ag": 0}\n{"home": "A", "aw\n', [], "line 2 is not valid JSON"),
        ("<!DOCTYPE html>\n<html><body>Not found</body></html>\n", [], "web page"),
    ],
)
def test_a_clear_error_and_the_old_output_kept(text, options, words, refusal):
    old = write("ranking.csv", "last week")
    message = refusal("massey", write("games.csv", text).name, *options, "-o", old)
    assert words in message and message.count("\n") == 1
    assert old.read_text() == "last week"


def test_a_missing_file_and_a_folder(refusal):
    assert "Cannot read nowhere.csv: no such file" in refusal("colley", "nowhere.csv")
    assert "is a directory" in refusal("colley", ".")


def test_column_overrules_what_was_recognised(answer):
    text = "home,away,home_score,away_score,x,y,weight\nA,B,1,0,0,5,9\n"
    result = answer(
        "massey", "--column", "home_score=x", "--column", "away_score=6", "--column", "weight=", stdin=text
    )
    assert (by_team(result), result["games"]) == ({"B": 2.5, "A": -2.5}, 1)


def test_a_bad_statistic_matters_only_when_it_is_used(answer, refusal):
    text = "t1,t2,s1,s2,yd1,yd2\nA,B,1,0,1oo,50\nB,C,1,0,,50\nC,A,2,0,-5,20\n"
    assert answer("keener", stdin=text)["notes"] == []
    assert "line 2, column 'yd1': '1oo'" in refusal("keener", "--stat", "yards", stdin=text)
    result = answer("keener", "--stat", "yards", stdin=text.replace("1oo", "100"))
    assert result["games"] == 2 and "blank" in result["notes"][0] and "counted as 0" in result["notes"][1]


def test_check_lists_every_problem_at_once(run):
    games = "".join(f"2024-01-{day:02},Rovers,Wanderers,{day},1\n" for day in range(1, 10))
    ran = run(
        "check",
        stdin=DATED
        + games
        + (
            "2024-01-01,Rovers,Wanderers,1,1\n2024-01-10,Rovers,Wanderes,2,0\n2024-01-05,Rovers,City,,\n"
            "2024-01-11,City,Town,1o,2\n2024-13-45,Town,Town,1,2\n2024-01-12,Hill,Dale,1,0\n\n"
        ),
    )
    assert ran.code == 1
    for words in (
        "line 11) repeats standard input line 2",
        "'Wanderes' (1 game, first in standard input line 12) may be 'Wanderers'",
        "line 13) has no result",
        "line 14, column 'home_score'",
        "line 15, column 'home': 'Town' plays itself",
        "line 15, column 'date'",
        "2 groups",
    ):
        assert words in ran.err
    assert "16 rows: 12 with results, 1 fixture, 2 unreadable" in ran.out and "(empty): line 17" in ran.out


def test_check_suggests_abbreviations_and_finds_blanks(answer):
    notes = answer(
        "check",
        stdin=(
            "t1,t2,s1,s2,yd1,yd2\nManchester United,Leeds,1,0,5,4\nMan Utd,Hull,2,0,,3\n"
            "Leeds FC,Hull,1,1,2,2\n"
        ),
    )["notes"]
    assert (
        len(notes) == 4
        and "Man Utd" in notes[0]
        and "Leeds FC" in notes[1]
        and "yards is blank in 1 game: standard input line 3" in notes[2]
    )


def test_what_could_change_a_ranking_is_a_note_in_it(answer):
    text = SAMPLE.read_text()
    first = text.splitlines()[1]
    for changed, words in (
        (text.replace(first, ",".join(first.split(",")[:5])), "has no result, although later games do"),
        (text + first + "\n", "repeats"),
        (text.replace("Pinecrest", "Pinecrset", 1), "may be 'Pinecrest'"),
        (text.replace("Pinecrest", "Pinecrest.", 1), "may be 'Pinecrest'"),
    ):
        assert [words in note for note in answer("colley", stdin=changed)["notes"]] == [True]


def test_a_teams_file_vouches_for_names_that_are_alike(answer):
    text = wins(*["Nigeria>Ghana"] * 8, "Niberia>Ghana")
    assert len(answer("colley", stdin=text)["notes"]) == 1
    teams = write("teams.csv", "team,region\nNigeria,West\nNiberia,West\n")
    assert answer("colley", "--teams", teams, stdin=text)["notes"] == []


def damaged(data, dice):
    data = bytearray(data)
    for _ in range(dice.randint(1, 6)):
        at = dice.randrange(len(data))
        junk = dice.choice(
            [
                b"",
                b'"',
                b",",
                b"\n",
                b"\r",
                b"\x00",
                b"\xff",
                b"-",
                b"1e999",
                b"#",
                b"{",
                b"\t",
                b"9" * 30,
                b"\xc2\xb2",
                dice.randbytes(2),
            ]
        )
        data[at : at + dice.choice([0, 1, 1, 5, 40])] = junk
        data = data or bytearray(b" ")
    return bytes(data[: dice.choice([None, None, dice.randrange(len(data))])])


def samples():
    frame, parquet, workbook = pd.read_csv(SAMPLE).iloc[::5], io.BytesIO(), io.BytesIO()
    frame.to_parquet(parquet)
    frame.to_excel(workbook)
    texts = [
        frame.to_csv(index=False),
        frame.to_json(orient="records", lines=True),
        "Wk,Date,Winner,Pts,,Loser,Pts\n1,Sep 4,(1) A,3,@,B,1\n2,Sep 11,B,2,N,C,2\nFinal,Jan 3,C,9,,A,1\n",
        "season,game_id,team,pts,wl\n2020,1,A,3,W\n2020,1,B,2,L\n2021,2,A,1,L\n2021,2,C,4,W\n",
        "date,home,away,result,weight\n13/01/24,A,B,1-0,2\n20/01/24,B,C,P-P,1\n27/01/24,C,A,3-0 ff,1\n",
        "home,away,home_wins,away_wins\nA,B,4,3\nB,C,0,2\n",
    ]
    return [
        *(text.encode() for text in texts),
        gzip.compress(texts[0].encode(), mtime=0),
        parquet.getvalue(),
        workbook.getvalue(),
    ]


SAMPLES = samples()


@settings(max_examples=600)
@given(st.integers(0, 2**32))
def test_a_damaged_file_gives_a_result_or_a_clear_error(seed):
    dice = random.Random(seed)
    data = io.BytesIO(damaged(dice.choice(SAMPLES), dice))
    job = dice.choice(
        [
            rankcli.check,
            rankcli.standings,
            lambda source, quiet: rankcli.rank(
                source, dice.choice(["keener", "elo", "massey", "kalman"]), quiet=quiet
            ),
        ]
    )
    try:
        assert job(data, quiet=True).render("json")
    except rankcli.DataError as error:
        assert len(str(error)) > 15


def bomb():
    return gzip.compress(HEADER.encode()) + gzip.compress(b"A,B,1,0\n" * (1 << 20)) * (
        limits.BYTES // (8 << 20) + 1
    )


def workbook_bomb():
    data = io.BytesIO()
    with (
        zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as part,
    ):
        for _ in range((limits.OBJECT_BYTES >> 20) + 1):
            part.write(bytes(1 << 20))
    return data.getvalue()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (bomb, "1,024 MB once unpacked"),
        (workbook_bomb, "256 MB once unpacked"),
        (lambda: "," * 3_000_000 + "\n", "the limit is 2,000"),
        (
            lambda: wins(*["A>B"] * 200, "A>" + "x" * (limits.CELL + 1)),
            "line 202 has a cell of more than 1,000,000",
        ),
        (lambda: wins("A>" + "x" * 501), "limit of 500 characters"),
    ],
)
def test_limits_under_a_memory_cap(make, words):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))

    ran = subprocess.run(
        [RANK, "colley", write("big", make())], capture_output=True, text=True, preexec_fn=cap
    )
    assert (ran.returncode, words in ran.stderr) == (1, True), ran.stderr
