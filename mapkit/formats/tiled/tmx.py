"""TMX to the shape of Tiled's JSON, and back."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from mapkit.files.document import Json
from mapkit.formats.nodes import CHILDREN, TAG, TEXT
from mapkit.formats.tiled.properties import NOT_IN_XML

_LAYER_TAGS = {"tilelayer": "layer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LAYER_TYPES = {tag: kind for kind, tag in _LAYER_TAGS.items()}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_LIST_TAGS = {key: tag for tag, key in _LISTS.items()}
_IMAGE_KEYS = {"image": "source", "imagewidth": "width", "imageheight": "height"}


def from_tmx(element: Json) -> Json:
    """Attributes stay text, and every mapping keeps its position."""
    found = {key: value for key, value in element.items() if key != CHILDREN}
    lists: dict[str, list[Json]] = {}
    for child in element.get(CHILDREN, ()):
        tag = child[TAG]
        if tag in _LAYER_TYPES:
            lists.setdefault("layers", []).append(from_tmx(child) | {"type": _LAYER_TYPES[tag]})
        elif tag == "item":
            lists.setdefault("items", []).append({"value": child.get(TEXT, "")} | from_tmx(child))
        elif tag in _LISTS:
            lists.setdefault(_LISTS[tag], []).append(_cells(child) if tag == "chunk" else from_tmx(child))
        elif tag == "properties":
            lists["properties"] = [{"value": p.get(TEXT, "")} | from_tmx(p) for p in child.get(CHILDREN, ())]
        elif tag == "data":
            found |= _cells(child)
        elif tag in ("polyline", "polygon"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            lists[tag] = [child | {"x": x, "y": y} for x, _, y in pairs]
        elif tag == "image":
            found |= {key: child[attribute] for key, attribute in _IMAGE_KEYS.items() if attribute in child}
        elif tag == "tileoffset":
            found[tag] = child
        elif tag == "ellipse":
            found[tag] = True
        elif tag == "text":
            found["text"] = {"text": child.get(TEXT, "")}
    return found | lists


def _cells(element: Json) -> Json:
    """A layer's data, or one chunk of it."""
    found = from_tmx(element)
    tiles = found.pop("tiles", None)
    return found | {"data": found.get(TEXT, "") if tiles is None else [tile.get("gid", 0) for tile in tiles]}


def to_tmx(map: Json) -> str:
    root = _element("map", {key: value for key, value in map.items() if key != "type"})
    indent(root, " ")
    text = NOT_IN_XML.sub("\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _attribute(value: Any) -> str:
    return str(int(value) if isinstance(value, bool) else value)


def _element(tag: str, values: Json) -> Element:
    element = Element(tag)
    if image := {attribute: str(values[key]) for key, attribute in _IMAGE_KEYS.items() if key in values}:
        SubElement(element, "image", image)
    for key, value in values.items():
        if key == "layers":
            element.extend(_element(_LAYER_TAGS[v["type"]], {k: v[k] for k in v if k != "type"}) for v in value)
        elif key in _LIST_TAGS:
            element.extend(_element(_LIST_TAGS[key], member) for member in value)
        elif key == "properties" and value:
            SubElement(element, key).extend(map(_property, value))
        elif key == "data":
            rows = (value[start : start + values["width"]] for start in range(0, len(value), values["width"]))
            text = ",\n".join(",".join(map(str, row)) for row in rows)
            SubElement(element, key, encoding="csv").text = f"\n{text}\n"
        elif key == "polyline":
            SubElement(element, key, points=" ".join(f"{point['x']},{point['y']}" for point in value))
        elif key == "point":
            SubElement(element, key)
        elif key == "text":
            SubElement(element, key, {k: _attribute(v) for k, v in value.items() if k != key}).text = value[key]
        elif key != "properties" and key not in _IMAGE_KEYS:
            element.set(key, _attribute(value))
    return element


def _property(entry: Json) -> Element:
    value = str(entry["value"]).lower() if entry["type"] == "bool" else str(entry["value"])
    kind = {} if entry["type"] == "string" else {"type": entry["type"]}
    return Element("property", {"name": entry["name"], **kind, "value": value})
