"""Arguments of the public functions, as callers really pass them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TypeVar, cast

Item = TypeVar("Item", bound=str | os.PathLike[str])


def one_or_many(items: Item | Iterable[Item]) -> list[Item]:
    """A lone string or path is one item, not its letters."""
    return [cast(Item, items)] if isinstance(items, str | os.PathLike) else list(items)
