"""Opening a source, and telling from its first bytes what kind of container it is."""

from __future__ import annotations

import codecs
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from rankcli.errors import DataError, UsageError
from rankcli.lazy import regex
from rankcli.read.tables import limits, pgn
from rankcli.read.tables.delimited import read_delimited
from rankcli.read.tables.frames import read_frame, read_parquet
from rankcli.read.tables.sheet import HeaderFinder, Sheet
from rankcli.read.tables.workbooks import read_workbook
from rankcli.text import quoted

_JSON = regex(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[\[\]{])')
_BLANK = regex(rb"(\xef\xbb\xbf)?\s*\Z")
_DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}


def open_sheets(
    source: Any,
    finders: Sequence[HeaderFinder],
    delimiter: str | None = None,
    encoding: str | None = None,
    tabs: Sequence[str] = (),
) -> list[Sheet]:
    """`source` is a path, `-` for standard input, an open file or a DataFrame. A few give several sheets."""
    if hasattr(source, "iloc"):
        return [read_frame(source)]
    name, data = _load(source)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return read_workbook(name, data, tabs, finders)
    if tabs:
        raise UsageError(f"--sheet applies to workbooks, and {name} is not one.")
    if data.startswith(b"PAR1"):
        return [read_parquet(name, data)]
    data = _as_utf8(name, data, encoding)
    if _BLANK.match(data):
        raise DataError(f"{name} is empty.")
    if pgn.OPENING.match(data):
        return [pgn.read_pgn(name, data)]
    if _JSON.match(data):
        from rankcli.read.tables.records import read_json  # its patterns take a while to compile

        return read_json(name, data, finders)
    return [read_delimited(name, data, _delimiter(delimiter), finders)]


def _delimiter(text: str | None) -> str | None:
    delimiter = None if text is None else _DELIMITER_NAMES.get(text.lower(), text)
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise UsageError(f"--delimiter takes one character, or 'tab', not {quoted(delimiter)}.")
    return delimiter


def _load(source: Any) -> tuple[str, bytes]:
    if hasattr(source, "read"):
        content = source.read()
        name, data = (
            str(getattr(source, "name", "the input")),
            content.encode() if isinstance(content, str) else content,
        )
    elif not isinstance(source, str | os.PathLike):
        raise UsageError(f"Games come from a path, an open file or a DataFrame, not {type(source).__name__}.")
    else:
        name = "standard input" if str(source) == "-" else str(source)
        try:
            data = _drain(name, sys.stdin.buffer) if str(source) == "-" else _read_path(name, Path(source))
        except OSError as error:
            raise DataError(f"Cannot read {name}: {(error.strerror or str(error)).lower()}.") from None
    return name, _gunzip(name, data) if data.startswith(b"\x1f\x8b") else data


def _read_path(name: str, path: Path) -> bytes:
    if path.is_file():
        limits.check_bytes(name, path.stat().st_size, limits.BYTES)
        return path.read_bytes()
    with path.open("rb") as stream:
        return _drain(name, stream)


def _drain(name: str, stream: IO[bytes]) -> bytes:
    collected = io.BytesIO()
    while chunk := stream.read(1 << 20):
        collected.write(chunk)
        limits.check_bytes(name, collected.tell(), limits.BYTES)
    return collected.getvalue()


def _gunzip(name: str, data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        with gzip.open(io.BytesIO(data)) as stream:
            # Measure before keeping anything, so that a bomb costs no memory.
            limits.check_bytes(name, stream.seek(limits.BYTES + 1), limits.BYTES)
        return gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{name} is a damaged gzip file ({error}). Download it again.") from None


def _as_utf8(name: str, data: bytes, encoding: str | None) -> bytes:
    if encoding is None:
        from charset_normalizer import from_bytes

        # The library's own favourite is the tidiest text, which names full of symbols are not.
        matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1e9)
        match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
        if match is None:
            raise DataError(
                f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Name its encoding with --encoding."
            )
        return data if match.encoding == "utf_8" else str(match).encode()
    try:
        return codecs.decode(data, encoding).encode()
    except (LookupError, AttributeError, TypeError):
        raise UsageError(
            f"--encoding {quoted(encoding)} is not known. Try utf-8, cp1250 or shift_jis."
        ) from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DataError(f"{name} line {line} is not valid {encoding}. Try another --encoding.") from None
