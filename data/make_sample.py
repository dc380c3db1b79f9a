"""Write the simulated samples, the same every time: a league, a race series and a doubles club."""

import csv
import random
from datetime import date, timedelta
from pathlib import Path

SEED = 2026
OPENING_DAY = date(2026, 9, 5)
WEEKS_PLAYED, WEEKS = 14, 18
HOME_EDGE = 0.2
DIVISIONS = {
    ("Coast", "North"): ["Ashford", "Brinemouth", "Cold Harbor", "Dunmere"],
    ("Coast", "South"): ["Eastwick", "Foxglove", "Gull Point", "Heron Bay"],
    ("Inland", "Hills"): ["Ironvale", "Juniper", "Kestrel", "Larkspur"],
    ("Inland", "Plains"): ["Millbrook", "Northgate", "Oxbow", "Pinecrest"],
}
STATS = ("score", "yards", "turnovers", "possession")
PLAYERS = ["Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kit", "Lena"]
KARTS = ["Comet", "Dart", "Hornet", "Rocket"]


def pairings(teams: list[str], week: int) -> list[tuple[str, str]]:
    """The circle method: one team stays put while the others rotate."""
    turn = week % (len(teams) - 1)
    circle = [teams[0], *teams[1 + turn :], *teams[1 : 1 + turn]]
    pairs = zip(circle[: len(teams) // 2], reversed(circle), strict=False)
    return [
        (a, b) if (table + week * (table == 0) + week // 15 * (table > 0)) % 2 else (b, a)
        for table, (a, b) in enumerate(pairs)
    ]


def play(edge: float, dice: random.Random) -> tuple[int, int, int, float]:
    """One side's points, yards, turnovers and minutes, from eleven drives."""
    points = yards = turnovers = 0
    for _ in range(11):
        drive = dice.gauss(30 + 9 * edge, 26)
        lost = dice.random() < 0.12 - 0.03 * edge
        yards += round(min(max(drive, 0), 75))
        turnovers += lost
        points += 0 if lost else 7 if drive > 50 else 3 if drive > 36 else 0
    return points, yards, turnovers, 12 + yards / 20 + dice.random() * 4


def season() -> list[list[object]]:
    dice = random.Random(SEED)
    teams = [team for division in DIVISIONS.values() for team in division]
    offense, defense = ({team: dice.gauss(0, 0.45) for team in teams} for _ in range(2))
    rows: list[list[object]] = []
    for week in range(WEEKS):
        for table, (home, away) in enumerate(pairings(teams, week)):
            neutral = table == 0 and week % 6 == 5
            day = OPENING_DAY + timedelta(days=7 * week + (table >= 4))
            figures: list[object] = [""] * 8
            if week < WEEKS_PLAYED:
                edge = 0 if neutral else HOME_EDGE
                ours, theirs = (
                    play(offense[home] - defense[away] + edge, dice),
                    play(offense[away] - defense[home] - edge, dice),
                )
                seconds = round(3600 * ours[3] / (ours[3] + theirs[3]))
                clocks = [f"{held // 60}:{held % 60:02}" for held in (seconds, 3600 - seconds)]
                figures = [
                    *(figure for pair in zip(ours[:3], theirs[:3], strict=True) for figure in pair),
                    *clocks,
                ]
            rows.append([day, week + 1, home, away, str(neutral).lower(), *figures])
    return rows


def races() -> list[list[object]]:
    """Karts are drawn by lot and differ in pace. The last race is still to come."""
    dice = random.Random(SEED)
    pace = {name: dice.gauss(0, 1) for name in PLAYERS} | {kart: dice.gauss(0, 0.6) for kart in KARTS}
    rows: list[list[object]] = []
    for race in range(1, 22):
        field = list(zip(dice.sample(PLAYERS, 8), KARTS * 2, strict=True))
        form = {name: pace[name] + pace[kart] + dice.gauss(0, 1) for name, kart in field}
        stopped = {name for name, _ in field if dice.random() < 0.05}
        if race < 21:
            field.sort(key=lambda entry: (entry[0] in stopped, -form[entry[0]]))
        for place, (name, kart) in enumerate(field, 1):
            finish = "" if race == 21 else "DNF" if name in stopped else place
            rows.append([OPENING_DAY + timedelta(weeks=race - 1), race, name, kart, finish])
    return rows


def doubles() -> list[list[object]]:
    """Six games to 11 each week, with partners drawn by lot."""
    dice = random.Random(SEED)
    skill = {name: dice.gauss(0, 0.06) for name in PLAYERS}
    rows: list[list[object]] = []
    for game in range(96):
        a, b, c, d = dice.sample(PLAYERS, 4)
        chance, points = 0.5 + skill[a] + skill[b] - skill[c] - skill[d], [0, 0]
        while max(points) < 11 or abs(points[0] - points[1]) < 2:
            points[dice.random() > chance] += 1
        rows.append([OPENING_DAY + timedelta(weeks=game // 6), f"{a} / {b}", f"{c} / {d}", *points])
    return rows


def write(folder: Path) -> None:
    header = [
        "date",
        "week",
        "home",
        "away",
        "neutral",
        *(f"{side}_{stat}" for stat in STATS for side in ("home", "away")),
    ]
    teams = [[team, *section] for section, members in DIVISIONS.items() for team in members]
    for name, rows in (
        ("games.csv", [header, *season()]),
        ("teams.csv", [["team", "conference", "division"], *teams]),
        ("races.csv", [["date", "race", "driver", "kart", "place"], *races()]),
        ("doubles.csv", [["date", "team1", "team2", "score1", "score2"], *doubles()]),
    ):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    write(Path(__file__).parent)
