"""Sizes far above real use, past which a file is refused before it can exhaust memory."""

from rankcli.errors import DataError
from rankcli.lazy import np

BYTES = 1 << 30
# These are unpacked into Python objects, at many times their size.
OBJECT_BYTES = 1 << 28
ROWS = 50_000_000
COLUMNS = 2_000
CELL = 1_000_000
NAME = 500


def check_bytes(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise DataError(
            f"{name} holds more than {limit >> 20:,} MB once unpacked, which is the limit for its kind. "
            "Split it, or leave out the columns that are not needed."
        )


def check_lines(name: str, data: bytes) -> None:
    """Before any parsing, so that the refusal is quick whatever the rows are like."""
    if len(data) > ROWS:
        codes = np.frombuffer(data, np.uint8)
        ending = ord("\n" if b"\n" in data else "\r")
        lines = sum(np.count_nonzero(codes[at : at + CELL] == ending) for at in range(0, len(data), CELL))
        check_shape(name, int(lines) - 1, 0)


def check_shape(name: str, rows: int, columns: int) -> None:
    for found, limit, what in ((columns, COLUMNS, "columns"), (rows, ROWS, "rows")):
        if found > limit:
            raise DataError(
                f"{name} has {found:,} {what}, and the limit is {limit:,}. Is it a file of games?"
            )


def long_cell(place: str) -> DataError:
    return DataError(
        f"{place} has a cell of more than {CELL:,} characters, which is the limit. Is a quote left open?"
    )
