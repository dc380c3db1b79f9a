"""Standard output and standard error."""

from __future__ import annotations

import os
import sys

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
        # Python would otherwise try the same write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise RankError(f"Cannot write to standard output: {(error.strerror or '').lower()}.") from None


def tell(kind: str, message: str) -> None:
    label = click.style(f"{kind}:", fg="red" if kind == "error" else "yellow", bold=True)
    try:
        click.echo(
            f"{label} {visible(message)}", err=True, color=False if os.environ.get("NO_COLOR") else None
        )
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
