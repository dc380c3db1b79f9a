"""What `--help` says about each command: a summary, then examples."""

ABOUT = "Turn a file of games into ratings, rankings and forecasts."
EXAMPLES = (
    "rank kalman games.csv",
    "rank keener --stat yards games.csv",
    "rank colley games.csv --top 25 --previous poll.csv -o poll.csv",
    "rank check games.csv",
)
FOOTER = "With no FILE, or with -, games come from standard input. rank COMMAND --help lists its options."

# {method} stands for the method whose help is shown.
RANKING_EXAMPLES = ["rank {method} games.csv", "rank {method} games.csv --stat yards --top 5 -o ranking.csv"]
COMMANDS = {
    "methods": ("List the installed methods, and when to use each.", ["rank methods"]),
    "check": (
        "Show how a file is read, and everything suspicious in it.",
        ["rank check games.csv", "rank check games.csv --column home=home --column away=away"],
    ),
    "predict": (
        "Forecast the unplayed fixtures, or any game.",
        [
            "rank predict {method} games.csv",
            "rank predict {method} games.csv --game Ashford Kestrel --neutral",
        ],
    ),
    "backtest": (
        "Score methods on games that they had not seen.",
        ["rank backtest games.csv", "rank backtest games.csv -m kalman -m massey:yards -m elo:k=40"],
    ),
    "simulate": (
        "Play out the rest of the season many times.",
        ["rank simulate {method} games.csv --qualify 4 --relegate 2"],
    ),
    "standings": (
        "Show the official table, with tiebreakers.",
        [
            "rank standings games.csv",
            "rank standings games.csv --points 2,1,0 --tiebreak head-to-head,difference",
        ],
    ),
    "compare": (
        "Put rankings side by side, with a consensus.",
        ["rank compare games.csv -m colley -m massey -m keener:yards"],
    ),
    "explain": ("Show why a team is ranked where it is.", ["rank explain {method} games.csv --team Ashford"]),
    "history": ("Show ratings and ranks after each week.", ["rank history {method} games.csv --top 5"]),
}
