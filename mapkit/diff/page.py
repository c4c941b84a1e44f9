"""A diff as one web page that needs no other file."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files

import jinja2

from mapkit.diff.changes import Change, Diff
from mapkit.diff.pictures import CROP_SIZE, Pictures
from mapkit.diff.wording import describe, heading, headline, reason, remark_text, rows
from mapkit.files.document import Json
from mapkit.files.text import PathLike

_MAX_CROPS = 200  # places; the rest are listed, and ringed in the overview
_MIN_CROPS = 3  # for each cause, however many the earlier ones took
_MAX_RINGS = 3000


def to_html(diff: Diff, *, image: PathLike | None = None, sheet: str | None = None) -> str:
    """The pictures show `image`, the new map's scan, under the maps; without it, the maps on their own."""
    pictures = Pictures(diff.old, diff.new, image, sheet) if diff.old and diff.new else None
    map = diff.new or diff.old
    template, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
    )
    values: Json = {
        "title": map.data.get("title", map.id) if map else "No map",
        "headline": headline(diff),
        "sections": list(_sections(diff, pictures)),
        "remarks": [remark_text(remark) for remark in diff.remarks],
        "style": style,
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    if pictures:
        radius = round(max(pictures.views[1].projection.pitch * 0.7, max(pictures.size) / 150), 1)
        values |= {"overviews": pictures.overviews(), "key": pictures.key(), "size": pictures.size}
        values |= {"radius": radius, "crop_size": CROP_SIZE}
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True)
    return environment.from_string(template).render(values)


def _sections(diff: Diff, pictures: Pictures | None) -> Iterator[Json]:
    shown = 0
    for number, (cause, changes) in enumerate(diff.by_cause().items(), 1):
        by_place: dict[str, list[Change]] = {}
        for change in changes:
            if change.at is not None:
                by_place.setdefault(change.at, []).append(change)
        places = []
        for index, (at, own) in enumerate(by_place.items()):
            if pictures is None or shown >= _MAX_RINGS:
                break
            has_room = shown < _MAX_CROPS or (index < _MIN_CROPS and shown < 2 * _MAX_CROPS)
            places.append(
                {
                    "at": at,
                    "name": diff.new.hexes.get(at, {}).get("name") if diff.new else None,
                    "anchor": f"place-{shown}",
                    "texts": [describe(diff, change) for change in own],
                    "spot": pictures.spot(at),
                    "crops": pictures.crops(at) if has_room else {},
                }
            )
            shown += 1
        pictured = {place["at"] for place in places if place["crops"]}
        yield {
            "anchor": f"cause-{number}",
            "status": cause.status,
            "heading": heading(cause),
            "reason": reason(cause),
            "count": len(changes),
            "places": places,
            "rows": rows(diff, [change for change in changes if change.at not in pictured]),
        }
