"""Long loops report how far they are; the command line may be watching."""

from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

watcher: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("watcher", default=None)


def stage(label: str) -> None:
    """Work of unknown length has begun."""
    if report := watcher.get():
        report(label, 0, 0)


def track(items: Collection[Item], label: str) -> Iterator[Item]:
    report = watcher.get()
    for done, item in enumerate(items):
        if report:
            report(label, done, len(items))
        yield item
