"""One image with its grid found: which hex a pixel is in, and how its hexes are numbered."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from mapkit.digitize.grid import detect_grid
from mapkit.digitize.grid.anchor_spacing import implied_spacings
from mapkit.digitize.grid.detection import AMPLE_PIXELS
from mapkit.digitize.grid.seeds import same_size
from mapkit.digitize.numbers import Numbered, Numberer
from mapkit.digitize.numbers.recognition import recognizer
from mapkit.files.document import Json
from mapkit.files.findings import DataError
from mapkit.files.images import load_image
from mapkit.files.text import file_sha256
from mapkit.geometry.hexes import Axial, Point
from mapkit.model.recipe import Sheet


class Scan:
    """Cells are all the hexes that cover the image, margins too. Pixels are those of the whole image."""

    def __init__(self, sheet: Sheet, spacings: Sequence[float] = ()) -> None:
        image = load_image(sheet.image, page=sheet.page, dpi=sheet.dpi)
        with ThreadPoolExecutor(1) as worker:  # finding the grid leaves a core idle
            digest = worker.submit(file_sha256, sheet.image)
            if image.width * image.height < AMPLE_PIXELS:  # beside a larger one it would raise the peak of memory
                worker.submit(recognizer)  # if it fails, it does so again where it is needed
            self.grid = detect_grid(image, sheet.image, spacings)
        self.size, self.sha256 = image.size, digest.result()
        self.lattice = self.grid.lattice
        self.cells: list[Axial] = [(q, r) for q, r in self.lattice.axial.tolist()]
        self.inside: list[int] = np.flatnonzero(self.grid.on_map).tolist()  # the cells within the outline
        self.centers = self.grid.to_image(self.lattice.centers)
        self._numberer: tuple[bytes, Numberer] | None = None

    @property
    def spacing(self) -> float:
        return self.lattice.spacing * self.grid.scale

    def describe(self, sheet: Sheet) -> Json:
        """The map's record of this image."""
        record = {"name": sheet.image_name, "width": self.size[0], "height": self.size[1], "sha256": self.sha256}
        is_pdf = sheet.image.suffix.lower() == ".pdf"
        record |= {"page": sheet.page} if is_pdf or sheet.page > 1 else {}
        return record | ({"dpi": sheet.dpi} if is_pdf else {}) | ({"sheet": sheet.name} if sheet.name else {})

    def holds(self, pixel: Point) -> bool:
        """A hex that the image's edge cuts may have its centre a little beyond."""
        slack = 0.25 * self.spacing
        return all(-slack <= value <= limit + slack for value, limit in zip(pixel, self.size, strict=True))

    def cell_at(self, pixel: Point) -> int:
        return int(((self.centers - pixel) ** 2).sum(axis=1).argmin())

    def side_at(self, pixel: Point) -> tuple[int, int, float]:
        """The nearest cell and side of it, and how far the pixel is from that side's middle, in hex units."""
        cell = self.cell_at(pixel)
        corners = self.grid.to_image(self.lattice.corners[cell])
        gaps = np.hypot(*((corners + np.roll(corners, -1, axis=0)) / 2 - pixel).T)
        return cell, int(gaps.argmin()), float(gaps.min() / self.spacing)

    def number(self, anchors: Mapping[str, int], stated: Mapping[str, Any]) -> Numbered:
        """Only the outline as found and the anchors count, so that no example can shift a made-up numbering."""
        mask = self.grid.on_map.copy()
        mask[list(anchors.values())] = True
        if self._numberer is None or self._numberer[0] != mask.tobytes():
            self._numberer = mask.tobytes(), Numberer(self.grid.pixels, self.lattice.subset(mask), self.grid.scale)
        index = np.cumsum(mask) - 1
        return self._numberer[1].number({hex_id: int(index[cell]) for hex_id, cell in anchors.items()}, stated)


class ScanChoice:
    """The grids of one image: the one that it shows unaided, or else one of the size that the anchors imply."""

    def __init__(self) -> None:
        self._scans: dict[tuple[float, ...], Scan | DataError] = {}
        self._chosen: tuple[str, Scan] | None = None

    def for_sheet(self, sheet: Sheet) -> Scan:
        anchors = sheet.stated.get("anchors", {})
        if not self._chosen or self._chosen[0] != repr(anchors):
            self._chosen = repr(anchors), self._choose(sheet, implied_spacings(anchors))
        return self._chosen[1]

    def _choose(self, sheet: Sheet, spacings: tuple[float, ...]) -> Scan:
        self._scans = {key: scan for key, scan in self._scans.items() if key in ((), spacings)}
        scan = self._scan(sheet, ())
        if spacings and not (isinstance(scan, Scan) and any(same_size(scan.spacing, s) for s in spacings)):
            guided = self._scan(sheet, spacings)
            if isinstance(guided, Scan) and (isinstance(scan, DataError) or not guided.grid.too_fine):
                scan = guided
        if isinstance(scan, DataError):
            raise scan
        return scan

    def _scan(self, sheet: Sheet, spacings: tuple[float, ...]) -> Scan | DataError:
        if spacings not in self._scans:
            try:
                self._scans[spacings] = Scan(sheet, spacings)
            except DataError as error:
                self._scans[spacings] = error
        return self._scans[spacings]
