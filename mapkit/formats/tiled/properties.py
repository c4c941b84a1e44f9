"""Tiled's custom properties, and the names by which an export marks what its tiles and layers stand for."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from mapkit.files.document import Json
from mapkit.files.wording import json_text
from mapkit.formats.assembly import CARRIED, embedded_json
from mapkit.formats.nodes import Node

# The property of a tile or of an object layer that names its class, and the field that the class goes in.
TILE_FIELDS = {"terrain": "terrain", "feature": "features", "region": "regions"}
LINE_FIELDS = {"barrier": "barriers", "route": "routes", "chain": "chains"}
# The property of an object layer that says what it holds.
HOLDS = "holds"
HEXES, HEXSIDES, NAMES, HEXSIDE_NAMES = "hexes", "hexsides", "names", "hexside names"
ELEVATION = "elevation"
ROUTES_AS_EXPORTED = "route_sides"  # carried beside a hex's lines, to tell when they are out of date

NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_MAX_INT = 2**31 - 1


def is_plain_text(text: str) -> bool:
    """Whether text comes through XML and Tiled unchanged."""
    return bool(text) and text == text.strip() and not NOT_IN_XML.search(text)


def tiled_type(value: Any) -> str | None:
    if isinstance(value, bool):
        return "bool"
    if isinstance(value, int | float):
        return None if abs(value) > _MAX_INT else "int" if isinstance(value, int) else "float"
    return "string" if isinstance(value, str) and is_plain_text(value) else None


def to_properties(values: Mapping[str, Any]) -> list[Json]:
    return [{"name": name, "type": tiled_type(value) or "string", "value": value} for name, value in values.items()]


def record_to_properties(record: Mapping[str, Any]) -> list[Json]:
    """Elevation and free properties become Tiled's own where they can; the rest is JSON in one property."""
    free = record.get("properties", {})
    own = {
        k: v for k, v in free.items() if tiled_type(v) and is_plain_text(k) and _own_name(k) not in (CARRIED, ELEVATION)
    }
    rest = {field: value for field, value in record.items() if field != "properties"}
    if unfit := {key: value for key, value in free.items() if key not in own}:
        rest["properties"] = unfit
    if tiled_type(rest.get(ELEVATION)):
        own[ELEVATION] = rest.pop(ELEVATION)
    text = NOT_IN_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text(rest, compact=True))
    return to_properties(own | ({CARRIED: text} if rest else {}))


def read_properties(node: Node) -> Json:
    if isinstance(node.values.get("properties"), dict):  # as Tiled wrote JSON before 1.2
        return dict(node.values["properties"])
    return {entry.text("name"): _value(entry) for entry in node.children("properties")}


def read_record(node: Node, *, is_hex: bool) -> Json:
    """The reverse of `record_to_properties`."""
    free = {_own_name(name): value for name, value in read_properties(node).items()}
    record = embedded_json(str(free.pop(CARRIED)), node.finding, f"the property {CARRIED}") if CARRIED in free else {}
    if not isinstance(record, dict) or not isinstance(record.get("properties", {}), dict):
        raise node.error("bad-value", f"the property {CARRIED} must be a JSON mapping; undo the edit, or delete it")
    if is_hex and tiled_type(free.get(ELEVATION)) in ("int", "float"):
        record[ELEVATION] = free.pop(ELEVATION)
    return record | {"properties": record.get("properties", {}) | free} if free else record


def read_marks(node: Node) -> Json:
    """The properties by which a layer or a line says what it is, however they are capitalised."""
    return {_folded(name): value for name, value in read_properties(node).items()}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def _own_name(name: str) -> str:
    return _folded(name) if _folded(name) in (CARRIED, ELEVATION) else name


def _value(entry: Node) -> Any:
    kind, value = entry.text("type", "string").lower(), entry.values.get("value", "")
    if kind == "class" and "properties" in entry:
        return read_properties(entry)
    if kind == "list":
        return [_value(item) for item in entry.children("value" if isinstance(value, list) else "items")]
    if kind == "bool":
        return entry.flag("value", False)
    if kind not in ("int", "float", "object"):
        return value
    try:
        number = float(value) if kind == "float" else int(value)
        if math.isfinite(number):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    name = entry.text("name", "in this list")
    raise entry.error("bad-value", f"the {kind} property {name} has no such number for its value")
