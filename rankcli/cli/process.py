"""Settings for a short-lived process, which a library must not make on its caller's behalf."""

import ctypes
import gc
import os
import signal
import sys

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


def prepare() -> None:
    # Leave through `finally` blocks when cron or a container stops us, so that no draft is left behind.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # The matrices are small or sparse, so BLAS threads only cost start-up time and repeatability.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    _reuse_memory()


def _reuse_memory() -> None:
    """Fresh pages cost more than the arithmetic done on them, so glibc is told to keep what is freed."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        for setting, value in ((_M_TRIM_THRESHOLD, 2**31 - 1), (_M_MMAP_MAX, 0), (_M_ARENA_MAX, 1)):
            mallopt(setting, value)
