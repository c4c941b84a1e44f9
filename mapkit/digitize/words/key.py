"""Reading the printed terrain key: its captions, and the sample beside each."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Mask, Pixels
from mapkit.digitize.numbers.recognition import ModelMissingError
from mapkit.digitize.scan import Scan
from mapkit.digitize.words import key_samples
from mapkit.digitize.words.boxes import Box, enclosing
from mapkit.digitize.words.key_samples import Rectangle, Shape
from mapkit.digitize.words.key_search import KeyArea, key_areas, usual_angle, words_in, words_off_the_grid
from mapkit.digitize.words.labels import Label, joined, lines_of, stacked
from mapkit.digitize.words.lettering import lettering_of
from mapkit.digitize.words.place_names import NO_MODEL
from mapkit.digitize.words.proofreading import proofread
from mapkit.digitize.words.spelling import Word
from mapkit.digitize.words.terms import COMMON_CAPTIONS, is_key_title, meaning_of
from mapkit.files.images import load_image
from mapkit.files.progress import Progress, no_progress
from mapkit.files.text import resolve_path
from mapkit.model.recipe import Recipe
from mapkit.model.vocabulary import Layer

_SIZE = 20  # pixels; the key is scaled so that its capitals are this high
_MAX_PIXELS = 6_000_000
_MIN_ENTRIES = 3
_MAX_APART = 22  # heights of a capital between neighbouring captions
_MAX_PAPER_GAP = 12  # in CIELAB
_COSTS = re.compile(r"(?:[\s:=(-]+[-+x]?[\d½¼][\d½¼.,/*\s]*(?:[A-Z]{1,3}s?)?\)?|\s*\*[\d*]*)+$")
_LAYERS: dict[Shape, Layer] = {
    "fill": "terrain",
    "symbol": "features",
    "along": "barriers",
    "across": "routes",
    "line": "routes",
}


@dataclass(frozen=True, eq=False)
class KeyEntry:
    caption: str
    sample: Pixels  # upright, at the scale of the picture that it was cut from
    mask: Mask  # the sample's own pixels, without its frame and the paper
    shape: Shape
    box: list[int]  # the sample's left, top, right and bottom on its image

    @property
    def meaning(self) -> str | None:
        """A plain English word for what the caption names."""
        return found[0] if (found := meaning_of(self.caption)) else None

    @property
    def layer(self) -> Layer:
        return _LAYERS[self.shape]


def read_key(scan: Scan, recipe: Recipe | None = None, progress: Progress = no_progress) -> list[KeyEntry]:
    """The entries in reading order; none if no key is found. A recipe's `key` says where to look."""
    progress("reading the key")
    try:
        if recipe and {"box", "image"} & recipe.data.get("key", {}).keys():
            return _stated_key(scan, recipe)
        pixels = scan.grid.pixels
        for area in key_areas(pixels, words_off_the_grid(scan.grid))[:3]:
            if len(entries := _entries(pixels, area, scan.grid.scale)) >= _MIN_ENTRIES:
                return entries
    except ModelMissingError:
        if recipe and "key" in recipe.data:
            raise recipe.document.error(("key",), "no-recognizer", NO_MODEL) from None
    return []


def _stated_key(scan: Scan, recipe: Recipe) -> list[KeyEntry]:
    stated, pixels, scale = recipe.data["key"], scan.grid.pixels, scan.grid.scale
    if "image" in stated:
        pixels, scale = np.asarray(load_image(resolve_path(stated["image"], recipe.folder))), 1.0
    height, width = pixels.shape[:2]
    corners = (np.array(stated["box"]) / scale if "box" in stated else np.array([0, 0, width, height])).reshape(2, 2)
    (left, top), (right, bottom) = np.sort(corners, axis=0).clip(0, (width, height)).round().astype(int).tolist()
    if min(right - left, bottom - top) < 8:
        extent = f"{round(width * scale)} by {round(height * scale)}"
        message = f"this box holds next to nothing of the image, which is {extent}; it is [left, top, right, bottom]"
        raise recipe.document.error(("key", "box"), "off-map", message)
    part = pixels[top:bottom, left:right]
    zoom = min(3.0, math.sqrt(1_500_000 / (part.size / 3)))
    words = [word for word in words_in(part, (zoom, zoom / 2)) if word.letters > 1]
    words = [word for word in words if meaning_of(word.text)] or words
    if not words:
        return []
    angle = usual_angle([word.box for word in words])
    size = float(np.median([lettering_of(part, word).size for word in words]))
    whole = Box((right - left - 1) / 2, (bottom - top - 1) / 2, right - left, bottom - top)
    entries = _entries(part, KeyArea(enclosing([Box(whole.x, whole.y, 1, 1, angle), whole]), size, []), scale)
    shift = np.array([left, top] * 2) * scale
    return [replace(entry, box=(entry.box + shift).round().astype(int).tolist()) for entry in entries]


def _entries(pixels: Pixels, area: KeyArea, scale: float) -> list[KeyEntry]:
    height, width = pixels.shape[:2]
    box = _clipped(area.box, Box((width - 1) / 2, (height - 1) / 2, width, height))
    zoom = min(_SIZE / area.size, math.sqrt(_MAX_PIXELS / box.area))
    picture, size = box.crop(pixels, round(box.height * zoom)), area.size * zoom
    seeds = np.array([(box.local(seed.center) + np.array([box.width, box.height]) / 2) * zoom for seed in area.seeds])
    entries = []
    for caption, rectangle, mask in _captions_and_samples(picture, size, seeds.reshape(-1, 2)):
        left, top, right, bottom = rectangle
        middle = np.array([left + right, top + bottom]) / 2 / zoom - (box.width / 2, box.height / 2)
        place = replace(box.moved(*middle), width=(right - left) / zoom, height=(bottom - top) / zoom)
        interior = key_samples.swatch_interior(mask, size)
        shape = key_samples.shape_of(picture[top:bottom, left:right], mask, interior)
        sample = place.crop(pixels, max(1, round(place.height)))
        own = cv2.resize((mask if interior is None else interior).astype(np.float32), sample.shape[1::-1]) >= 0.5
        corners = place.scaled(scale).corners
        bounds = np.concatenate([corners.min(axis=0), corners.max(axis=0)]).round().astype(int).tolist()
        if own.any() and (text := _caption_text(picture, caption)):
            entries.append(KeyEntry(text, sample, own, _agreed(shape, text), bounds))
    repeats = Counter(entry.caption for entry in entries)  # as the effects in a table are repeated
    return [entry for entry in entries if repeats[entry.caption] == 1 or entry.meaning]


def _agreed(shape: Shape, caption: str) -> Shape:
    """A caption that is understood outranks its sample: keys draw rivers and roads alike, and woods as one tree."""
    if not (meaning := meaning_of(caption)):
        return shape
    if meaning[0] in ("town", "city") and shape == "fill":
        return shape
    if meaning[0] in ("water", "coast") and shape in ("line", "along"):
        return "along"
    return next(usual for usual, layer in _LAYERS.items() if layer == meaning[1])


def _clipped(box: Box, image: Box) -> Box:
    corners = box.local(image.corners)
    half = np.array([box.width, box.height]) / 2
    low, high = np.maximum(corners.min(axis=0), -half), np.minimum(corners.max(axis=0), half)
    return replace(box.moved(*(low + high) / 2), width=float(high[0] - low[0]), height=float(high[1] - low[1]))


def _captions_and_samples(picture: Pixels, size: float, seeds: Floats) -> list[tuple[Label, Rectangle, Mask]]:
    """For an upright picture. With `seeds`, which are points on captions, only those that chain to them are kept."""
    words = words_in(picture, (1.3, 0.7), None, (0.8 * size, 3.5 * size))
    words = [word for word in words if not 15 < abs(word.box.angle) < 165]
    turned = [Word("", word.box.turned(2), 0.0) for word in words if abs(word.box.angle) > 90]
    lines = lines_of(picture, [word for word in words if abs(word.box.angle) < 90] + turned)
    captions = _captions(lines, size)
    known = [caption for caption in captions if caption.box.gaps(seeds).min(initial=math.inf) < size]
    if not (known := known or [caption for caption in captions if meaning_of(caption.text)] or captions):
        return []
    paper = np.median([caption.lettering.ground for caption in known], axis=0)
    text = [_bounds(line, picture) for line in lines if _is_text(line, paper, size)]
    art = key_samples.artwork(picture, paper, text, size)
    on_art = [caption for caption in captions if _is_surrounded(art, _bounds(caption, picture), size)]
    if sum(caption in on_art for caption in known) > len(known) / 2:  # the key is a small map, with captions on it
        captions = on_art
        samples = {index: _bounds(caption, picture, 2 * size) for index, caption in enumerate(captions)}
        for left, top, right, bottom in (_bounds(line, picture) for line in lines):
            art[top:bottom, left:right] = False
    else:
        panel = key_samples.panel(picture, paper, [_bounds(caption, picture) for caption in known], size)
        captions = [c for c in captions if _is_on(c, paper) and c not in on_art and _lies_in(panel, c, picture)]
        art &= panel
        weights = [1.0 if caption in known else 0.3 for caption in captions]
        samples = key_samples.pair_samples(art, [_bounds(c, picture) for c in captions], weights, text, size)
    kept = [index for index in samples if captions[index] in known or not len(seeds)]
    for member in kept:
        kept += [index for index in samples if index not in kept and _are_neighbours(captions[member], captions[index])]
    kept.sort(key=lambda index: (round(captions[index].box.y / (2 * size)), captions[index].box.x))
    masks = {index: art[top:bottom, left:right] for index, (left, top, right, bottom) in samples.items()}
    return [(captions[index], samples[index], masks[index]) for index in kept if masks[index].sum() > size]


def _captions(lines: Sequence[Label], size: float) -> list[Label]:
    def is_caption(line: Label) -> bool:
        text = _COSTS.sub("", line.text)
        is_long_enough = sum(map(str.isalpha, text)) >= (1 if line.lettering.script == "CJK" else 3)
        is_short_enough = len(text.split()) <= 5 and len(text) <= (10 if line.lettering.script == "CJK" else 36)
        is_sized = abs(math.log(line.lettering.size / size)) < math.log(1.5)
        return is_long_enough and is_short_enough and is_sized and not is_key_title(text)

    def are_one(upper: Label, lower: Label) -> bool:
        meanings = {meaning_of(line.text) for line in (upper, lower)} - {None}
        return abs(upper.box.y - lower.box.y) < (1.9 if len(meanings) < 2 else 1.5) * size

    return stacked([line for line in lines if is_caption(line) and line.confidence > 0.7], are_one)


def _are_neighbours(one: Label, other: Label) -> bool:
    """Captions stand in rows and columns, flush or centred."""
    size = one.lettering.size
    along, down = one.box.local(other.box.center).tolist()
    slack = (one.box.width - other.box.width) / 2
    is_in_line = abs(down) < size or min(abs(along), abs(along - slack), abs(along + slack)) < size
    return is_in_line and bool(one.box.gaps(other.box.corners).min() < _MAX_APART * size)


def _is_on(label: Label, paper: Floats) -> bool:
    ground, wanted = key_samples.to_lab(np.array([[label.lettering.ground, paper]]).astype(np.uint8))[0]
    return bool(np.linalg.norm(ground - wanted) < _MAX_PAPER_GAP)


def _is_text(line: Label, paper: Floats, size: float) -> bool:
    """What cannot be read is still text, and no sample, if it is as high as the captions."""
    is_sized = abs(math.log(line.lettering.size / size)) < math.log(1.4) and line.lines[0].box.height < 2.2 * size
    is_prose = line.box.width > 12 * size and not line.text
    return _is_on(line, paper) and (line.confidence > 0.8 or (is_sized and (line.confidence > 0.45 or is_prose)))


def _lies_in(mask: Mask, label: Label, picture: Pixels) -> bool:
    left, top, right, bottom = _bounds(label, picture)
    return bool(mask[top:bottom, left:right].any())


def _is_surrounded(art: Mask, rectangle: Rectangle, size: float) -> bool:
    left, top, right, bottom = rectangle
    reach = round(1.5 * size)
    sides = [
        art[max(top - reach, 0) : top, left:right],
        art[bottom : bottom + reach, left:right],
        art[top:bottom, max(left - reach, 0) : left],
        art[top:bottom, right : right + reach],
    ]
    return sum(side.sum() > 0.5 * side.size for side in sides) >= 3


def _bounds(label: Label, picture: Pixels, margin: float = 0.0) -> Rectangle:
    corners = label.box.grown(margin + 0.1 * label.lettering.size, margin + 0.08 * label.lettering.size).corners
    ends = np.array([corners.min(axis=0), corners.max(axis=0) + 1]).round().clip(0, picture.shape[1::-1])
    left, top, right, bottom = ends.astype(int).ravel().tolist()
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _caption_text(picture: Pixels, caption: Label) -> str:
    lines = [
        line.text if line.text in COMMON_CAPTIONS else proofread(picture, line, caption.lettering, ()).text
        for line in caption.lines
    ]
    return _COSTS.sub("", joined(lines))
