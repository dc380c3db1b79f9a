"""What every function of the API returns."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rankcli.errors import RankWarning
from rankcli.model.report import Report
from rankcli.settings.options import Option
from rankcli.settings.shared import FORMATS
from rankcli.write.files import replace_files
from rankcli.write.formats import file_contents, render, require_format

if TYPE_CHECKING:
    import pandas as pd

_FORMAT = Option("format", FORMATS, "")


@dataclass(frozen=True, eq=False, repr=False)
class Result(Report):
    """`rows`, `notes` and `about` are the parts of the JSON output.

    The keys of `about` are also attributes, and so are attachments, such as a backtest's `predictions`.
    """

    @classmethod
    def of(cls, report: Report) -> Result:
        return cls(**vars(report))

    def __getattr__(self, name: str) -> Any:
        if name in (attachments := vars(self).get("attachments", {})):
            return Result.of(attachments[name])
        if name in (about := vars(self).get("about", {})):
            return about[name]
        raise AttributeError(name)

    def __repr__(self) -> str:
        return self.render() + "".join(f"note: {note}\n" for note in self.notes)

    def to_dataframe(self) -> pd.DataFrame:
        """The rows. Whole numbers with blanks, such as provisional ranks, become nullable integers."""
        import pandas as pd

        def column(values: Any) -> Any:
            kinds = set(map(type, values))
            return pd.array(values, "Int64") if kinds == {int, type(None)} else values

        frame = pd.DataFrame({name: column(values) for name, values in self.columns.items()})
        frame.attrs = {**self.about, "notes": list(self.notes)}
        return frame

    def render(self, format: str = "table") -> str:
        return render(self, _FORMAT.parse(format))

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Write in the format that the extension implies, replacing the file in one step."""
        format = _FORMAT.parse(format) if format else require_format(Path(path))
        replace_files({Path(path): file_contents(self, format)})

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw to a .png, .svg or .pdf file."""
        from rankcli.write.picture import picture_format, render_picture

        picture, notes = render_picture(self, picture_format(Path(path)))
        replace_files({Path(path): picture})
        for note in notes:
            warnings.warn(note, RankWarning, stacklevel=2)
