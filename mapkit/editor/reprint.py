"""The reprint's patches, before and after, for the page."""

from __future__ import annotations

import base64
import io
from dataclasses import asdict
from typing import TYPE_CHECKING

from mapkit.build.reprinting import picture_of, scans_of
from mapkit.editor.outcome import Outcome
from mapkit.files.document import Json
from mapkit.files.findings import data_error
from mapkit.files.images import load_image

if TYPE_CHECKING:
    from PIL.Image import Image

_MAX_PATCHES = 200


def reprint_data(outcome: Outcome) -> Json:
    if not outcome.shown or not outcome.corrected:
        raise data_error("bad-request", "the files have a fault; mend that to see the reprint")
    patches: list[Json] = []
    count, printed = 0, outcome.shown.printed
    for scan in scans_of(outcome.shown.recipe, printed):
        picture = picture_of(scan, printed, outcome.corrected)
        count += len(picture.patches)
        shown = picture.patches[: _MAX_PATCHES - len(patches)]
        afters = [_data_url(picture.image.crop(patch.window.box)) for patch in shown]
        picture.image.close()
        image = load_image(scan.image, page=scan.page, dpi=scan.dpi)
        for patch, after in zip(shown, afters, strict=True):
            before, items = _data_url(image.crop(patch.window.box)), [asdict(item) for item in patch.items]
            patches.append({"places": patch.places, "items": items, "before": before, "after": after})
    return {"patches": patches, "count": count}


def _data_url(image: Image) -> str:
    stream = io.BytesIO()
    image.save(stream, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(stream.getvalue()).decode()}"
