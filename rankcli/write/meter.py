"""A progress bar on standard error, which appears only once work has gone on for a second."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rankcli.progress import watcher

_DELAY, _REFRESH = 1.0, 0.1


@contextmanager
def progress_bar() -> Iterator[None]:
    latest: list[tuple[str, int, int]] = [("Working", 0, 0)]
    finished = threading.Event()

    def show() -> None:
        if finished.wait(_DELAY):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TimeElapsedColumn(),
        )
        with Progress(
            *columns,
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bar:
            task = bar.add_task("", total=None)
            while not finished.is_set():
                label, done, total = latest[0]
                bar.tasks[0].total = total if total > 1 else None  # with no total, the bar pulses
                bar.update(task, description=label, completed=done, refresh=True)
                finished.wait(_REFRESH)

    thread = threading.Thread(target=show, daemon=True)
    token = watcher.set(lambda *state: latest.__setitem__(0, state))
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
        watcher.reset(token)
