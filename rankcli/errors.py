"""The errors that users see. Each message is a whole sentence that says what to do."""

from collections.abc import Sequence


class RankError(Exception):
    """Anything that stops a ranking and is not a bug."""


class UsageError(RankError):
    """An option is unknown, malformed or does not apply."""


class DataError(RankError):
    """The games cannot be read, or cannot answer the question. `problems` lists all that were found."""

    def __init__(self, message: str, problems: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.problems = list(problems) or [message]


class UnsuitedError(DataError):
    """The method or command has no meaning for this kind of contest. The message says what has."""


class StrictError(DataError):
    """There were notes, and `--strict` was given."""

    def __init__(self, notes: Sequence[str]) -> None:
        super().__init__(f"Nothing was written, because of --strict and this note: {notes[0]}", notes)


class ConvergenceError(RankError):
    """A solver stopped short of its tolerance."""


class PluginError(RankError):
    """A registered method failed to load or to run."""

    def __init__(self, method: str, complaint: str) -> None:
        super().__init__(f"The method '{method}' {complaint}")
        self.method = method


class RankWarning(UserWarning):
    """A note, as the Python API issues it."""


def system_error(error: OSError) -> RankError:
    reason = (error.strerror or str(error)).lower()
    return RankError(
        f"Cannot use {error.filename}: {reason}." if error.filename else f"The system reports: {reason}."
    )


def missing_extra(purpose: str, package: str, extra: str) -> RankError:
    return RankError(
        f"{purpose} needs {package}, from rank's '{extra}' extra. Install it with: pip install {package}"
    )
