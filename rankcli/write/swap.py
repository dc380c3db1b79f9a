"""Moving a folder's new files into place: all of them, or none.

`folders.py` runs this file as a process of its own, which finishes even if the run is killed. So it imports
nothing of ours. Standard input has the plan, and standard output gets the reason for any failure.
"""

import json
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path


def swap(folder: Path, draft: Path, names: list[str]) -> None:
    """Under each name's number, the draft has any new file and a copy of any old one."""

    def put(source: Path, target: Path) -> None:
        if source.exists():
            target.parent.mkdir(exist_ok=True)
            source.replace(target)
        else:
            target.unlink(missing_ok=True)

    for number, name in enumerate(names):
        try:
            put(draft / f"{number}.new", folder / name)
        except OSError:
            for done in range(number):
                put(draft / f"{done}.old", folder / names[done])
            raise


def _main(folder: Path, draft: Path) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        # A plan that was cut short is no JSON, and nothing is moved.
        with suppress(ValueError):
            swap(folder, draft, json.load(sys.stdin))
    except OSError as error:
        print(error.strerror)
        sys.exit(1)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


if __name__ == "__main__":
    _main(*map(Path, sys.argv[1:]))
