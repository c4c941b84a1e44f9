"""From a recipe to its scan with the errata painted in."""

from __future__ import annotations

import io
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from mapkit.build import freshness
from mapkit.build.finishing import make_printed, open_pipeline
from mapkit.files.atomic import write_files
from mapkit.files.findings import Finding, counted, data_error, did_you_mean, input_error, listing
from mapkit.files.images import load_image, page_count, stated_dpi
from mapkit.files.progress import Progress, no_progress
from mapkit.files.text import PathLike, file_sha256, resolve_path
from mapkit.model.effects import applied_items, reverted
from mapkit.model.map import Map, make_map
from mapkit.model.recipe import Recipe, Sheet
from mapkit.reprint.changes import Painted, Unpainted

if TYPE_CHECKING:
    from mapkit.digitize.lattice import Floats, Pixels
    from mapkit.digitize.words.spelling import Word
    from mapkit.reprint.pictures import Picture

MIN_HEX_SIZE, MAX_HEX_SIZE = 3.0, 200.0  # millimetres
_LIKELY_HEX_SIZES = (10.0, 60.0)  # outside these, an image's resolution is taken for some program's default
_USUAL_HEX_SIZE = 16.0
_MM_PER_INCH = 25.4
_READING_SPACINGS = (70, 110, 170)  # pixels between hex centres at which writing is looked for; each misses some
_FORMATS: dict[str, tuple[str, dict[str, object]]] = {
    ".png": ("PNG", {"compress_level": 4}),
    ".webp": ("WEBP", {"lossless": True, "method": 1}),
    ".bmp": ("BMP", {}),
    **dict.fromkeys((".tif", ".tiff"), ("TIFF", {"compression": "tiff_adobe_deflate"})),
    **dict.fromkeys((".jpg", ".jpeg"), ("JPEG", {"quality": 95, "subsampling": 0})),
}
_MAX_SIDE = {"WEBP": 16_383, "JPEG": 65_500}


@dataclass(frozen=True)
class Reprinted:
    """What the picture shows of the errata, and what it does not."""

    painted: tuple[Painted, ...]
    unpainted: tuple[Unpainted, ...]
    findings: tuple[Finding, ...]

    def lines(self) -> Iterator[str]:
        """For mapkit's own command."""
        yield f"painted {counted(len({at for item in self.painted for at in item.places}), 'place')}"
        yield from (f"  {item.item}: {listing(item.places)}" for item in self.painted)
        groups: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for change in self.unpainted:
            part, _, name = change.field.partition(".")
            groups[change.item, part, change.reason].append(change.at or name)
        if groups:
            yield f"not painted: {counted(len(self.unpainted), 'change')}"
        for (item, part, reason), names in groups.items():
            yield f"  {item}: {part} {listing(filter(None, names))}".rstrip() + f" ({reason})"


def reprint_map(
    recipe: PathLike,
    output: PathLike,
    *,
    stickers: PathLike | None = None,
    sheet: str | None = None,
    hex_size: float | None = None,
    progress: Progress = no_progress,
) -> Reprinted:
    """Write a recipe's scan with its errata painted in, and a PDF of the changed patches if `stickers` names one.

    `hex_size` is the millimetres between neighbouring centres on the paper map, which sets the size of the stickers.
    """
    output, stickers = Path(output), None if stickers is None else Path(stickers)
    _check_call(output, stickers, hex_size)
    pipeline = open_pipeline(Path(recipe), freshness.load_earlier)
    source = pipeline.target.recipe
    errata = source.load_errata(pipeline.target.notes)
    scans = source.sheets or scans_of(source, pipeline.reading())
    scan = _chosen(scans, sheet)
    for path in filter(None, (output, stickers)):
        if path.exists() and any(each.image.exists() and path.samefile(each.image) for each in scans):
            raise input_error("bad-call", "this is the scan, which would be lost; choose another output file", path)
    make_printed(pipeline, progress)
    corrected = pipeline.corrected(pipeline.checklist.printed, errata)
    progress("painting")
    picture = picture_of(scan, pipeline.checklist.printed, corrected)
    findings = [*pipeline.findings, *_notes(picture, output)]
    dpi = scan.dpi if "dpi" in scan.stated else stated_dpi(scan.image, page=scan.page, pdf_dpi=scan.dpi)
    files: dict[Path, str | bytes] = {output: _encoded(picture, output, dpi)}
    if stickers:
        from mapkit.reprint.stickers import stickers_pdf

        size = hex_size or _hex_size(picture.spacing, dpi, scan, findings)
        files[stickers] = stickers_pdf(picture, corrected.data.get("title", corrected.id), size)
    picture.image.close()
    write_files(files)
    return Reprinted(tuple(picture.painted), tuple(picture.unpainted), tuple(findings))


def picture_of(scan: Sheet, printed: Map, corrected: Map) -> Picture:
    from mapkit.reprint.pictures import paint_errata

    if "errata" in printed.data:  # its base was a corrected map, and those errata are not on the scan either
        data = reverted(printed.data, [effect for *_, effects in applied_items(printed.data) for effect in effects])
        if data is None:
            message = "annotations change what the base's errata changed, so what the scan shows is unknown"
            raise data_error("no-scan", f"{message}; take the printed map as the base, and list those errata here")
        printed = make_map(data)
    if not any("center" in record and record.get("sheet", scan.name) == scan.name for record in printed.hexes.values()):
        raise input_error("no-centers", "the map does not say where its hexes are on this image", scan.image)
    image = load_image(scan.image, page=scan.page, dpi=scan.dpi)
    for stated in printed.data.get("images", ()):
        if (
            stated.get("sheet") == scan.name
            and (size := (stated.get("width"), stated.get("height"))) != image.size
            and all(size)
        ):
            message = "the image is {} by {} pixels, and the map was read from one of {} by {}".format(
                *image.size, *size
            )
            raise data_error("image-size", f"{message}; reprint the recipe that read it", scan.image)
    return paint_errata(image, printed, corrected, scan.name, _find_words)


def _find_words(pixels: Pixels, spacing: float, with_numbers: bool) -> list[Floats]:
    from mapkit.digitize.words.detection import detect_lines
    from mapkit.digitize.words.finder import read_boxes

    boxes = [box for size in _READING_SPACINGS for box in detect_lines(pixels, size / spacing)]
    boxes = [box for box in boxes if with_numbers or box.width > 1.3 * box.height]
    return [
        word.box.corners for word in read_boxes(pixels, boxes) if _is_name(word) or (with_numbers and _is_number(word))
    ]


def _is_name(word: Word) -> bool:
    return word.letters >= 3 and word.confidence > 0.75 and word.box.width > 1.3 * word.box.height


def _is_number(word: Word) -> bool:
    """A line may cut a number into single digits. A house or a tree also reads as one, but less surely."""
    digits = sum(map(str.isdigit, word.text))
    return digits > 0 and word.confidence > (0.75 if digits >= 3 else 0.95)


def _check_call(output: Path, stickers: Path | None, hex_size: float | None) -> None:
    if output.suffix.lower() not in _FORMATS:
        raise input_error(
            "picture-format", f"the picture's name must end in one of {listing(sorted(_FORMATS))}", output
        )
    if stickers and stickers.suffix.lower() != ".pdf":
        raise input_error("bad-call", "the stickers are a PDF, so their name must end in .pdf", stickers)
    if hex_size is not None and not MIN_HEX_SIZE <= hex_size <= MAX_HEX_SIZE:
        limits = f"from {MIN_HEX_SIZE:g} to {MAX_HEX_SIZE:g}"
        raise input_error("bad-call", f"the hex size is in millimetres, {limits}; {_USUAL_HEX_SIZE:g} is common")


def scans_of(recipe: Recipe, base: Map) -> list[Sheet]:
    """A recipe's own images, or those that its base names, which are looked for beside that."""
    if not recipe.base:
        return recipe.sheets
    if not base.data.get("images"):
        raise input_error("no-scan", "this base was not read from a scan; draw the map with mapkit render", recipe.base)
    scans = []
    for image in base.data["images"]:
        path = resolve_path(image["name"], recipe.base.parent)
        if path.is_file() and "sha256" in image and file_sha256(path) != image["sha256"]:
            raise data_error(
                "stale", f"this is not the scan that {recipe.base.name} was read from; build that again", path
            )
        if path.is_file() and page_count(path) > 1:
            message = f"{recipe.base.name} does not say which page it was read from; reprint the recipe that read it"
            raise input_error("no-scan", message, path)
        scans.append(Sheet(image.get("sheet"), (), {"image": image["name"]}, path))
    return scans


def _chosen(scans: list[Sheet], name: str | None) -> Sheet:
    names = [scan.name for scan in scans if scan.name]
    if name is None and len(scans) > 1:
        raise input_error(
            "unknown-sheet", f"the map has the sheets {listing(names)}; reprint each, naming it with --sheet"
        )
    if name is not None and name not in names:
        raise input_error("unknown-sheet", f"no sheet {name}; {did_you_mean(name, names)}")
    return next(scan for scan in scans if name in (None, scan.name))


def _notes(picture: Picture, output: Path) -> Iterator[Finding]:
    for layer, name in picture.plain:
        message = f"the scan has no {name} ({layer}) to copy, so it is drawn in its legend colour"
        yield Finding(severity="note", code="legend-color", message=message)
    if _FORMATS[output.suffix.lower()][0] == "JPEG":
        message = "JPEG alters every pixel a little; a .png keeps the rest of the scan exactly"
        yield Finding(file=str(output), severity="note", code="lossy", message=message)


def _hex_size(spacing: float, dpi: float | None, scan: Sheet, findings: list[Finding]) -> float:
    size = spacing / dpi * _MM_PER_INCH if dpi else 0
    least, most = (MIN_HEX_SIZE, MAX_HEX_SIZE) if "dpi" in scan.stated else _LIKELY_HEX_SIZES
    if least <= size <= most:
        return size
    message = f"the scan does not give its size on paper, so the stickers have {_USUAL_HEX_SIZE:g} mm hexes"
    message += "; measure your map from one centre to the next, and give that as --hex-size"
    findings.append(Finding(file=str(scan.image), severity="note", code="print-size", message=message))
    return _USUAL_HEX_SIZE


def _encoded(picture: Picture, output: Path, dpi: float | None) -> bytes:
    kind, options = _FORMATS[output.suffix.lower()]
    if kind in _MAX_SIDE and max(picture.image.size) > _MAX_SIDE[kind]:
        raise input_error("bad-call", f"{kind} holds at most {_MAX_SIDE[kind]:,} pixels a side; write a .png", output)
    stream = io.BytesIO()
    picture.image.save(stream, kind, **options, **({"dpi": (dpi, dpi)} if dpi else {}))
    return stream.getvalue()
