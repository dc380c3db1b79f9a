"""The habits of other sports and sites."""

import pytest

from .support import BODY, HEADER, dated, read, rows_of, wins


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Home,Score,Away\nA,2-1,B\nB,15:00,A\nA,19:45,C\n",
            [("A", "B", 2, 1), ("B", "A", None, None), ("A", "C", None, None)],
        ),
        ("Heim,Ergebnis,Gast\nA,28:27,B\nB,21:25,A\n", [("A", "B", 28, 27), ("B", "A", 21, 25)]),
        ("Home,Away,Score,Home Points,Away Points\nA,B,17-17,3,2\n", [("A", "B", 17, 17)]),
        (
            "Winner,Loser,WPts,LPts,Wsets,Lsets,Comment\nA,B,7,90,2,1,\nB,C,90,8,0,1,Retired\n",
            [("A", "B", 2, 1), ("B", "C", None, None)],
        ),
        (
            "Tm,,Opp,W/L,R,RA,GB\nNYY,,SFG,W,5,0,Tied\nNYY,@,BAL,W,4,1,1.0\n",
            [("NYY", "SFG", 5, 0), ("BAL", "NYY", 1, 4)],
        ),
        (
            "Team,Opponent,Result\nA,at B,W 3-1\nA,B,L 2-1\nA,vs. C,W 2-1\n",
            [("B", "A", 1, 3), ("A", "B", 1, 2), ("A", "C", 2, 1)],
        ),
        ("t1,s1,t2,s2\nA,3,@B,1\n@A,2,B,0\n", [("B", "A", 1, 3), ("A", "B", 2, 0)]),
        (wins("@ann>@bea", "@bea>Cy"), [("@ann", "@bea", 1), ("@bea", "Cy", 1)]),
        (
            "Winner,Loser,Draw,Method\nA,B,No,KO\nB,C,Yes,\nC,A,,Split draw\n",
            [("A", "B", 1), ("B", "C", 0.5), ("C", "A", 0.5)],
        ),
        ("t1,s1,t2,s2,home_team\nAsh,1,None,0,None\n", [("None", "Ash", 0, 1)]),
        ("Winner,Loser,Result\nAnn,Bea,Fall 1:52\n", [("Ann", "Bea", 1)]),
        (
            "Home,Score,Away\nQatar qa,0–2,ec Ecuador\nEcuador ec,1–1,nl Holland\n",
            [("Qatar", "Ecuador", 0, 2), ("Ecuador", "Holland", 1, 1)],
        ),
        ("Team,Opponent,Result,Score\nA,B,L,3-1\n", [("A", "B", 1, 3)]),
        (
            'Player 1,Player 2,Score\nAnn,Bob,"4-6, 6-3, 7-6(2)"\nBob,Cy,1-6 2-6\n',
            [("Ann", "Bob", 2, 1), ("Bob", "Cy", 0, 2)],
        ),
        (
            "home,away,hg,ag,status\nA,B,1,0,In Progress\nB,C,1,0,no forfeit\n",
            [("A", "B", None, None), ("B", "C", 1, 0)],
        ),
        (HEADER + "A,B,1,0\nA,- Bye -,,\nB,Bye 1,3,0\n1st Place,Winner Game 2,,\n", [("A", "B", 1, 0)]),
        ("Home,Away,hg,ag,Location\nX,Y,1,0,A\nY,X,2,0,B\n", [("X", "Y", 1, 0), ("Y", "X", 2, 0)]),
        ("team_1,team_2,result_1,result_2\nX,Y,13,16\n", [("X", "Y", 13, 16)]),
        (
            '{"rounds": [{"name": "1", "matches": [{"team1": "X", "team2": "Y", "score": {"ft": [1, 0]}}]}]}',
            [("X", "Y", 1, 0)],
        ),
    ],
)
def test_the_habits_of_other_sports_and_sites(text, expected):
    games = read(text)
    assert (rows_of(games), games.notes, games.forfeit.any()) == (expected, (), False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Weight,Winner,Loser\n125,Ann,Bea\n133,Bea,Cy\n", "weight class"),
        (
            "Date,Team,Opponent,GF,GA\n2023-08-12,Arsenal,Forest,2,1\n2023-08-12,Nottingham,Arsenal,1,2\n",
            "'Forest' is 'Nottingham'",
        ),
        (HEADER + "Ash,Birch,2,1\nAsh,Cedar,2,1\nStandings,,,\nAsh,2,2,0\n", "a number for a team's name"),
        (HEADER + BODY + "Ash,Cedar,-1,-1\n", "same negative score"),
        (dated(*(f"2024-09-{day}" for day in range(10, 16)), "2042-09-17"), "line 8) is dated"),
        (dated("2024-01-09", "15/09/2024"), "swapped their day and month"),
        (wins("The Swan>Oak", "Oak>The Swan", "Swan>Oak"), "may be 'The Swan'"),
        ("winner,loser,score\nA,B,6-1 6-2\nB,C,W/O\n", "forfeit"),
    ],
)
def test_doubts_are_notes(text, words, answer):
    assert words in answer("colley", stdin=text)["notes"][0]
