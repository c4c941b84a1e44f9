"""How long work says what it is doing."""

from __future__ import annotations

from collections.abc import Callable

Progress = Callable[[str], None]  # called with the name of each stage as it starts


def no_progress(stage: str) -> None:
    """The default, for callers who do not ask."""
