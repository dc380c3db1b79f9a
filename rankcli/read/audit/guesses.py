"""The record of what the reader took for granted, with the evidence and the flags that overrule it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from rankcli.errors import UsageError
from rankcli.settings.options import assignment
from rankcli.text import listing, quoted, suggestion

# What --assume can settle: each topic's two readings.
TOPICS = {
    "zeros": {"fixtures": "0-0 stands for a game not yet played", "draws": "0-0 is a draw"},
    "blanks": {
        "fixtures": "a game with no winner is not yet played",
        "draws": "a game with no winner is a draw",
    },
    "scoreless": {
        "wins": "a game with a winner and no score was played",
        "fixtures": "a game with no score is not yet played",
    },
    "unfinished": {
        "fixtures": "a game that is marked as not completed has no result yet",
        "results": "a result stands, though its game is marked as not completed",
    },
    "level": {"settled": "the named winner takes a level score", "draws": "a level score is a draw"},
    "brackets": {
        "half-time": "brackets after a level score hold the half-time score",
        "shoot-out": "brackets after a level score hold a shoot-out",
    },
    "clocks": {
        "times": "a score such as 15:30 is a kick-off time",
        "scores": "a cell such as 15:30 is a score",
    },
    "dots": {
        "decimals": "a score such as 12.8 is a decimal",
        "goals-behinds": "a score such as 12.8 is 12 goals and 8 behinds, or 80 points",
    },
    "scores": {
        "as-listed": "scores are in the order of the sides",
        "winner-first": "the winner's score is written first",
    },
    "winner": {"high-score": "the higher score wins", "low-score": "the lower score wins"},
    "clashes": {
        "winner": "the named winner counts for more than the score",
        "score": "the score counts for more than the named winner",
    },
    "wins": {
        "series": "each side's wins are the score of one match",
        "games": "each win is a game of its own",
    },
    "results": {
        "own": "won and lost are for the club that the rows are about",
        "first": "won and lost are for the first side",
    },
    "dashes": {
        "goals-points": "one side's 2-14 is two goals and 14 points, or 20",
        "unknown": "one side's 2-14 is an error",
    },
    "ones": {"first": "1 means that the first side won", "second": "1 means that the second side won"},
    "names": {
        "as-written": "a rank or mark beside a name is part of it",
        "bare": "a rank or mark beside a name is not part of it",
    },
    "spellings": {
        "joined": "two spellings are one team",
        "apart": "each spelling is a team of its own",
    },
    "mirrors": {
        "once": "two entries that mirror each other are one game",
        "twice": "entries that mirror each other are separate games",
    },
    "repeats": {"once": "rows that repeat each other are one game", "each": "each row is a game of its own"},
    "order": {"oldest-first": "the rows run oldest first", "newest-first": "the rows run newest first"},
    "century": {
        "20": "every year of two digits starts with 20",
        "19": "a year of two digits may start with 19",
    },
    "grid": {"scores": "a number in the grid is a score", "wins": "a number in the grid counts wins"},
    "sides": {
        "members": "a side such as Ana / Ben is several players",
        "whole": "a side such as Ana / Ben is one team",
    },
    "stacks": {
        "partners": "names one below another are partners",
        "games": "each row is a game of its own",
    },
    "unplaced": {
        "last": "an entrant with no result did not finish",
        "absent": "an entrant with no result did not take part",
    },
    "starters": {
        "placed": "a place in figures stands, even for one who did not start",
        "absent": "one who did not start has no place, whatever figure is given",
    },
    "namesakes": {
        "apart": "entrants with one name in one contest are different people",
        "joined": "entrants with one name in one contest are one person",
    },
    "practice": {
        "skipped": "practice and qualifying do not count",
        "contests": "practice and qualifying are contests too",
    },
    "parts": {
        "joined": "the rows are parts of contests, of which only the whole counts",
        "contests": "each part is a contest of its own",
    },
    "times": {"gaps": "the times below a winner's are gaps", "whole": "each time is the entrant's own"},
    "nameless": {"errors": "a result with no name is an error", "skipped": "an entrant needs a name"},
    "solos": {"errors": "a contest with one entrant is an error", "skipped": "a contest needs two entrants"},
}


@dataclass(frozen=True)
class Guess:
    """It `matters` if it changed the counts or the order, and is then a note in every command."""

    file: str
    claim: str
    evidence: str
    overrule: str
    confirm: str
    matters: bool

    def __str__(self) -> str:
        confirm = f"confirm it with {self.confirm} or " if self.confirm else ""
        return (
            f"Guessed that {self.claim} in {self.file}, because {self.evidence}. "
            f"You can {confirm}overrule it with {self.overrule}"
        )


class Guesses:
    """One file's guesses. What the user has settled with `--assume` is not one."""

    def __init__(self, file: str, assumed: Mapping[str, str], made: Sequence[Guess] = ()) -> None:
        self.file, self.assumed = file, assumed
        self.made = list(made)

    def choose(self, topic: str, reading: str, evidence: str, matters: bool = True) -> str:
        """The user's reading of a topic, or else this one."""
        if topic in self.assumed:
            return self.assumed[topic]
        (other,) = TOPICS[topic].keys() - {reading}
        flag = f"--assume {topic}="
        self.record(TOPICS[topic][reading], evidence, flag + other, flag + reading, matters)
        return reading

    def record(
        self, claim: str, evidence: str, overrule: str, confirm: str = "", matters: bool = True
    ) -> None:
        self.made.append(Guess(self.file, claim, evidence, overrule, confirm, matters))

    def told(self) -> list[Guess]:
        """Columns are found together, and to name only some may change what the rest are taken for."""
        noted = (each.confirm for each in self.made if each.matters)
        own = dict.fromkeys(flags for flags in noted if flags.startswith("--column"))
        whole = " ".join(flags for flags in own if sum(f"{flags} " in f"{each} " for each in own) == 1)
        return [replace(each, confirm=whole) if each.confirm in own else each for each in self.made]


def parse_assumptions(texts: Sequence[str]) -> dict[str, str]:
    assumed = dict(assignment("--assume", text.lower(), "TOPIC=READING") for text in texts)
    for topic, reading in assumed.items():
        if topic not in TOPICS:
            raise UsageError(
                f"--assume has no topic {quoted(topic)}; there are "
                f"{listing(TOPICS, most=30)}.{suggestion(topic, TOPICS)}"
            )
        if reading not in TOPICS[topic]:
            raise UsageError(
                f"--assume {topic} is {listing(TOPICS[topic], last='or')}, not {quoted(reading)}."
            )
    return assumed
