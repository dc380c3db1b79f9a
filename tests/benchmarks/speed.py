"""Time whole processes against pandas and other libraries, and print the tables of docs/performance.md."""

import argparse
import compileall
import os
import platform
import shutil
import statistics
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from timing import (
    HEADERS,
    HERE,
    ROOT,
    WORK,
    Timing,
    against_pandas,
    league,
    measure,
    show,
    yardstick,
)

RANK = str(Path(sys.executable).with_name("rank"))
MATRIX = ["keener", "markov", "colley", "od", "bt", "massey"]
PEERS = {
    "evalica": ["keener", "markov", "bt", "elo"],
    "rankit": ["keener", "markov", "colley", "od", "massey", "elo"],
    "choix": ["bt"],
}
RACE_PEERS, RACE_METHODS = ["openskill", "trueskill"], ["bt", "elo", "glicko", "kalman"]
ALL = [*MATRIX, "elo", "glicko", "poisson", "kalman"]
HARD_SHAPES = ["ladder", "chain", "knockout", "groups"]


def start_up(repeats: int) -> None:
    completion = {"_RANK_COMPLETE": "bash_complete", "COMP_WORDS": "rank k", "COMP_CWORD": "1"}
    timings = yardstick() | {
        "rank --help": Timing([RANK, "--help"]),
        "completion": Timing([RANK], environment=completion),
    }
    measure(timings, 3 * repeats)
    show("Start-up, against importing pandas", [against_pandas(timings, name) for name in timings], HEADERS)


def ranking(name: str, repeats: int, with_peers: bool) -> None:
    path, small = league(name), name == "season"
    methods = MATRIX if name == "10m" else ALL
    timings = yardstick() if small else yardstick(f"import pandas; pandas.read_csv({path!r})")
    # The other libraries' scripts write CSV too.
    timings |= {
        method: Timing([RANK, method, path, *["--format", "csv"] * (not small)]) for method in methods
    }
    if not small:
        timings["colley, as a table"] = Timing([RANK, "colley", path])
    ours = list(timings)
    if with_peers := with_peers and name != "10m":
        timings |= {
            (peer, method): Timing([peer_python(), str(HERE / "peer.py"), peer, method, path], capped=True)
            for peer in PEERS
            for method in PEERS[peer]
        }
    measure(timings, {"season": 2 * repeats, "10m": (repeats + 1) // 2}.get(name, repeats))
    title = f"{name}, against {'importing pandas' if small else 'pandas.read_csv'}"
    show(title, [against_pandas(timings, each) for each in ours], HEADERS)
    if with_peers:
        rows = [
            peer_row(peer, method, path, timings)
            for method in methods
            for peer in PEERS
            if method in PEERS[peer]
        ]
        show(f"{name}, other libraries", rows, ["method", "library", "seconds", "MB", "× rank", "agreement"])


def shapes(repeats: int) -> None:
    timings = {
        (method, shape): Timing([RANK, method, league(shape), "--format", "csv"])
        for method in ALL
        for shape in ("mixed", *HARD_SHAPES)
    }
    measure(timings, (repeats + 1) // 2)
    rows = [
        [
            method,
            mixed := timings[method, "mixed"].seconds,
            *(timings[method, shape].seconds / mixed for shape in HARD_SHAPES),
        ]
        for method in ALL
    ]
    show("20,000 games, against a mixed schedule", rows, ["", "mixed, seconds", *HARD_SHAPES])


def forecasts(repeats: int, data: Path) -> None:
    if not (path := data.resolve() / "internationals.csv").exists():
        print(f"\nForecasts were not timed, because there is no {path}.")
        return
    timings = yardstick() | {
        method: Timing([RANK, "predict", method, str(path), "--game", "Brazil", "Japan"]) for method in ALL
    }
    measure(timings, (repeats + 1) // 2)
    show("predict, against importing pandas", [against_pandas(timings, name) for name in timings], HEADERS)


def title_odds(repeats: int, data: Path) -> None:
    games, teams = data.resolve() / "nflverse-games.csv", data.resolve().parent / "leagues" / "nfl-teams.csv"
    if not (games.exists() and teams.exists()):
        print(f"\nSeasons were not timed, because they need {games} and {teams}.")
        return
    league = [str(games), "--rules", "nfl", "--teams", str(teams)]
    timings = yardstick() | {
        "standings": Timing([RANK, "standings", *league, "--season", "2023"]),
        "simulate kalman, from one season": Timing(
            [RANK, "simulate", "kalman", *league, "--season", "2023", "--until-week", "9"]
        ),
        "simulate kalman, from 25 seasons": Timing(
            [RANK, "simulate", "kalman", *league, "--until", "2023-11-07"]
        ),
    }
    measure(timings, repeats)
    show(
        "10,000 half NFL seasons with playoffs", [against_pandas(timings, name) for name in timings], HEADERS
    )


def sites(repeats: int, data: Path) -> None:
    def site(*arguments: str) -> Timing:
        return Timing([RANK, "site", *arguments, "-o", "site"], writes="site")

    timings = yardstick()
    if (season := data.resolve() / "cfbd-2021.csv").exists():
        for method in ("colley", "kalman"):
            timings[f"{method}, a whole college season"] = site(method, str(season))
            timings[f"{method}, with five weeks to come"] = site(method, str(season), "--until-week", "9")
    timings |= {
        f"colley, {name}": site("colley", league(name)) for name in ("100 teams", "400 teams", "1,600 teams")
    }
    measure(timings, repeats)
    show("A site, against importing pandas", [against_pandas(timings, name) for name in timings], HEADERS)


def races(repeats: int, with_peers: bool) -> None:
    path, peers = league("races"), RACE_PEERS * with_peers
    timings = {method: Timing([RANK, method, path, "--format", "csv"]) for method in RACE_METHODS}
    # A capped peer that is slow runs once, which would flatter our best of several where the ratio is close.
    timings |= {
        peer: Timing([peer_python(), str(HERE / "peer.py"), peer, "", path], capped=peer != "openskill")
        for peer in peers
    }
    for method in ("bt", "kalman"):
        timings[f"{method}, one race of 20,000"] = Timing(
            [RANK, method, league("marathon"), "--format", "csv"]
        )
    measure(timings, repeats)
    rows = [
        [
            name,
            each.failure or f"{each.seconds:.2f}",
            round(each.megabytes),
            *(timings[peer].seconds / each.seconds for peer in peers if name in RACE_METHODS),
        ]
        for name, each in timings.items()
    ]
    show("100,000 contests of eight", rows, ["", "seconds", "MB", *(f"{peer} ÷ this" for peer in peers)])


@cache
def peer_python() -> str:
    python = WORK / "peers" / "bin" / "python"
    packages = [f"pandas=={version('pandas')}", *PEERS, *RACE_PEERS]
    if not (ready := WORK / "peers" / "ready").exists() or ready.read_text() != str(packages):
        subprocess.run([sys.executable, "-m", "venv", WORK / "peers"], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
        ready.write_text(str(packages))
    return str(python)


def peer_row(peer: str, method: str, path: str, timings: dict[object, Timing]) -> list[object]:
    theirs = timings[peer, method]
    if theirs.failure:
        return [method, peer, None, round(theirs.megabytes), None, theirs.failure]
    # evalica rates wins alone.
    ours = Timing([RANK, method, path, "--format", "csv", *["--stat", "wins"] * (peer == "evalica")])
    ours.run()
    mine, other = ours.ratings(), theirs.ratings()
    pairs = [(mine[team], other[team]) for team in mine]
    correlation = statistics.correlation(*zip(*pairs, strict=True))
    gaps = [a - b for a, b in pairs]
    miss = (max(gaps) - min(gaps)) / (max(mine.values()) - min(mine.values()))
    agreement = f"same to {max(miss, 1e-15):.0e}" if miss < 1e-3 else f"r = {correlation:.3f}"
    if (peer, method) in (("evalica", "elo"), ("rankit", "colley"), ("rankit", "massey")) and miss >= 1e-3:
        sys.exit(f"{peer}'s {method} has the same definition as ours, but differs by {miss:.1e} of the range")
    return [
        method,
        peer,
        theirs.seconds,
        round(theirs.megabytes),
        theirs.seconds / timings[method].seconds,
        agreement,
    ]


def ragged(repeats: int) -> None:
    timings: dict[object, Timing] = {}
    for name in ("1m", "10m"):
        whole = Path(league(name))
        timings[name, "none"] = Timing([RANK, "colley", str(whole)])
        for oddity, line in (("footer", b"Exported today\n"), ("short row", b"2021-09-05,Team 1,Team 2\n")):
            if not (path := WORK / f"{name}-{oddity}.csv").exists():
                shutil.copy(whole, path)
                with path.open("ab") as file:
                    file.write(line)
            timings[name, oddity] = Timing([RANK, "colley", str(path)])
    measure(timings, (repeats + 1) // 2)
    rows = [
        [name, oddity, each.seconds, round(each.megabytes), each.seconds / timings[name, "none"].seconds]
        for (name, oddity), each in timings.items()
    ]
    show("colley, with one odd row", rows, ["games", "odd row", "seconds", "MB", "× none"])


def scaling(repeats: int) -> None:
    jobs = [
        "check",
        "massey --intervals",
        "colley --intervals",
        "history colley",
        "history elo",
        "explain elo --team",
        "explain massey --team",
        "backtest -m elo",
        "backtest -m massey",
        "backtest -m kalman",
    ]
    sizes = ("10k", "100k")
    timings = {
        (job, size): Timing([RANK, *job.split(), *["Team 1"] * job.endswith("--team"), league(size)])
        for job in jobs
        for size in sizes
    }
    measure(timings, max(1, repeats // 2))
    rows = [
        [
            job.removesuffix(" --team"),
            *(seconds := [timings[job, size].seconds for size in sizes]),
            seconds[1] / seconds[0],
        ]
        for job in jobs
    ]
    show(
        "Other commands, at ten times the games and teams",
        rows,
        ["", "seconds, 10k", "seconds, 100k", "ratio"],
    )


def main() -> None:
    parts = [
        "start-up",
        "season",
        "1m",
        "10m",
        "shapes",
        "forecasts",
        "odds",
        "site",
        "races",
        "ragged",
        "scaling",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each command; the best is shown")
    parser.add_argument("--no-peers", action="store_true", help="leave out the other libraries")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="real seasons")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(unknown)}")
    WORK.mkdir(exist_ok=True)
    compileall.compile_dir(ROOT / "rankcli", quiet=1)  # as pip does on install
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "pandas", "pyarrow"))
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {libraries}")
    special = {
        "start-up": lambda: start_up(arguments.repeats),
        "scaling": lambda: scaling(arguments.repeats),
        "ragged": lambda: ragged(arguments.repeats),
        "races": lambda: races(arguments.repeats, not arguments.no_peers),
        "shapes": lambda: shapes(arguments.repeats),
        "odds": lambda: title_odds(arguments.repeats, arguments.data),
        "site": lambda: sites(arguments.repeats, arguments.data),
        "forecasts": lambda: forecasts(arguments.repeats, arguments.data),
    }
    for part in arguments.parts or parts:
        special.get(part, lambda part=part: ranking(part, arguments.repeats, not arguments.no_peers))()
        for output in WORK.glob("output-*"):
            output.unlink()


if __name__ == "__main__":
    main()
