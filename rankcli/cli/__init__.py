"""The command line: the only place that imports click, prints or exits."""

import gc
import sys

from rankcli.cli import process


def main() -> None:
    """Ctrl-C may come at any time, so nearly everything is imported after its handler is in place."""
    try:
        process.prepare()
        from rankcli.cli.exits import run

        code = run(sys.argv[1:])
        process.finish()
    except KeyboardInterrupt:
        process.leave_interrupted()
    gc.freeze()  # spares a last collection of everything that is about to be thrown away
    sys.exit(code)
