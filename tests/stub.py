"""Write rankcli/__init__.pyi, which shows editors the functions that the commands declare."""

import inspect
import subprocess
import sys
from pathlib import Path

import rankcli

PATH = Path(rankcli.__file__).with_suffix(".pyi")
OPENING = """\
# Written by `make docs` from the commands' declarations.
from collections.abc import Sequence
from typing import Any, Literal

from rankcli.api.functions import File, Source, Text
"""


class Unquoted(str):
    __repr__ = str.__str__


def definition(function):
    signature = inspect.signature(function)
    parameters = [
        each.replace(annotation=Unquoted(each.annotation)) for each in signature.parameters.values()
    ]
    summary = function.__doc__.partition("\n")[0]
    return f'def {function.__name__}{inspect.Signature(parameters)} -> Result:\n    """{summary}"""\n'


def stub():
    imports = sorted((home, name) for name, home in rankcli._HOMES.items())
    lines = [f"from rankcli.{home} import {name} as {name}\n" for home, name in imports]
    functions = [definition(getattr(rankcli, name)) for name in dir(rankcli) if name not in rankcli._HOMES]
    text = "".join([OPENING, *lines, "\n__version__: str\n\n", *functions])
    formatter = [sys.executable, "-m", "ruff", "format", "--stdin-filename", PATH]
    return subprocess.run(formatter, input=text, capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    PATH.write_text(stub(), encoding="utf-8")
