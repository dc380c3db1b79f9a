"""`import rankcli`."""

import inspect
import io
import json
import pickle
from pathlib import Path

import pandas as pd
import pytest

import rankcli
from rankcli.commands import entries
from rankcli.rating import registry

from .support import SAMPLE, TEAMS, by_team, wins, write


def test_a_dataframe_in_and_out():
    frame = rankcli.rank(pd.read_csv(SAMPLE, parse_dates=["date"]), "keener", stat="yards").to_dataframe()
    pd.testing.assert_frame_equal(frame, rankcli.rank(str(SAMPLE), "keener", stat="yards").to_dataframe())
    assert (frame.shape, frame.attrs["stat"], frame["rating"].sum()) == ((16, 8), "yards", pytest.approx(1))


@pytest.mark.parametrize(
    ("call", "arguments"),
    [
        (
            lambda: rankcli.rank(
                SAMPLE,
                "bt",
                intervals=True,
                movement=True,
                teams=pd.read_csv(TEAMS),
                only={"division": ["North", "Hills"]},
            ),
            f"bt --intervals --movement --teams {TEAMS} --only division=North,Hills",
        ),
        (lambda: rankcli.check(SAMPLE), "check"),
        (
            lambda: rankcli.predict(SAMPLE, "elo", game=("Oxbow", "Kestrel")),
            "predict elo --game Oxbow Kestrel",
        ),
        (lambda: rankcli.backtest(SAMPLE, ["elo:k=30"]), "backtest -m elo:k=30"),
        (
            lambda: rankcli.simulate(SAMPLE, "elo", runs=20, points=(3, 1, 0)),
            "simulate elo --runs 20 --points 3,1,0",
        ),
        (lambda: rankcli.standings([SAMPLE], until_week=3), "standings --until-week 3"),
        (lambda: rankcli.compare(SAMPLE, ["elo", "od"]), "compare -m elo -m od"),
        (lambda: rankcli.explain(SAMPLE, "elo", "Oxbow"), "explain elo --team Oxbow"),
        (lambda: rankcli.history(SAMPLE, "elo"), "history elo"),
    ],
)
def test_the_api_and_the_command_line_agree(call, arguments, answer):
    assert json.loads(call().render("json")) == answer(*arguments.split(), SAMPLE)


def test_an_earlier_result_serves_as_a_file():
    earlier = rankcli.rank(SAMPLE, "massey", until_week=13)
    moved = by_team(rankcli.rank(SAMPLE, "massey", movement=True), "change")
    assert by_team(rankcli.rank(SAMPLE, "massey", previous=earlier), "change") == moved
    earlier.save("earlier.csv")
    assert (
        rankcli.rank(SAMPLE, "massey", prior=earlier).rows
        == rankcli.rank(SAMPLE, "massey", prior="earlier.csv").rows
    )
    assert Path("earlier.csv").read_text() == earlier.render("csv")


def test_notes_are_warnings_and_errors_are_typed():
    with pytest.warns(rankcli.RankWarning, match="never meet"):
        rankcli.rank(io.StringIO(wins("A>B", "C>D")), "colley")
    with pytest.raises(rankcli.UsageError, match="Did you mean 'damping'"):
        rankcli.rank(SAMPLE, "markov", dampng=0.9)
    with pytest.raises(rankcli.DataError, match="strict"):
        rankcli.rank(io.StringIO(wins("A>B", "C>D")), "colley", strict=True)


def test_python_values_stand_for_typed_ones():
    typed = rankcli.rank(SAMPLE, "keener", stat="points:3,yards:1", until="2026-10-04")
    assert (
        rankcli.rank(SAMPLE, "keener", stat={"points": 3, "yards": 1}, until=pd.Timestamp("2026-10-04")).rows
        == typed.rows
    )


@pytest.mark.parametrize("entry", entries().values(), ids=lambda entry: entry.name)
def test_each_function_shows_its_options(entry):
    command, function = entry.load(), getattr(rankcli, entry.function)
    offered = {option.name for option in command.offered(registry.get("bt") if entry.takes_method else None)}
    assert entry.takes_method == bool({"rater", "predictor"} & command.parameters.keys())
    assert (
        set(command.parameters) - {"reading", "reviews", "games", "rater", "raters", "predictor", "settings"}
        <= offered
    )
    assert {option.keyword for option in command.offered()} <= set(inspect.signature(function).parameters)
    assert function.__doc__.startswith(entry.summary) and entry.function in rankcli.__all__


def test_results_and_functions_can_go_to_another_process():
    result = rankcli.rank(source=SAMPLE, method="od")
    assert pickle.loads(pickle.dumps(result)).render() == result.render()
    assert pickle.loads(pickle.dumps(rankcli.rank)) is rankcli.rank


def test_a_dataframes_result_may_replace_a_file():
    saved = write("ranking.csv", "last week's")
    rankcli.rank(pd.read_csv(SAMPLE), "colley", output=saved)
    assert saved.read_text().startswith("rank,team")
