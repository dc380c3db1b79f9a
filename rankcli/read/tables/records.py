"""JSON and JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rankcli.errors import DataError
from rankcli.read.tables import limits
from rankcli.read.tables.sheet import Sheet, as_text, from_rows

_NOT_SPACE = re.compile(r"\S")


def read_json(name: str, data: bytes) -> Sheet:
    limits.check_bytes(name, len(data), limits.OBJECT_BYTES)
    try:
        documents = list(_documents(data.decode("utf-8-sig")))
        if len(documents) > 1:
            return from_records(
                name, [record for _, record in documents], [line for line, _ in documents], "line"
            )
        records = _records_in(document := documents[0][1])
        sheet = from_records(name, records, range(1, len(records) + 1), "record")
        return replace(sheet, about=document) if isinstance(document, dict) else sheet
    except json.JSONDecodeError as error:
        raise DataError(
            f"{name} line {error.lineno} is not valid JSON: {error.msg.lower()}. Mend or remove it."
        ) from None
    except (RecursionError, ValueError):
        raise DataError(f"{name} has JSON that is nested too deeply, or a number that is too long.") from None


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value with its line: one for JSON, many for JSON Lines."""
    decode = json.JSONDecoder().raw_decode
    line, counted, at = 1, 0, 0
    while found := _NOT_SPACE.search(text, at):
        at = found.start()
        line, counted = line + text.count("\n", counted, at), at
        document, at = decode(text, at)
        yield line, document


def _records_in(document: Any) -> list[Any]:
    """The records of a list, of an object that holds lists of them, or of an object of columns."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    lists = [value for value in document.values() if isinstance(value, list) and value]
    if nested := [value for value in lists if isinstance(value[0], dict)]:
        records = max(nested, key=len)
        # Rounds that each hold their matches.
        inner = [
            _records_in(record) for record in records if isinstance(record, dict) and "matches" in record
        ]
        return [match for matches in inner for match in matches] or records
    columns = {
        key: dict(enumerate(value)) if isinstance(value, list) else value for key, value in document.items()
    }
    if columns and all(isinstance(column, dict) for column in columns.values()):
        rows = dict.fromkeys(row for column in columns.values() for row in column)
        if all(str(row).isdigit() for row in rows):
            return [{key: column.get(row) for key, column in columns.items()} for row in rows]
    return [document]


def from_records(name: str, records: Sequence[Any], lines: Sequence[int], unit: str) -> Sheet:
    flat = []
    for record, line in zip(records, lines, strict=True):
        if not isinstance(record, dict):
            raise DataError(
                f'{name} {unit} {line} is not an object. Give each game as {{"home": ..., "away": ...}}.'
            )
        flat.append(dict(_flatten(record, "")))
    headers = list(dict.fromkeys(key for record in flat for key in record))
    limits.check_shape(name, len(flat), len(headers))
    return from_rows(
        name, headers, [[record.get(key, "") for key in headers] for record in flat], lines, unit=unit
    )


def _flatten(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", as_text(value)
