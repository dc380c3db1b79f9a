"""From whatever went wrong to a message and an exit code."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

import click

from rankcli.cli import process
from rankcli.cli.commands import root
from rankcli.cli.streams import discard, may_fail, tell, write_out
from rankcli.errors import RankError, StrictError, UsageError, system_error


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit code."""
    try:
        code = root.main(list(arguments), prog_name="rank", standalone_mode=False) or 0
        write_out("")
    except (Exception, KeyboardInterrupt) as error:
        return _report(error)
    return code


def _report(error: BaseException) -> int:
    # A library that is interrupted while it loads may raise an error of its own.
    if isinstance(error, click.Abort | KeyboardInterrupt) or process.interrupts:
        tell("error", "Interrupted.")
        return process.INTERRUPTED
    if isinstance(error, click.ClickException):
        with may_fail():
            error.show()
        return error.exit_code
    if isinstance(error, OSError):
        discard(sys.stdout)  # it may be the cause, as when --help goes to a full disk
        error = system_error(error)
    if isinstance(error, RankError):
        for note in error.problems[1:] if isinstance(error, StrictError) else ():
            tell("note", note)
        tell("error", str(error))
    elif isinstance(error, MemoryError):
        tell("error", "There is not enough memory for this file. Use fewer games or columns.")
    elif os.environ.get("RANK_DEBUG"):
        raise error
    else:
        tell(
            "error",
            f"This is a bug in rank ({type(error).__name__}: {error}). Set RANK_DEBUG=1 for details "
            "to report.",
        )
    return 2 if isinstance(error, UsageError) else 1
