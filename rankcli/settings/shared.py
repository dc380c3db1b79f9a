"""The options that several commands or methods have."""

from __future__ import annotations

from pathlib import Path

from rankcli.settings.options import Option

FORMATS = ("table", "csv", "json", "markdown", "html", "latex")
_MARGIN = ("--stat margin", lambda settings: "margin" in (settings["stat"] or "").lower())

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
READING_ANY = tuple(each for each in READING if each.name not in ("assume", "date_format", "timezone"))
SINCE = Option("since", str, "Leave out games before this date (YYYY-MM-DD) or year.", metavar="DATE")
CHOOSING = (
    Option("season", str, "One season, a list, or a range such as 2010..2019.", metavar="SEASON"),
    SINCE,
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
    Option(
        "higher_is_better", bool, "More of the statistic is better, whatever it is.", rival="lower_is_better"
    ),
    Option(
        "lower_is_better", bool, "Less of the statistic is better, whatever it is.", rival="higher_is_better"
    ),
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
WITH = Option(
    "with",
    str,
    "Add a term for this column: a name or a number for each side, or a label for the game.",
    metavar="COLUMN",
    repeat=True,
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
BY = Option(
    "by",
    str,
    "A table for each value. A fact about teams, such as conference, only parts the listing; "
    "a column of the games parts the games.",
    metavar="COLUMN",
)
MOVEMENT = (
    Option(
        "previous",
        Path,
        "Show places gained since this saved ranking. It may be the -o file.",
        rival="movement",
    ),
    Option("movement", bool, "Show places gained since a week earlier in the same games.", rival="previous"),
)
QUALIFY = Option(
    "qualify",
    int,
    "Places that qualify: for each group if --rules, --by or --teams has groups, and else in all.",
    at_least=1,
)
UNCALIBRATED = Option("uncalibrated", bool, "Use the plain ranking's own textbook probabilities.")
SPECS = Option(
    "methods",
    str,
    "METHOD[:STAT][:OPTION=VALUE...]; repeat for each. Default: all methods.",
    metavar="SPEC",
    short="-m",
    repeat=True,
)

WRITING = (
    Option("format", FORMATS, "Default: table, or what the extension of -o implies."),
    Option("output", Path, "Write to this file, replacing it only on success.", short="-o"),
    Option("title", str, "The heading of the table, page or picture."),
    Option("quiet", bool, "Print no notes or progress.", short="-q"),
    Option("strict", bool, "Treat any note as an error, and write nothing."),
)
PLOT = Option("plot", Path, "Also draw a picture: .png, .svg or .pdf.")

LISTING = (TOP, SORT, MIN_GAMES, ONLY)
FOR_EVERY_SPEC = (*STATISTIC, WITH, HALF_LIFE, FORFEITS)
_RESERVED = (
    *READING,
    *CHOOSING,
    *FOR_EVERY_SPEC,
    PRIOR,
    PRIOR_WEIGHT,
    *LISTING,
    UNCALIBRATED,
    SPECS,
    *WRITING,
    PLOT,
)
SHARED_NAMES = frozenset(option.name for option in _RESERVED)
