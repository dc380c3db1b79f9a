"""Replacing files so that a reader, a crash or a second run never meets half of one."""

from __future__ import annotations

import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rankcli.errors import RankError


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Every file is written in full beside its target before any target is replaced."""
    drafts: dict[Path, tuple[Path, Path]] = {}
    path = Path()
    try:
        for path, content in contents.items():
            old = _status(path)
            if _is_stream(path, old):
                with path.open("ab") as stream:
                    stream.write(content)
            else:
                target = Path(os.path.realpath(path))  # a link stays a link
                drafts[path] = (target.with_name(f".rank-{os.urandom(8).hex()}.tmp"), target)
                write_draft(drafts[path][0], old, content)
        for path in drafts:
            Path.replace(*drafts[path])
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        for draft, _ in drafts.values():
            with suppress(OSError):
                draft.unlink()


def cannot_write(path: Path, error: OSError) -> RankError:
    return RankError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.")


def _status(path: Path) -> os.stat_result | None:
    """Only a missing file is absent. A loop of links is an error, and must not be replaced."""
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _is_stream(path: Path, status: os.stat_result | None) -> bool:
    """A device or a pipe cannot be replaced, and /dev/stdout may lead to a log that must not be."""
    return str(path).startswith(("/dev/std", "/dev/fd/")) or not (
        status is None or stat.S_ISREG(status.st_mode)
    )


def write_draft(draft: Path, old: os.stat_result | None, content: bytes, sync: bool = True) -> None:
    """With the owner and permissions of the `old` file that it will replace."""
    with draft.open("xb") as file:
        if old:
            # Anyone may hand a file to a group of theirs, but only root to another owner.
            for owner in ((-1, old.st_gid), (old.st_uid, -1)) if hasattr(os, "chown") else ():
                with suppress(OSError):
                    os.chown(draft, *owner)
            draft.chmod(old.st_mode)
        file.write(content)
        if sync:
            file.flush()
            os.fsync(file.fileno())
