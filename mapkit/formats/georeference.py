"""From hex units to longitude and latitude, by a map's control points."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from mapkit.files.findings import Finding, counted, data_error
from mapkit.geometry.hexes import Point, axial_to_point
from mapkit.geometry.inference import spread
from mapkit.model.map import Map

Points = NDArray[np.float64]

_DEGREES_A_HEX = 0.01  # for a map that has no place on the globe
_MAX_UNPLACED_DEGREES = 80
_MAX_CONTROL_POINTS = 500
_MAX_RESIDUAL = 3  # hexes
_BATCH = 10_000
_POLE, _MAX_LONGITUDE = 90, 900


def to_degrees(map: Map, points: list[Point], findings: list[Finding]) -> list[Point]:
    """Longitudes run on past 180 where the map does."""
    wanted = np.array(points, dtype=np.float64) * (1, -1)  # y runs down a map and up the globe
    stated = dict(spread(list(map.data.get("control_points", {}).items()), _MAX_CONTROL_POINTS))
    placed = _unplaced(wanted, len(stated), findings) if len(stated) < 2 else _placed(map, stated, wanted, findings)
    return [(x, y) for x, y in placed.tolist()]


def _unplaced(points: Points, control_points: int, findings: list[Finding]) -> Points:
    scale = min(_DEGREES_A_HEX, _MAX_UNPLACED_DEGREES / float(np.abs(points).max()))
    message = (
        f"the map has {counted(control_points, 'control point')}, so it is drawn at longitude 0, latitude 0, as in its "
        f"image and {scale:g} degrees to a hex; give three under control_points to put it in its place"
    )
    findings.append(Finding(severity="note", code="not-georeferenced", message=message))
    return points * scale


def _placed(map: Map, stated: dict[str, dict[str, float]], wanted: Points, findings: list[Finding]) -> Points:
    known = np.array([axial_to_point(map.layout.axial[hex_id], map.orientation) for hex_id in stated]) * (1, -1)
    degrees = np.array([(point["longitude"], point["latitude"]) for point in stated.values()], dtype=np.float64)
    order = np.lexsort(known.T[::-1])
    degrees[order, 0] = _unwrapped(known[order], degrees[order])
    middle = known.mean(axis=0)
    known, wanted = known - middle, wanted - middle
    if np.linalg.matrix_rank(known, tol=1e-6) < 2:
        message = "the control points lie in one line, so hexes are taken to be regular; add one off that line"
        findings.append(Finding(severity="note", code="control-points", message=message))
        placed = _similar(known, degrees, wanted)
    else:
        findings += _outlier(list(stated), known, degrees)
        placed = _spline(known, degrees, wanted)
    if not np.ptp(placed, axis=0).min() > 1e-9 or np.abs(placed[:, 0]).max() > _MAX_LONGITUDE:
        raise data_error("control-points", "the control points shrink the map to nothing, or wind it round the globe")
    if np.abs(placed[:, 1]).max() > _POLE:
        message = "the control points put part of the map beyond a pole; are longitude and latitude exchanged?"
        raise data_error("control-points", message)
    return placed


def _with_ones(points: Points) -> Points:
    return np.column_stack([points, np.ones(len(points))])


def _unwrapped(known: Points, degrees: Points) -> Points:
    """Longitudes as given, or run on across the antimeridian: whichever stretches the hexes less."""

    def stretch(longitudes: Points) -> float:
        apart = np.linalg.norm(known[:, None] - known, axis=2) + np.eye(len(known))
        return float((np.abs(longitudes[:, None] - longitudes) / apart).max())

    given = degrees[:, 0]
    return min((given, given % 360, (given + 180) % 360 - 180), key=stretch)


def _similar(known: Points, degrees: Points, wanted: Points) -> Points:
    """Turn and scale only, on a plane where a degree east is as long as it is at the middle latitude."""
    middle = degrees.mean(axis=0)
    shrink = np.array([max(math.cos(math.radians(middle[1])), 1e-3), 1])
    source, target = known @ (1, 1j), ((degrees - middle) * shrink) @ (1, 1j)
    moved = wanted @ (1, 1j) * (np.vdot(source, target) / np.vdot(source, source))
    placed: Points = np.column_stack([moved.real, moved.imag]) / shrink + middle
    return placed


def _spline(known: Points, degrees: Points, wanted: Points) -> Points:
    """A thin-plate spline: it meets every control point, and is the plain affine fit when that does."""
    size = np.abs(known).max()

    def terms(points: Points) -> Points:
        squares = (((points[:, None] - known) / size) ** 2).sum(axis=2)
        return np.column_stack([squares * np.log(np.maximum(squares, 1e-300)), _with_ones(points / size)])

    system = np.vstack([terms(known), np.column_stack([_with_ones(known / size).T, np.zeros((3, 3))])])
    weights = np.linalg.lstsq(system, np.vstack([degrees, np.zeros((3, 2))]))[0]
    return np.vstack([terms(wanted[start : start + _BATCH]) @ weights for start in range(0, len(wanted), _BATCH)])


def _outlier(ids: list[str], known: Points, degrees: Points) -> list[Finding]:
    fitted = _with_ones(degrees) @ np.linalg.lstsq(_with_ones(degrees), known)[0]
    misses = np.linalg.norm(fitted - known, axis=1)
    if misses.max() <= _MAX_RESIDUAL:
        return []
    worst = ids[int(misses.argmax())]
    message = f"the control points disagree, {worst} most, by {misses.max():.0f} hexes, and bend the map; check them"
    return [Finding(severity="warning", code="control-points", at=worst, message=message)]
