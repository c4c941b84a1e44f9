"""A regular, upright grid, as other programs want it typed in."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

from mapkit.geometry.hexes import LANE_PITCH, RADIUS, Orientation, Point

Settings = dict[str, str | int | float | bool]
T = TypeVar("T")

_MIN_FOUNDRY_GRID = 50


@dataclass(frozen=True)
class Lanes:
    """A lane is a column of flat-topped hexes or a row of pointy ones. Pairs are (across lanes, along a lane)."""

    orientation: Orientation
    image_size: tuple[int, int]
    pitch: Point
    origin: Point  # the first hex of the first lane
    counts: tuple[int, int]
    first_is_shifted: bool  # the first lane starts half a hex later than the second

    def as_xy(self, across: T, along: T) -> tuple[T, T]:
        return (across, along) if self.orientation == "flat" else (along, across)

    def resized(self, pitch: Point) -> tuple[tuple[int, int], Point]:
        """The image's size in x and y, and the origin, once the image is stretched to another pitch."""
        across, along = pitch[0] / self.pitch[0], pitch[1] / self.pitch[1]
        size = self.as_xy(round(self.image_size[0] * across), round(self.image_size[1] * along))
        return size, ((self.origin[0] + 0.5) * across, (self.origin[1] + 0.5) * along)


def for_vassal(lanes: Lanes) -> Settings:
    """The attributes of a `HexGrid`. When it is sideways, its x runs down the image."""
    return {
        "sideways": lanes.orientation == "pointy",
        "x0": round(lanes.origin[0]),
        "y0": round(lanes.origin[1]),
        "dx": round(lanes.pitch[0], 3),
        "dy": round(lanes.pitch[1], 3),
    }


def for_tiled(lanes: Lanes) -> Settings:
    """Tiled draws only even sizes well and cannot scale an image layer, so the image must be resized to suit."""
    step, length = round(lanes.pitch[0]), 2 * round(lanes.pitch[1] / 2)
    side = 2 * round(step / 3)
    breadth = 2 * step - side
    image, origin = lanes.resized((step, length))
    offset = round(breadth / 2 - origin[0]), round(length / (1 if lanes.first_is_shifted else 2) - origin[1])
    return {
        "staggeraxis": "x" if lanes.orientation == "flat" else "y",
        "staggerindex": "even" if lanes.first_is_shifted else "odd",
        **dict(zip(("width", "height"), lanes.as_xy(*lanes.counts), strict=True)),
        **dict(zip(("tilewidth", "tileheight"), lanes.as_xy(breadth, length), strict=True)),
        "hexsidelength": side,
        **dict(zip(("imagewidth", "imageheight"), image, strict=True)),
        **dict(zip(("offsetx", "offsety"), lanes.as_xy(*offset), strict=True)),
    }


def for_foundry(lanes: Lanes) -> Settings:
    """Foundry's hexes are regular and whole pixels across; it stretches the image to the scene's size."""
    size = max(_MIN_FOUNDRY_GRID, round(lanes.pitch[1]))
    scene, origin = lanes.resized((size * LANE_PITCH, size))
    # With no padding, the first lane's hexes touch one edge of the scene, and the first of them is halved by the other.
    across = origin[0] - size * RADIUS
    lane = round(across / (size * LANE_PITCH))
    along = origin[1] - lane * size / 2
    offset = round(across - lane * size * LANE_PITCH), round(along - size * round(along / size))
    return {
        "type": f"Hexagonal {'Columns' if lanes.orientation == 'flat' else 'Rows'} - Odd",
        "size": size,
        **dict(zip(("width", "height"), scene, strict=True)),
        "padding": 0,
        **dict(zip(("offsetX", "offsetY"), lanes.as_xy(*offset), strict=True)),
        **dict(zip(("shiftX", "shiftY"), lanes.as_xy(*offset), strict=True)),  # their names from Foundry 14 on
    }
