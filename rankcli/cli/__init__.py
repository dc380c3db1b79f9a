"""The command line: the only place that imports click, prints or exits."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence

import click

from rankcli.cli.commands import root
from rankcli.cli.process import prepare
from rankcli.cli.streams import tell, write_out
from rankcli.errors import RankError, StrictError, UsageError

_INTERRUPTED = 130


def main() -> None:
    prepare()
    code = run(sys.argv[1:])
    gc.freeze()  # spares a last collection of everything that is about to be thrown away
    sys.exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run one command, and give its exit code."""
    try:
        code = root.main(list(arguments), prog_name="rank", standalone_mode=False) or 0
        write_out("")
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except RankError as error:
        for note in error.problems[1:] if isinstance(error, StrictError) else ():
            tell("note", note)
        tell("error", str(error))
        return 2 if isinstance(error, UsageError) else 1
    except (click.Abort, KeyboardInterrupt):
        tell("error", "Interrupted.")
        return _INTERRUPTED
    except MemoryError:
        tell("error", "There is not enough memory for this file. Use fewer games or columns.")
        return 1
    except Exception as error:
        if os.environ.get("RANK_DEBUG"):
            raise
        tell(
            "error",
            f"This is a bug in rank ({type(error).__name__}: {error}). "
            "Set RANK_DEBUG=1 for details to report.",
        )
        return 1
    return code
