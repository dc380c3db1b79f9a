"""Settings for a short-lived process, which a library must not make on its caller's behalf."""

from __future__ import annotations

import gc
import os
import signal
import sys

TYPE_CHECKING = False  # importing typing would take longer than all else before the handlers
if TYPE_CHECKING:
    from typing import NoReturn

INTERRUPTED = 130
interrupts: list[int] = []
# M_TRIM_THRESHOLD, M_MMAP_THRESHOLD at its greatest, and M_ARENA_MAX, so that the parser's threads share.
_MALLOC_SETTINGS = ((-1, 1 << 30), (-3, 32 << 20), (-8, 1))


def prepare() -> None:
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = _unraisable
    _stand_in_for_closed_streams()
    # Leave through `finally` blocks when cron or a container stops us, so that no draft is left behind.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # The matrices are small or sparse, so BLAS threads only cost start-up time and repeatability.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(250_000)  # more objects than the imports make, so that a plain run never collects


def reuse_memory() -> None:
    """glibc gives back each large array's pages, and fetching them again takes a tenth of a run."""
    if sys.platform != "linux":
        return
    import ctypes

    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        for setting in _MALLOC_SETTINGS:
            mallopt(*setting)
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def _interrupt(number: int, frame: object) -> None:
    interrupts.append(number)
    raise KeyboardInterrupt


def _unraisable(error: sys.UnraisableHookArgs) -> None:
    """Python prints and then forgets an interrupt that lands in a finaliser."""
    if error.exc_type is KeyboardInterrupt:
        leave_interrupted()
    sys.__unraisablehook__(error)


def leave_interrupted() -> NoReturn:
    try:
        os.write(2, b"error: Interrupted.\n")
    finally:
        os._exit(INTERRUPTED)


def finish() -> None:
    """The work is done and its files are written, so it is too late to interrupt."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _stand_in_for_closed_streams() -> None:
    """Opened the wrong way round, input and output fail when they are used, as any other bad file does."""
    for name, access, mode in (
        ("stdin", os.O_WRONLY, "r"),
        ("stdout", os.O_RDONLY, "w"),
        ("stderr", os.O_WRONLY, "w"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))
