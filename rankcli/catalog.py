"""Which options each command has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rankcli.errors import PluginError
from rankcli.model.method import Method
from rankcli.settings.options import SEED, Option
from rankcli.text import quoted

FORMATS = ("table", "csv", "json", "markdown", "html", "latex")
_MARGIN = ("--stat margin", lambda settings: "margin" in (settings["stat"] or "").lower())
_INTERVALS = ("--intervals", lambda settings: settings["intervals"])

READING = (
    Option(
        "column",
        str,
        "Give a column a role, by header or number. ROLE= drops a role, and ignore=HEADER a column.",
        metavar="ROLE=HEADER",
        repeat=True,
    ),
    Option(
        "assume",
        str,
        "Confirm or overrule a guess, as in zeros=draws. rank check lists the guesses.",
        metavar="TOPIC=READING",
        repeat=True,
    ),
    Option(
        "delimiter",
        str,
        "The character between cells. Default: comma, semicolon, tab or bar.",
        metavar="CHAR",
    ),
    Option("encoding", str, "The text encoding. Default: UTF-8, UTF-16 or Windows-1252.", metavar="NAME"),
    Option("date_format", str, "How dates are written, such as %d/%m/%Y.", metavar="FORMAT"),
    Option(
        "timezone",
        str,
        "Where days begin, for timestamps, such as America/New_York. Default: in the hours with no games.",
        metavar="ZONE",
    ),
    Option(
        "sheet",
        str,
        "A sheet of a workbook; repeat for more. Default: the first with games.",
        metavar="NAME",
        repeat=True,
    ),
    Option("teams", Path, "A file of ids, aliases, conferences, divisions and deductions."),
)
_SINCE = Option("since", str, "Leave out games before this date (YYYY-MM-DD) or year.", metavar="DATE")
CHOOSING = (
    Option("season", str, "One season, a list, or a range such as 2010..2019.", metavar="SEASON"),
    _SINCE,
    Option("until", str, "Treat games after this date or year as not yet played.", metavar="DATE"),
    Option(
        "until_week", int, "Treat games after this week of the last season as not yet played.", at_least=0
    ),
    Option(
        "where",
        str,
        "Keep the games with one of these values. Also !=, <, <=, > and >=.",
        metavar="COLUMN=VALUE[,VALUE]",
        repeat=True,
    ),
)
STATISTIC = (
    Option(
        "stat", str, "What to rate: wins, points, margin, yards... Default: the method's own.", metavar="STAT"
    ),
    Option("higher_is_better", bool, "More of the statistic is better, whatever it is."),
    Option("lower_is_better", bool, "Less of the statistic is better, whatever it is."),
    Option("margin_unit", float, "Divide margins by this, and round up.", above=0, needs=_MARGIN),
    Option("margin_cap", float, "Count no margin as larger than this.", above=0, needs=_MARGIN),
)
FORFEITS = Option("forfeits", ("skip", "count"), "Whether forfeits are rated.", "skip")
HALF_LIFE = Option(
    "half_life",
    float,
    "A game this many days old counts half; 0 turns it off. "
    "Default: off in rankings, automatic in forecasts and poisson.",
    metavar="DAYS",
    at_least=0,
)
PRIOR = Option("prior", Path, "Start from this earlier ranking or preseason poll.")
PRIOR_WEIGHT = Option(
    "prior_weight",
    float,
    "How many games the prior is worth.",
    3.0,
    metavar="GAMES",
    above=0,
    needs=("--prior", lambda s: s["prior"] is not None),
)

TOP = Option("top", int, "List only the first N, and any tied with the last.", at_least=1)
MIN_GAMES = Option(
    "min_games", int, "List teams with fewer games as provisional; 0 ranks everyone.", at_least=0
)
ONLY = Option(
    "only",
    str,
    "Rate everyone, but list only these teams. Compares as --where does.",
    metavar="COLUMN=VALUE[,VALUE]",
    repeat=True,
)
SORT = Option("sort", str, "Order the rows by this column, best first.", metavar="FIELD")
MOVEMENT = (
    Option("previous", Path, "Show places gained since this saved ranking. It may be the -o file."),
    Option("movement", bool, "Show places gained since a week earlier in the same games."),
)
UNCERTAINTY = (
    Option("intervals", bool, "Add 95% intervals for each rating and rank."),
    Option(
        "cluster",
        str,
        "Resample whole groups of games, such as prompts or voters.",
        metavar="COLUMN",
        needs=_INTERVALS,
    ),
    Option(
        "resamples",
        int,
        "How many times to resample, where intervals are bootstrapped.",
        200,
        at_least=40,
        at_most=100_000,
        needs=_INTERVALS,
    ),
    replace(SEED, needs=_INTERVALS),
)
UNCALIBRATED = Option("uncalibrated", bool, "Use the plain ranking's own textbook probabilities.")
TABLE_RULES = (
    Option(
        "points",
        str,
        "Points for a win, a draw and a loss. "
        "Default: 3,1,0 where draws are common, else winning percentage.",
        metavar="W,D,L",
    ),
    Option(
        "tiebreak",
        str,
        "In order, from: head-to-head, division, conference, common-games, sos, difference, scored. "
        "Or nfl, or none. Default: difference,scored.",
        metavar="LIST",
    ),
)
_SPECS = Option(
    "methods",
    str,
    "METHOD[:STAT][:OPTION=VALUE...]; repeat for each. Default: all methods.",
    metavar="SPEC",
    short="-m",
    repeat=True,
)

_WRITING = (
    Option("format", FORMATS, "Default: table, or what the extension of -o implies."),
    Option("output", Path, "Write to this file, replacing it only on success.", short="-o"),
    Option("quiet", bool, "Print no notes or progress.", short="-q"),
    Option("strict", bool, "Treat any note as an error, and write nothing."),
)
_PLOTTING = (*_WRITING, Option("plot", Path, "Also draw a picture: .png, .svg or .pdf."))

RANKING = "rank"
TAKES_A_METHOD = frozenset({"predict", "simulate", "explain", "history"})
COMMANDS: dict[str, dict[str, Sequence[Option]]] = {
    RANKING: {
        "Listing": (TOP, SORT, MIN_GAMES, ONLY),
        "Movement and uncertainty": (*MOVEMENT, *UNCERTAINTY),
        "Writing": _PLOTTING,
    },
    "check": {"Writing": _WRITING},
    "predict": {
        "Forecast": (
            Option(
                "game",
                str,
                "Forecast this game and not the file's fixtures; repeat for more.",
                metavar="HOME AWAY",
                repeat=True,
                arity=2,
            ),
            Option(
                "neutral", bool, "The --game is on neutral ground.", needs=("--game", lambda s: s["game"])
            ),
            UNCALIBRATED,
        ),
        "Writing": _WRITING,
    },
    "backtest": {
        "Methods": (_SPECS, *STATISTIC, HALF_LIFE, FORFEITS, UNCALIBRATED),
        "Choosing games": tuple(
            replace(option, help="Score from this date (YYYY-MM-DD) or year on; earlier games still train.")
            if option is _SINCE
            else option
            for option in CHOOSING
        ),
        "Writing": (*_PLOTTING, Option("predictions", Path, "Also write every forecast to this file.")),
    },
    "simulate": {
        "Simulation": (
            Option("runs", int, "How many seasons to play out.", 10_000, at_least=1, at_most=10_000_000),
            Option(
                "qualify",
                int,
                "Places that qualify: per conference, division winners first, if --teams has them.",
                at_least=1,
            ),
            Option("relegate", int, "Places that go down.", at_least=1),
            Option(
                "round_robin",
                int,
                "Add the fixtures needed for each pair to meet this often.",
                at_least=1,
                at_most=100,
            ),
            *TABLE_RULES,
            UNCALIBRATED,
            SEED,
        ),
        "Listing": (TOP, SORT, MIN_GAMES, ONLY),
        "Writing": _PLOTTING,
    },
    "standings": {"Table": TABLE_RULES, "Listing": (TOP, SORT, MIN_GAMES, ONLY), "Writing": _WRITING},
    "compare": {
        "Methods": (
            _SPECS,
            *STATISTIC,
            HALF_LIFE,
            FORFEITS,
            Option("against", Path, "Add an outside poll or saved ranking.", repeat=True),
        ),
        "Listing": (TOP, SORT, MIN_GAMES, ONLY),
        "Writing": _WRITING,
    },
    "explain": {
        "Team": (Option("team", str, "The team to explain.", metavar="NAME"), MIN_GAMES, ONLY),
        "Writing": _WRITING,
    },
    "history": {
        "Listing": (replace(TOP, help="List only the teams that finish in the first N."), MIN_GAMES, ONLY),
        "Writing": _PLOTTING,
    },
    "methods": {"Writing": _WRITING},
}


def method_options(method: Method) -> list[Option]:
    """The method's own options, and the shared ones that what it declares allows."""
    shared = [
        replace(
            STATISTIC[0],
            help=(
                f"What to rate: wins, points, margin, yards{', a blend' * method.blends}... "
                f"Default: {method.stat}."
            ),
        ),
        *STATISTIC[1:],
    ]
    shared += [HALF_LIFE] * (not method.sequential)
    shared += [PRIOR] * bool(method.prior_scale) + [PRIOR_WEIGHT] * (
        bool(method.prior_scale) and method.weighs_prior
    )
    if clash := {option.name for option in method.options} & (shared_names() - {SEED.name}):
        raise PluginError(method.name, f"declares the option {quoted(min(clash))}, which rank already has.")
    return [shared[0], *method.options, *shared[1:], FORFEITS]


def shared_names() -> set[str]:
    options = [option for groups in COMMANDS.values() for group in groups.values() for option in group]
    return {option.name for option in (*options, *READING, *CHOOSING, PRIOR, PRIOR_WEIGHT)} | {
        "config",
        "help",
    }


def option_groups(command: str, method: Method | None = None) -> dict[str, list[Option]]:
    """A command's options under their headings. The empty command has the method's alone."""
    own = COMMANDS.get(command, {})
    groups: dict[str, Sequence[Option]] = {"Rating": method_options(method)} if method else {}
    groups |= {title: options for title, options in own.items() if title != "Writing"}
    if command not in ("methods", ""):
        groups |= {"Reading": READING, "Choosing games": own.get("Choosing games", CHOOSING)}
    groups |= {"Writing": own.get("Writing", ())}
    found: dict[str, tuple[str, Option]] = {}
    for title, options in groups.items():
        for option in options:
            if option is not UNCALIBRATED or method is None or method.probabilistic:
                found[option.name] = (
                    title,
                    _either(found[option.name][1], option) if option.name in found else option,
                )
    return {
        title: listed
        for title in groups
        if (listed := [option for under, option in found.values() if under == title])
    }


def _either(one: Option, other: Option) -> Option:
    """One seed serves both a method and its command."""
    if not (one.needs and other.needs):
        return replace(other, needs=None)
    (first, is_first), (second, is_second) = one.needs, other.needs
    return replace(
        other, needs=(f"{first} or {second}", lambda settings: is_first(settings) or is_second(settings))
    )
