"""An image's grid in figures, for people who have to line up another program's grid with it."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, replace

import numpy as np

from mapkit.digitize.grid.detection import detect_grid
from mapkit.digitize.grid.overlay import FAR, draw_overlay
from mapkit.digitize.grid.program_settings import Lanes, Settings, for_foundry, for_tiled, for_vassal
from mapkit.digitize.lattice import Floats, Lattice
from mapkit.files.atomic import write_file
from mapkit.files.findings import Finding, counted
from mapkit.files.images import load_image
from mapkit.files.text import PathLike
from mapkit.geometry.hexes import LANE_PITCH, Orientation, Point


@dataclass(frozen=True, kw_only=True)
class GridReport:
    """Lengths are in pixels of the image, angles in degrees clockwise, and pairs are (x, y)."""

    image_size: tuple[int, int]
    orientation: Orientation
    hexes: int
    pitch: Point  # from column to column, and from row to row
    stretch: float  # how many times wider the hexes are than regular ones of their height
    origin: Point  # the centre of the first hex in the first column (flat tops) or row (pointy tops)
    rotation: float
    skew: float  # how much further the columns are turned than the rows
    warp: float  # the furthest that a hex lies from the best grid with this rotation and skew
    typical_warp: float  # the median
    misfit: float  # the furthest that a hex lies from the best upright grid, which the settings describe
    fits: bool  # whether that is at most a tenth of a hex
    vassal: Settings
    tiled: Settings
    foundry: Settings

    def __str__(self) -> str:
        shape = "regular" if abs(self.stretch - 1) < 0.005 else "too wide" if self.stretch > 1 else "too narrow"
        rows = {
            "image": "{} x {} px".format(*self.image_size),
            "grid": f"{counted(self.hexes, 'hex', 'hexes')} with {self.orientation} tops",
            "pitch": "{:.2f} px from column to column, {:.2f} px from row to row".format(*self.pitch),
            "stretch": f"{self.stretch:.3f} ({shape})",
            "origin": "{:.1f}, {:.1f}".format(*self.origin),
            "rotation": f"{self.rotation:.2f} degrees clockwise, skew {self.skew:.2f}",
            "warp": f"{self.typical_warp:.1f} px typical, {self.warp:.1f} px at worst",
            "fit": self._fit_text(),
            "VASSAL": _spelled(self.vassal),
            "Tiled": _spelled(self.tiled),
            "Foundry": _spelled(self.foundry),
        }
        return "\n".join(f"{name:10}{text}" for name, text in rows.items())

    def _fit_text(self) -> str:
        if self.fits:
            return f"a regular grid fits to within {self.misfit:.1f} px"
        if self.warp > FAR * max(self.pitch):
            remedy = "The image is warped, so turning it will not be enough; mapkit digitize follows the warp"
        elif abs(self.skew) > abs(self.rotation):
            remedy = "The image is skewed; unskew it and measure again"
        else:
            way = "anticlockwise" if self.rotation > 0 else "clockwise"
            remedy = f"Turn the image {abs(self.rotation):.2f} degrees {way} and measure again"
        return f"no regular grid will fit: the settings below are up to {self.misfit:.1f} px off. {remedy}"


def measure_grid(
    path: PathLike,
    *,
    page: int = 1,
    dpi: float = 300,
    overlay: PathLike | None = None,
    findings: list[Finding] | None = None,
) -> GridReport:
    """Measure the hex grid of an image, and write a PNG of what was found to `overlay` if that is given.

    Raises InputError if a file cannot be read or written, and DataError if the image shows no hex grid. A
    warning that the grid may be a texture is added to `findings`.
    """
    image = load_image(path, page=page, dpi=dpi)
    found = detect_grid(image, path)
    if found.too_fine and findings is not None:
        findings.append(Finding(file=str(path), severity="warning", code="grid-too-fine", message=found.too_fine))
    lattice = found.lattice.subset(found.on_map)
    report, regular = _measure(replace(lattice, centers=found.to_image(lattice.centers)), image.size)
    if overlay is not None:
        write_file(overlay, draw_overlay(found.pixels, lattice, (regular + 0.5) / found.scale - 0.5))
    return report


def _measure(lattice: Lattice, image_size: tuple[int, int]) -> tuple[GridReport, Floats]:
    """The report, and each hex's centre on the best upright grid."""
    turn = slice(None, None, 1 if lattice.orientation == "flat" else -1)  # between (x, y) and (across, along)
    lane, step = lattice.axial[:, turn].T
    lane, along = lane - lane.min(), step + lane / 2
    first = along[lane == 0].min()
    shifted = (first - along.min()) % 1 > 0
    along = along - along.min() - shifted / 2
    places = np.column_stack([lane, along])[:, turn]

    design = np.column_stack([places, np.ones(len(places))])
    tilted = np.linalg.lstsq(design, lattice.centers, rcond=None)[0]
    warp = np.linalg.norm(design @ tilted - lattice.centers, axis=1)
    rows, columns = math.atan2(tilted[0, 1], tilted[0, 0]), math.atan2(-tilted[1, 0], tilted[1, 1])
    pitch = np.linalg.norm(tilted[:2], axis=1)

    upright_pitch, upright_origin = np.array([np.polyfit(places[:, i], lattice.centers[:, i], 1) for i in (0, 1)]).T
    regular = places * upright_pitch + upright_origin
    misfit = float(np.linalg.norm(regular - lattice.centers, axis=1).max())
    lanes = Lanes(
        lattice.orientation,
        image_size if lattice.orientation == "flat" else (image_size[1], image_size[0]),
        _pair(upright_pitch[turn], 6),
        _pair(upright_origin[turn], 6),
        (int(lane.max()) + 1, int(along.max() + shifted / 2) + 1),
        bool(shifted),
    )
    regular_pitch = np.array([LANE_PITCH, 1])[turn]
    report = GridReport(
        image_size=image_size,
        orientation=lattice.orientation,
        hexes=len(lattice),
        pitch=_pair(pitch, 3),
        stretch=round(float(pitch[0] / pitch[1] * regular_pitch[1] / regular_pitch[0]), 4),
        origin=_pair(tilted[2], 1),
        rotation=round(math.degrees(rows + columns) / 2, 2) + 0.0,  # adding 0.0 turns -0.0 into 0.0
        skew=round(math.degrees(columns - rows), 2) + 0.0,
        warp=round(float(warp.max()), 1),
        typical_warp=round(float(np.median(warp)), 1),
        misfit=round(misfit, 1),
        fits=bool(misfit <= FAR * pitch.max()),
        vassal=for_vassal(lanes),
        tiled=for_tiled(lanes),
        foundry=for_foundry(lanes),
    )
    return report, regular


def _pair(values: Floats, digits: int) -> Point:
    return round(float(values[0]), digits), round(float(values[1]), digits)


def _spelled(settings: Settings) -> str:
    return ", ".join(
        f"{name} {value if isinstance(value, str) else json.dumps(value)}" for name, value in settings.items()
    )
