"""Which stretches of route and barrier the errata take away, leave and add, and where their ink is."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from mapkit.geometry.hexes import Axial
from mapkit.render.style import Style, rgb
from mapkit.reprint.contents import Contents, Line, Points
from mapkit.reprint.courses import band, gaps, joined, normals, resampled, runs, smoothed, with_ends
from mapkit.reprint.ground import Ground
from mapkit.reprint.matting import Mask
from mapkit.reprint.strokes import Stroke

_SAME_COURSE = 0.03  # in spacings


@dataclass(frozen=True, eq=False)
class Piece:
    """A stretch of a line, along the middle of its ink."""

    line: Line
    stroke: Stroke
    course: Points


class Linework:
    def __init__(self, ground: Ground, corrected: Contents, styles: dict[str, dict[str, Style]]) -> None:
        self._ground, self._printed, self._corrected = ground, ground.printed, corrected
        self._styles, self._spacing = styles, ground.spacing
        self.stroke = cache(self._stroke)
        self.printed_mask = lru_cache(maxsize=256)(self._printed_mask)

    def removed(self, cell: Axial) -> list[Piece]:
        """In a cell and around it, as are `kept`."""
        lines = [line for line in self._printed.lines_around(cell) if line not in self._corrected.lines[line.cell]]
        return [piece for line in lines for piece in self._pieces(line, is_kept=False)]

    def kept(self, cell: Axial) -> list[Piece]:
        return [piece for line in self._printed.lines_around(cell) for piece in self._pieces(line, is_kept=True)]

    def mask(self, cell: Axial, pieces: list[Piece], margin: float) -> Mask:
        """In a cell's tile."""
        window = self._ground.window(cell)
        bands = [band(window, piece.course, piece.stroke.half_width + margin) for piece in pieces]
        return np.asarray(np.any([np.zeros(window.shape, bool), *bands], axis=0))

    def added(self, cells: list[Axial]) -> list[Piece]:
        """Each as long as it can be, so that its pattern is unbroken, and meeting the printed line where that ends."""
        by_class: dict[tuple[str, str], list[Piece]] = defaultdict(list)
        for line in dict.fromkeys(line for cell in cells for line in self._corrected.lines[cell]):
            course = resampled(line.course)
            for part in runs(course, ~self._shared(line, self._printed)):
                by_class[line.layer, line.name].append(self._placed(line, part))
        found = []
        for key in sorted(by_class):
            pieces = by_class[key]
            one_sided = [piece for piece in pieces if piece.line.is_one_sided]
            courses = joined([piece.course for piece in pieces if piece not in one_sided], 0.09 * self._spacing)
            found += [self._finished(piece) for piece in (*one_sided, *(replace(pieces[0], course=c) for c in courses))]
        return found

    def _stroke(self, layer: str, name: str) -> Stroke:
        lines = (line for lines in self._printed.lines.values() for line in lines)
        own = list(dict.fromkeys(line for line in lines if (line.layer, line.name) == (layer, name)))
        return Stroke(self._ground, layer, own, rgb(self._styles[layer][name].color))

    def _shared(self, line: Line, other: Contents) -> Mask:
        """For each point of a line, whether the other map has it too."""
        course = resampled(line.course)
        if line.layer == "barriers" or line in other.lines[line.cell]:
            return np.full(len(course), line in other.lines[line.cell])
        same = [resampled(o.course) for o in other.lines[line.cell] if (o.layer, o.name) == (line.layer, line.name)]
        return np.asarray(gaps(course, same) <= max(1.0, _SAME_COURSE * self._spacing))

    def _pieces(self, line: Line, is_kept: bool) -> list[Piece]:
        stroke = self.stroke(line.layer, line.name)
        if not stroke.is_printed:
            return []
        chosen, course = self._shared(line, self._corrected) == is_kept, stroke.course_of(line)
        chosen = chosen[np.linspace(0, len(chosen) - 1, len(course)).round().astype(int)]
        return [Piece(line, stroke, part) for part in runs(course, chosen)]

    def _printed_mask(self, cell: Axial) -> Mask:
        strokes = [(line, self.stroke(line.layer, line.name)) for line in self._printed.lines[cell]]
        return self.mask(cell, [Piece(line, s, s.course_of(line)) for line, s in strokes if s.is_printed], 1.2)

    def _placed(self, line: Line, course: Points) -> Piece:
        """A barrier wanders as the printed ones do. On the side of another it follows that, beside it if need be."""
        stroke = self.stroke(line.layer, line.name)
        if line.layer == "routes":
            return Piece(line, stroke, course)
        shares_side = [
            other
            for other in self._printed.lines[line.cell]
            if other in self._corrected.lines[line.cell]
            if other.layer == "barriers" and abs(other.course.mean() - line.course.mean()) < 1
            if self.stroke(other.layer, other.name).is_printed
        ]
        if not shares_side:
            wander = stroke.swatches[sum(line.cell) % len(stroke.swatches)].wander
            wander = np.interp(np.linspace(0, 1, len(course)), np.linspace(0, 1, len(wander)), wander)
            # The middle of a one-sided barrier's ink lies beside the hexside, at its ends too.
            ends = course + normals(course) * (np.median(wander) if line.is_one_sided else 0)
            return Piece(line, stroke, with_ends(course + normals(course) * wander, ends[0], ends[-1]))
        under = self.stroke("barriers", shares_side[0].name)
        traced = under.course_of(shares_side[0])
        traced = traced if abs(traced[0] - course[0]) < abs(traced[-1] - course[0]) else traced[::-1]
        if under.half_width < stroke.half_width + 1:
            traced = traced + normals(traced) * (under.half_width + stroke.half_width)
        return Piece(line, stroke, traced)

    def _finished(self, piece: Piece) -> Piece:
        course = resampled(piece.course)
        ends = []
        for end in (course[0], course[-1]):
            near = [
                kept.course for kept in self.kept(self._ground.geometry.cell_at(end)) if kept.stroke is piece.stroke
            ]
            points = np.concatenate([*near, [np.inf]])
            nearest = points[abs(points - end).argmin()]
            ends.append(nearest if abs(nearest - end) < 0.22 * self._spacing else end)
        return replace(piece, course=smoothed(resampled(with_ends(course, *ends)), piece.stroke.rounding))
