"""Standard output and standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click

from rankcli.errors import RankError
from rankcli.text import visible


def write_out(text: str) -> None:
    """UTF-8 into a pipe or file, whatever the locale. A reader that has had enough is not an error."""
    try:
        sys.stdout.flush()
        data = memoryview(
            text.encode(sys.stdout.encoding if sys.stdout.isatty() else "utf-8", "backslashreplace")
        )
        while data:
            data = data[sys.stdout.buffer.write(data) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise RankError(f"Cannot write to standard output: {(error.strerror or '').lower()}.") from None


def discard(stream: TextIO) -> None:
    """Python would otherwise try a failed write again as it exits, and change the exit code."""
    with suppress(OSError, ValueError):  # a stream with no descriptor has no such write
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def may_fail() -> Iterator[None]:
    """A message that cannot be written to standard error does not change how the run went."""
    try:
        yield
    except OSError:
        discard(sys.stderr)


def tell(kind: str, message: str) -> None:
    label = click.style(f"{kind}:", fg="red" if kind == "error" else "yellow", bold=True)
    with may_fail():
        click.echo(
            f"{label} {visible(message)}", err=True, color=False if os.environ.get("NO_COLOR") else None
        )
