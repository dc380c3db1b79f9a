"""Spreadsheets: .xlsx, .xls and .ods."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse
from typing import Any

from rankcli.errors import DataError, RankError
from rankcli.lazy import regex
from rankcli.read import vocabulary
from rankcli.read.tables import limits
from rankcli.read.tables.sheet import HEAD_ROWS, HeaderFinder, Rows, Sheet, as_text, best_header, from_rows
from rankcli.text import fold, listing, quoted, squash

_FORMULA = regex(rb'<c r="([A-Z]+)(\d+)"([^<>]*)><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*))?')
_RESULT = regex(rf"{vocabulary.SCORE_WORDS}|{vocabulary.WINNERS}|place|pos|rank|time|\bft|\bhs\b")
_PLACED = regex(
    rf"\b({'|'.join(sorted(vocabulary.PLACES - {'overall', 'finished'}))}|tot|total)\b(?! ?[12ab]\b)"
)
_TIME = regex(r"\d+:\d\d[:.]\d")
_DWARFING, _FEW_BY_CHANCE = 10, 2
Cells = list[tuple[int, int]]


def read_workbook(
    name: str, data: bytes, wanted: Sequence[str], finders: Sequence[HeaderFinder]
) -> list[Sheet]:
    tabs, unsaved = _open(name, data)
    if not tabs:
        raise DataError(f"{name} is empty.")

    @cache
    def header(title: str) -> tuple[list[str], int]:
        return best_header(tabs[title], finders)

    def sheet(title: str, label: str) -> Sheet:
        rows = tabs[title]
        headers, start = header(title)
        formulas = {column: row - start for row, column in reversed(unsaved.get(title, [])) if row >= start}
        lines = range(start + 1, len(rows) + 1)
        return from_rows(
            label, headers, rows[start:], lines, unit="row", above=rows[:start], unsaved=formulas
        )

    titles = {fold(title): title for title in tabs}
    for title in wanted:
        if fold(title) not in titles:
            raise DataError(
                f"{name} has no sheet {quoted(title)}; it has {listing(map(quoted, tabs), most=30)}."
            )
    if wanted:
        return [sheet(titles[key], f"{name} ({titles[key]})") for key in dict.fromkeys(map(fold, wanted))]
    with_games = (title for find in finders for title, rows in tabs.items() if find(rows[:HEAD_ROWS]))
    found = list(dict.fromkeys(with_games)) or [next(iter(tabs))]
    likely = [title for title in found if not re.search(vocabulary.SUMMARY_SHEETS, squash(title))]
    shapes = {title: (header(title)[0], len(tabs[title])) for title in found}
    first = _likeliest(shapes, list(tabs))
    if first not in likely and (scored := [title for title in likely if _has_results(shapes[title][0])]):
        first = _likeliest({title: shapes[title] for title in scored}, list(tabs))
    first = _first_of_many_races(first, likely, header)
    alike = [title for title in tabs if header(title)[0] == header(first)[0]]
    found = list(dict.fromkeys([*found, *alike]))
    series = _series(first, found, tabs, header)
    read, others = listing(map(quoted, series)), listing(quoted(each) for each in found if each not in series)
    if len(series) == 1:
        note = f"Only sheet {read} of {name} was read, not {others}. Give --sheet for each one to read."
        # An error must say which sheet it speaks of.
        label = f"{name} ({first})" if len(tabs) > 1 else name
        return [replace(sheet(first, label), notes=[note] if others else [])]
    unread = f", but not {others}" * bool(others)
    note = f"Sheets {read} of {name} are alike, and were all read{unread}. Give --sheet for each one to read."
    sheets = [sheet(title, f"{name} ({title})") for title in series]
    return [replace(sheets[0], notes=[note]), *sheets[1:]]


def _series(
    first: str, found: Sequence[str], tabs: Mapping[str, Rows], header: Callable[[str], tuple[list[str], int]]
) -> list[str]:
    """A sheet for each week or round: titles that differ only in figures, the same headers and other rows."""
    series, seen, timed = [], set[tuple[str, ...]](), set[tuple[str, ...]]()
    stem, usual = re.sub(r"\d", "", fold(first)), header(first)[0]
    # One race fills a sheet, so the others under its headers are races too, whatever their titles.
    raced = _heads_one_race(usual) and not re.search(vocabulary.SUMMARY_SHEETS, squash(first))
    for title in (
        found
        if raced
        else [title for title in tabs if title in found and re.sub(r"\d", "", fold(title)) == stem]
    ):
        headers, start = header(title)
        rows = {tuple(row) for row in tabs[title][start:] if any(row)}
        summary = (
            raced
            and re.search(f"{vocabulary.SUMMARY_SHEETS}|overall|total", squash(title))
            and title != first
        )
        # The men's results are some of everyone's again, with the same times but other places.
        own = {(*filterfalse(str.isdecimal, row),) for row in rows if raced and any(map(_TIME.match, row))}
        again = 2 * len(rows & seen) >= len(rows) or len(own & timed) > _FEW_BY_CHANCE + len(own) / 50
        if headers == usual and not summary and not again:
            series.append(title)
            seen, timed = seen | rows, timed | own
    return series if first in series else [first]


def _first_of_many_races(
    first: str, likely: Sequence[str], header: Callable[[str], tuple[list[str], int]]
) -> str:
    """A sheet of totals may be longer than any of the races that it sums up, but it is the only one."""
    uses = Counter(tuple(header(title)[0]) for title in likely)
    races = (
        title for title in likely if uses[tuple(header(title)[0])] > 2 and _heads_one_race(header(title)[0])
    )
    summed = "total" in map(squash, header(first)[0]) and uses[tuple(header(first)[0])] < 2
    return next(races, first) if summed else first


def _heads_one_race(headers: Sequence[str]) -> bool:
    """With places or totals, or with a person and a time and nobody to play against."""
    keys = set(map(squash, headers))
    timed = keys & {*vocabulary.RACE_FILE["time"].split(), "mark"} and keys & {
        *vocabulary.PEOPLE.split(),
        "name",
    }
    opposed = any(re.match("opp|home|away|vs", key) for key in keys)
    return bool(_PLACED.search(" ".join(headers).lower()) or (timed and not opposed))


def _has_results(headers: Sequence[str]) -> bool:
    return bool(_RESULT.search(" ".join(map(squash, headers))))


def _likeliest(found: Mapping[str, tuple[list[str], int]], order: Sequence[str]) -> str:
    """Of sheets that could hold games, with their headers and lengths, the plainest headers first."""
    worded = [title for title, (headers, _) in found.items() if _has_results(headers)]
    titles = worded or list(found)
    # A summary may have plainer headers than the games that it sums up, but it is shorter.
    first = next(title for title in order if title in titles and found[title][1] >= found[titles[0]][1])
    longest = max(titles, key=lambda title: found[title][1])
    dwarfed = found[longest][1] > _DWARFING * found[first][1] and found[longest][0] != found[first][0]
    return longest if dwarfed else first


def refuse_unsaved_formulas(sheet: Sheet, columns: Iterable[int]) -> None:
    for column in columns:
        if column in sheet.unsaved and column < len(sheet.headers):
            raise DataError(
                f"{sheet.place(sheet.unsaved[column])}, column {sheet.title(column)} is a formula with no "
                "saved value. Open the workbook in a spreadsheet and save it."
            )


def _open(name: str, data: bytes) -> tuple[dict[str, Rows], dict[str, Cells]]:
    """Each visible tab's rows, and the formulas in it that have no value."""
    from zipfile import ZipFile

    from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        size = sum(part.file_size for part in archive.infolist()) if archive else len(data)
        limits.check_bytes(name, size, limits.OBJECT_BYTES)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs = {
            tab.name: rows
            for tab in book.sheets_metadata
            if tab.visible == SheetVisibleEnum.Visible
            and any(rows := _cells(name, book.get_sheet_by_name(tab.name, load_merged_cells=False)))
        }
        return tabs, _unsaved_formulas(archive) if archive and "xl/workbook.xml" in archive.namelist() else {}
    except (RankError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise DataError(f"{name} has a password. Save a copy without one.") from None
    except BaseException as error:  # damage shows as many kinds of error, a Rust panic among them
        raise DataError(f"{name} is not a readable workbook ({error}). Save it again, or as CSV.") from None


def _cells(name: str, tab: Any) -> Rows:
    limits.check_shape(name, tab.total_height, tab.total_width)
    rows = [list(map(_text, row)) for row in tab.to_python(skip_empty_area=False, preserve_errors=True)]
    for row in rows:
        while row and not row[-1]:
            row.pop()
    return rows


def _text(value: Any) -> str:
    """An error such as #REF! keeps its text, so that it is not taken for a blank."""
    return as_text(getattr(value, "value", value))


def _unsaved_formulas(archive: Any) -> dict[str, Cells]:
    """calamine shows these as blanks or zeros, and so as games that were not played."""
    from xml.etree.ElementTree import fromstring

    book = archive.read("xl/workbook.xml")
    parts = {
        link.get("Id"): link.get("Target") for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    found = {}
    for tab in fromstring(book).iterfind(".//{*}sheet"):
        part = next(str(parts[value]) for key, value in tab.items() if key.endswith("}id"))
        formulas = _FORMULA.findall(archive.read(part[1:] if part.startswith("/") else f"xl/{part}"))
        # Some writers store 0 for every formula, and ask the spreadsheet to work them out on opening.
        stubs = b'fullCalcOnLoad="1"' in book and all(value == b"0" for *_, value in formulas)
        found[tab.get("name", "")] = [
            (int(row) - 1, sum(26**place * (code - 64) for place, code in enumerate(letters[::-1])) - 1)
            for letters, row, kind, value in formulas
            if stubs or not (value or b't="str"' in kind)
        ]
    return found
