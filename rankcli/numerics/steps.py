"""Counting the steps that solvers take, however many of them one answer passes through."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class Steps:
    taken: int = 0


_current: ContextVar[Steps | None] = ContextVar("steps", default=None)


@contextmanager
def counting() -> Iterator[Steps]:
    """Steps taken inside an inner count belong to that one alone."""
    token = _current.set(steps := Steps())
    try:
        yield steps
    finally:
        _current.reset(token)


def count_step(*_: object) -> None:
    """Also serves as a callback for scipy's solvers."""
    if steps := _current.get():
        steps.taken += 1
