"""What the page can ask for. Each action changes a transaction, and returns a reply.

A reply has a `label` for undo, and may have `said`, which the page tells the author. With `places`, those that the
action names, the page is told what else changed.
"""

from __future__ import annotations

from collections.abc import Callable

from mapkit.editor.edits import (
    classes,
    confirming,
    errata,
    marks,
    names,
    numbering,
    outline,
    proposals,
    regions,
    removal,
    repairs,
    text,
)
from mapkit.files.document import Json

# These only answer a question.
QUERIES: dict[str, Callable[..., Json]] = {"try-numbering": numbering.preview}
ACTIONS: dict[str, Callable[..., Json]] = {
    "mark": marks.mark,
    "forget": marks.forget,
    "confirm": confirming.confirm,
    "unconfirm": confirming.unconfirm,
    "describe": marks.describe,
    "draw": marks.draw,
    "add-class": classes.add,
    "change-class": classes.change,
    "remove-class": removal.remove_class,
    "name": names.name,
    "name-chain": names.name_chain,
    "accept-proposals": proposals.accept,
    "drop-proposals": proposals.drop,
    "read-key": proposals.read_key,
    "flood": regions.flood,
    "paint-region": regions.paint,
    "remove-region": removal.remove_region,
    "take-off": outline.take_off,
    "keep-off": outline.keep_off,
    "forget-cells": outline.forget_cells,
    "take-on": outline.take_on,
    "renumber": numbering.renumber,
    "reword-item": errata.reword,
    "remove-item": errata.remove,
    "silence": repairs.silence,
    "supersede": repairs.supersede,
    "allow-pieces": repairs.allow_pieces,
    "write": text.write,
}
