"""JSON and JSON Lines."""

from __future__ import annotations

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any

from rankcli.errors import DataError
from rankcli.lazy import np, regex
from rankcli.model.labels import Labels
from rankcli.read.tables import limits
from rankcli.read.tables.bare_rows import is_row, own_table, stacked_rows
from rankcli.read.tables.bg_stats import read_plays
from rankcli.read.tables.flattening import Record, are_objects, flatten
from rankcli.read.tables.joined_results import with_results_joined
from rankcli.read.tables.keyed_contests import keyed_contests, keyed_entrants
from rankcli.read.tables.keyed_sides import with_numbered_sides
from rankcli.read.tables.lineups import with_usual_sides
from rankcli.read.tables.name_lists import with_listed_names
from rankcli.read.tables.nesting import by_entrant
from rankcli.read.tables.non_finishers import with_non_finishers
from rankcli.read.tables.record_lists import Group, lists_of_records
from rankcli.read.tables.references import unwrapped, with_names, with_parents, with_rosters
from rankcli.read.tables.results_apart import with_results_in_place
from rankcli.read.tables.scored_rounds import scored_rounds
from rankcli.read.tables.sheet import (
    HEAD_ROWS,
    HeaderFinder,
    Rows,
    Sheet,
    as_text,
    best_header,
    first_with_header,
    from_rows,
)
from rankcli.read.tables.team_lists import with_teams

_NOT_SPACE = regex(r"\S")


def read_json(name: str, data: bytes, finders: Sequence[HeaderFinder]) -> list[Sheet]:
    limits.check_bytes(name, len(data), limits.OBJECT_BYTES)
    try:
        documents = _documents(data.decode("utf-8-sig"))
        first, second = next(documents), next(documents, None)
        if second:
            return [from_records(name, chain([first, second], documents), "line")]
        sheets = _from_document(name, document := first[1], finders)
        return [replace(each, about=document) for each in sheets] if isinstance(document, dict) else sheets
    except json.JSONDecodeError as error:
        raise DataError(
            f"{name} line {error.lineno} is not valid JSON: {error.msg.lower()}. Mend or remove it."
        ) from None
    except (RecursionError, ValueError):
        raise DataError(f"{name} has JSON that is nested too deeply, or a number that is too long.") from None


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value with its line: one for JSON, many for JSON Lines."""
    decode = json.JSONDecoder(object_hook=_plain).raw_decode
    line, counted, at = 1, 0, 0
    while found := _NOT_SPACE.search(text, at):
        at = found.start()
        line, counted = line + text.count("\n", counted, at), at
        document, at = decode(text, at)
        yield line, document


def _plain(record: Record) -> Any:
    """GraphQL puts each list into an object."""
    if "edges" in record and are_objects(edges := record["edges"]) and all("node" in each for each in edges):
        return [each["node"] for each in edges]
    if "nodes" in record and record.keys() <= {"nodes", "totalCount", "pageInfo", "__typename"}:
        return record["nodes"]
    return with_non_finishers(record)


def _parsed(value: Any) -> Any:
    """A browser's storage holds each list as text."""
    if isinstance(value, str) and value.startswith("[{"):
        with suppress(ValueError):
            return json.loads(value, object_hook=_plain)
    return value


def _from_document(name: str, document: Any, finders: Sequence[HeaderFinder]) -> list[Sheet]:
    if plays := read_plays(document):
        if not plays.records:
            raise DataError(
                " ".join([f"{name} has no play with two sides and a result.", *plays.notes(name)])
            )
        return [replace(from_records(name, plays.records, "play"), notes=plays.notes(name))]
    table = own_table(document)
    plain = isinstance(table, list) and table and all(map(is_row, table))
    if table := table if plain else stacked_rows(document):
        rows = [list(map(as_text, row)) for row in table]
        headers, start = best_header(rows, finders)
        return [from_rows(name, headers, rows[start:], range(start + 1, len(rows) + 1), unit="record")]
    if records := keyed_contests(document) or _object_of_columns(document) or keyed_entrants(document):
        return [from_records(name, enumerate(records, 1), "record")]
    if isinstance(document, dict):
        document = {key: _parsed(each) for key, each in document.items()}
    # A document may hold teams, rounds and goals as well as games.
    document = with_names(with_listed_names(with_results_in_place(unwrapped(document))))
    document = with_teams(with_rosters(with_parents(document)))
    if records := scored_rounds(document):
        return [from_records(name, ((each["game id"], each) for each in records), "record")]
    groups = lists_of_records(document)[:20] or [Group(0, None, set(), [document])]
    by_keys = [partial(_in_the_keys, find) for find in finders]
    openings = [_as_rows(name, each.records[:HEAD_ROWS]) for each in groups]
    # Players' totals may have surer headers than the list that says it has the matches.
    logs = [rows if each.is_a_log else [] for each, rows in zip(groups, openings, strict=True)]
    # Entrants' own list would not say which contest each was in.
    contests = [each for each, rows in zip(groups, openings, strict=True) if "contest id" in rows[0]]
    if found := first_with_header(logs, by_keys[:-1]) or first_with_header(openings, by_keys):
        chosen = groups[found[0]]
    else:
        longest = max(contests or groups, key=lambda each: len(each.records))
        chosen = groups[0] if isinstance(document, list) else longest
    if chosen.is_a_table:
        chosen = next((each for each in contests if each is not chosen and len(each.records) > 2), chosen)
    more = [
        each
        for each, rows in zip(groups, openings, strict=True)
        if each.continues(chosen) and first_with_header([rows], by_keys[:-1])
    ]
    return [
        from_records(f"{name} ({each.key})" if more else name, enumerate(each.records, 1), "record")
        for each in (chosen, *more)
    ]


def _in_the_keys(find: HeaderFinder, rows: Rows) -> tuple[list[str], int] | None:
    """A record's values may look like a header, but never are one."""
    return found if (found := find(rows)) and found[1] <= 1 else None


def _object_of_columns(document: Any) -> list[Record]:
    if not isinstance(document, dict):
        return []
    columns: Any = {key: dict(enumerate(each)) if is_row(each) else each for key, each in document.items()}
    if not all(isinstance(column, dict) for column in columns.values()):
        return []
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    if not all(str(row).isdigit() for row in rows):
        return []
    if any(isinstance(cell, dict) for column in columns.values() for cell in column.values()):
        return []
    return [{key: column.get(row) for key, column in columns.items()} for row in rows]


def _as_rows(name: str, records: Sequence[Any]) -> Rows:
    objects = ((0, record) for record in records if isinstance(record, dict))
    sheet = from_records(name, objects, "record", strict=False)
    columns = map(sheet.peek, range(len(sheet.headers)))
    return [list(sheet.headers), *map(list, zip(*columns, strict=True))]


def from_records(name: str, records: Iterable[tuple[int, Any]], unit: str, strict: bool = True) -> Sheet:
    """`records` come with their lines. Each is let go once its cells are coded, to bound the memory.

    A first look at a list that may not be the games is not `strict`.
    """
    columns: dict[str, tuple[dict[str, int], array[int], array[int]]] = {}
    lines, uneven_lists = array("i"), set[str]()
    records = with_results_joined(with_usual_sides(with_numbered_sides(records)), f"{name} {unit}", strict)
    for row, (line, record) in enumerate(by_entrant(records)):
        if not isinstance(record, dict):
            raise DataError(
                f'{name} {unit} {line} is not an object. Give each game as {{"home": ..., "away": ...}}.'
            )
        lines.append(line)
        for key, cell in flatten(record, "", uneven_lists):
            if key not in columns:
                columns[key] = {}, array("i"), array("i")
                limits.check_shape(name, 0, len(columns))
            if len(cell) > limits.CELL:
                raise limits.long_cell(f"{name} {unit} {line}")
            values, rows, codes = columns[key]
            rows.append(row)
            codes.append(values.setdefault(cell, len(values)))
    limits.check_shape(name, len(lines), len(columns))
    # An inner list that is sometimes longer than two, such as a side's scorers, is not one for each side.
    uneven = tuple(f"{key}.{side}." for key in uneven_lists for side in "12")
    # A null in place of an object is no column beside that object's own.
    parents = {key.rpartition(".")[0] for key in columns}
    nulls = {key for key in parents & columns.keys() if not any(columns[key][0])}
    headers = [key for key in columns if not key.startswith(uneven) and key not in nulls]

    @cache
    def column(index: int) -> Labels:
        values, rows, codes = columns.pop(headers[index])
        every = np.full(
            len(lines), values.setdefault("", len(values)) if len(rows) < len(lines) else 0, np.int32
        )
        every[rows] = codes
        return Labels(every, list(values))

    return Sheet(name, headers, len(lines), column, lines.__getitem__, unit)
