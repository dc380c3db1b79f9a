"""Replacing files so that a reader, a crash or a second run never meets half of one."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from rankcli.errors import RankError


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Every file is written in full beside its target before any target is replaced."""
    drafts: dict[Path, tuple[Path, Path]] = {}
    path = Path()
    try:
        for path, content in contents.items():
            if _is_stream(path):
                with path.open("ab") as stream:
                    stream.write(content)
            else:
                target = path.resolve()  # a link stays a link
                drafts[path] = (target.with_name(f".rank-{os.urandom(8).hex()}.tmp"), target)
                _write_draft(*drafts[path], content)
        for path in drafts:
            Path.replace(*drafts[path])
    except OSError as error:
        raise RankError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.") from None
    finally:
        for draft, _ in drafts.values():
            if draft.exists():
                draft.unlink()


def _is_stream(path: Path) -> bool:
    """A device or a pipe cannot be replaced, and /dev/stdout may lead to a log that must not be."""
    return str(path).startswith(("/dev/std", "/dev/fd/")) or (path.exists() and not path.is_file())


def _write_draft(draft: Path, target: Path, content: bytes) -> None:
    with draft.open("xb") as file:
        if target.exists():
            draft.chmod(target.stat().st_mode)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
