"""The fields of a hex that follow from its lines."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from mapkit.files.document import Json
from mapkit.geometry.hexes import DIRECTIONS, Orientation
from mapkit.geometry.lines import Course, banks, do_cross
from mapkit.model.vocabulary import DERIVED_FIELDS


def courses_by_route(record: Mapping[str, Any]) -> dict[str, tuple[Course, ...]]:
    found: dict[str, tuple[Course, ...]] = {}
    for line in record.get("lines", ()):
        found[line["route"]] = (*found.get(line["route"], ()), tuple((x, y) for x, y in line["points"]))
    return dict(sorted(found.items()))


def derived_fields(record: Mapping[str, Any], route_classes: Mapping[str, Any], orientation: Orientation) -> Json:
    """`banks` and `crossings`, each left out when empty."""
    courses = courses_by_route(record)
    pieces = {
        route: [[DIRECTIONS[orientation][side] for side in piece] for piece in found]
        for route in courses
        if route_classes.get(route, {}).get("divides") and (found := banks(courses[route], orientation))
    }
    crossings = [[a, b] for a, b in combinations(courses, 2) if do_cross(courses[a], courses[b])]
    return {field: value for field, value in (("banks", pieces), ("crossings", crossings)) if value}


def without_derived(record: Mapping[str, Any]) -> Json:
    return {field: value for field, value in record.items() if field not in DERIVED_FIELDS}


def with_derived(data: Json) -> Json:
    """A map's data with every hex's derived fields up to date."""
    route_classes, orientation = data["legend"].get("routes", {}), data["grid"]["orientation"]
    fresh = {
        hex_id: without_derived(record) | derived_fields(record, route_classes, orientation)
        for hex_id, record in data["hexes"].items()
        if "lines" in record or "banks" in record or "crossings" in record
    }
    return data | {"hexes": data["hexes"] | fresh} if fresh else data
