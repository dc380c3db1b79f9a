"""Looking closer / check: Show how a file is read, and everything suspicious in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rankcli.choose.games import choose_games
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.lazy import Bools, np
from rankcli.model.columns import Column, Kind, declare, fill
from rankcli.model.games import Decided, Games, Stage
from rankcli.model.records import games_used
from rankcli.model.report import Report, Table
from rankcli.rating.stats import Statistic, credits_of, on_offer
from rankcli.read.audit import findings
from rankcli.read.files import Reading
from rankcli.read.games import FileGames
from rankcli.text import count, listing, quoted

COLUMNS = declare(
    *(Column(name, Kind.COUNT) for name in ("games", "fixtures", "teams", "ties", "home_wins", "neutral")),
    Column("first_date", Kind.DATE),
    Column("last_date", Kind.DATE),
)


@command("rank check games.csv", "rank check games.csv --column home=home --column away=away", findings=True)
def check(
    reading: Reading,
    *,
    season: str | None,
    since: str | None,
    until: str | None,
    until_week: int | None,
    where: Sequence[str],
) -> Report:
    """`problems` lists what stops the files from being ranked; the notes hold those and the rest."""
    problems = list(reading.problems)
    games = reading.games
    if len(games):
        games = choose_games(
            games, season=season, since=since, until=until, until_week=until_week, where=where
        )
    played = games.take(games.played)
    notes = [*games.notes, *([games.date_doubt.message] if games.date_doubt else [])]
    if len(played):
        notes += _findings(games, played)
    if not problems and played.forfeit.all():
        problems.append(
            f"{games.source.name} has no played games to rate{', only forfeits' * bool(len(played))}."
        )

    def number(which: Any) -> float:
        return games_used(played.take(which))

    dates = sorted(filter(None, set(played.dates())))
    row = {
        "games": games_used(played),
        "fixtures": len(games) - len(played),
        "teams": int(games.taking_part().sum()),
        "ties": number(_shared_first(played)),
        "home_wins": number(played.hosted & (played.result == 1)) if games.venues_known else None,
        "neutral": number(~played.hosted) if games.venues_known else None,
        "first_date": dates[0] if dates else None,
        "last_date": dates[-1] if dates else None,
    }
    files = [_account(file) for file in reading.files]
    details = [line for file in files for line in _tell(file)] + [
        f"Statistics: {', '.join(on_offer(games))}."
    ]
    details += _shape(games)
    endings = {each.name.lower(): number(played.decided == each) for each in Decided}
    stages = {each.name.lower(): number(played.stage == each) for each in Stage}
    for title, tally in (("Decided", endings), ("Stages", stages)):
        if any(list(tally.values())[1:]):
            details.append(
                f"{title}: {', '.join(f'{kind} {times:,}' for kind, times in tally.items() if times)}."
            )
    if facts := [*games.team_facts, *games.source.facts]:
        details.append(f"For --only: {listing(facts, most=8)}.")
    if not games.venues_known and games.lineups is None:
        details.append(
            "No column says who was at home. If one side always was, name it with --column home=HEADER "
            "--column away=HEADER."
        )
    fields = fill(COLUMNS, {name: [value] for name, value in row.items()})
    return Report(
        f"{games.source.name} {_verdict(games, problems)}",
        fields,
        f"{count(reading.problem_count or len(problems), 'problem')}, {count(len(notes), 'other finding')}",
        tables=[Table(list(fields.values()))],
        details=details,
        problems=problems,
        notes=[*problems, *notes],
        about={
            "files": files,
            "stats": on_offer(games),
            "problems": problems,
            "decided": endings,
            "stages": stages,
        },
    )


def _shape(games: Games) -> list[str]:
    if games.lineups is None or not len(games):
        return []
    sides, members = (
        " to ".join(dict.fromkeys((f"{each.min():,}", f"{each.max():,}")))
        for each in (games.lineups.sizes, games.lineups.headcounts)
    )
    return [f"A contest has {sides} sides, of {members} each. The first is {games.describe(0)}."]


def _shared_first(played: Games) -> Bools:
    if not played.racing:
        return played.result == 0.5
    entries = played.entries
    return np.bincount(entries.contest[entries.spans(played.places)[0] == 1]) > 1


def _verdict(games: Games, problems: list[str]) -> str:
    if problems:
        return "cannot be ranked"
    return "can be ranked" + ", but not by work that needs its dates" * bool(games.date_doubt)


def _findings(games: Games, played: Games) -> list[str]:
    notes = [note for finding in findings.troubles(games, thorough=True) for note in finding.listed()]
    if len(forfeits := np.flatnonzero(played.forfeit)):
        notes.append(
            f"{count(len(forfeits), 'forfeit')} will count in standings and not in ratings: "
            f"{listing(map(played.place, forfeits.tolist()))}."
        )
    contested = played.take(~played.forfeit)
    for name in games.source.stats if len(contested) and not games.racing else ():
        try:
            blank = np.flatnonzero(np.isnan(np.subtract(*contested.stat(name))))
        except DataError as error:
            notes += [f"--stat {name} cannot be used. {problem}" for problem in error.problems]
        else:
            if len(blank):
                places = [contested.place(game) for game in blank[:6]] + [f"{len(blank) - 6:,} more"] * (
                    len(blank) > 6
                )
                notes.append(f"{name} is blank in {count(len(blank), 'game')}: {listing(places)}.")
    credits = credits_of(played, Statistic((("wins", 1.0),)), signed=True)[0].compact()[0]
    return notes + findings.describe_groups(credits.graph, credits.teams)[1]


def _account(file: FileGames) -> dict[str, Any]:
    audit, games = file.audit, file.games
    rows = np.arange(len(games)) if games.rows is None else games.rows
    results, fixtures = file.rows_by_kind or (len(np.unique(rows[games.played])), int((~games.played).sum()))
    wrong, used = int(audit.wrong.sum()), file.layout.used_or_facts
    return {
        "file": audit.sheet.name,
        "columns": [
            {"role": role, "column": at + 1, "header": audit.sheet.headers[at]}
            for role, at in file.layout.roles()
        ],
        "unused": [
            header or str(at + 1) for at, header in enumerate(audit.sheet.own_headers) if at not in used
        ],
        "guesses": [
            {
                "guess": guess.claim,
                "evidence": guess.evidence,
                "overrule": guess.overrule,
                "confirm": guess.confirm or None,
            }
            for guess in audit.guesses.told()
        ],
        "rows": audit.sheet.length,
        "games": results,
        "fixtures": fixtures,
        "unreadable": wrong,
        "skipped": [
            {"reason": reason, "rows": len(found), "at": audit.lines(np.sort(found))}
            for reason, found in audit.skipped.items()
        ],
        "rows_above_header": max(0, len(audit.sheet.above) - 1),
    }


def _tell(file: Mapping[str, Any]) -> list[str]:
    width = max(len(each["role"]) for each in file["columns"])
    roles = [
        f"  {each['role']:{width}}  column {each['column']}, {quoted(each['header'])}"
        for each in file["columns"]
    ]
    parts = [
        f"{file['games']:,} with results",
        count(file["fixtures"], "fixture"),
        *[f"{file['unreadable']:,} unreadable"] * bool(file["unreadable"]),
    ]
    lines = [f"{file['file']} has {count(file['rows'], 'row')}: {', '.join(parts)}.", *roles]
    lines += [f"  Skipped {skip['rows']:,} ({skip['reason']}): {skip['at']}." for skip in file["skipped"]]
    if file["rows_above_header"]:
        lines.append(f"  Passed over {count(file['rows_above_header'], 'row')} above the header.")
    if file["unused"]:
        lines.append(f"  No part in the result: {listing(file['unused'], most=12)}.")
    for guess in file["guesses"]:
        lines += [f"  Guessed that {guess['guess']}, because {guess['evidence']}."]
        lines += [f"    To {aim}: {guess[aim]}" for aim in ("confirm", "overrule") if guess[aim]]
    return lines
