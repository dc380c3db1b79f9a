"""Replacing the files that rank wrote in a folder, and no others.

The folder itself stays, since a web server, a shell or a repository may be in it.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from rankcli.errors import RankError
from rankcli.lazy import regex
from rankcli.text import listing
from rankcli.write import swap
from rankcli.write.files import cannot_write, write_draft

MANIFEST = "rank-site.json"
_DRAFT = ".rank-draft"
_VERSION = 1
# No line of a manifest can lead out of the folder.
_OWN_NAME = regex(r"([\w-]+/)?[\w-][\w.-]*")


def replace_folder(folder: Path, contents: Mapping[str, bytes]) -> None:
    is_new = not os.path.lexists(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder) as lock:
            _apply(folder, _changes(folder, contents), lock)
    except OSError as error:
        raise cannot_write(folder, error) from None
    finally:
        if is_new:
            with suppress(OSError):  # it is empty only after a failure
                folder.rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[tuple[int, ...]]:
    """Two runs take turns. The descriptor holds the lock for as long as any process has it."""
    if sys.platform == "win32":
        yield ()
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield (descriptor,)
    finally:
        os.close(descriptor)


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() and not path.is_symlink() else None


def _written_before(folder: Path) -> dict[str, str]:
    """Each file's digest. A manifest that cannot be read is somebody else's file."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        listed = json.loads(_read(folder / MANIFEST) or b"")["files"]
        return {
            MANIFEST: "",
            **{name: digest for name, digest in listed.items() if _OWN_NAME.fullmatch(name)},
        }
    return {}


def _changes(folder: Path, contents: Mapping[str, bytes]) -> dict[str, tuple[bytes | None, bytes | None]]:
    """The old and the new content of each file that differs, with None for no file."""
    before, digests = _written_before(folder), {name: _digest(content) for name, content in contents.items()}
    changes: dict[str, tuple[bytes | None, bytes | None]] = {}
    for name in sorted(before.keys() - {MANIFEST, *contents}):
        if (old := _read(folder / name)) is None:
            continue
        if _digest(old) == before[name]:
            changes[name] = old, None
        else:  # edited since, so it stays; and it stays listed, in case the page comes back
            digests[name] = before[name]
    manifest = json.dumps({"version": _VERSION, "files": digests}, indent=1).encode() + b"\n"
    foreign = []
    for name, new in {MANIFEST: manifest, **contents}.items():
        if (old := _read(folder / name)) != new:
            changes[name] = old, new
            foreign += [name] * (os.path.lexists(folder / name) and (old is None or name not in before))
    if foreign:
        raise RankError(
            f"The site would replace {listing(foreign)} in {folder}, which rank did not write. "
            "Choose another folder, or move what is in the way."
        )
    return changes


def _apply(
    folder: Path, changes: Mapping[str, tuple[bytes | None, bytes | None]], lock: tuple[int, ...]
) -> None:
    draft = folder / _DRAFT
    shutil.rmtree(draft, ignore_errors=True)  # what a killed run left
    try:
        draft.mkdir()
        for number, (name, versions) in enumerate(changes.items()):
            status = None if versions[0] is None else (folder / name).stat()
            for ending, content in zip(("old", "new"), versions, strict=True):
                if content is not None:
                    write_draft(draft / f"{number}.{ending}", status, content, sync=False)
        mover = subprocess.Popen(
            [sys.executable, "-I", "-S", swap.__file__, folder, draft],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=lock,
            start_new_session=True,
        )
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise
    reason = mover.communicate(json.dumps(list(changes)).encode())[0]
    if mover.returncode:
        raise OSError(reason.decode(errors="replace").strip() or "its files could not be moved into place")
