"""What the page can ask for. Each action changes a transaction, and returns a reply with a label for undo."""

from __future__ import annotations

from collections.abc import Callable

from mapkit.editor.edits import classes, errata, marks, numbering, outline, regions, text
from mapkit.files.document import Json

ACTIONS: dict[str, Callable[..., Json]] = {
    "mark": marks.mark,
    "forget": marks.forget,
    "describe": marks.describe,
    "draw": marks.draw,
    "add-class": classes.add,
    "change-class": classes.change,
    "remove-class": classes.remove,
    "flood": regions.flood,
    "paint-region": regions.paint,
    "remove-region": regions.remove,
    "take-off": outline.take_off,
    "take-on": outline.take_on,
    "try-numbering": numbering.preview,
    "renumber": numbering.renumber,
    "reword-item": errata.reword,
    "remove-item": errata.remove,
    "silence": text.silence,
    "write": text.write,
}
