"""How far each score moves when labelled maps are saved in other formats, turned or photographed.

python benchmarks/transforms.py MAPS SCORER [--only NAME...] [--maps NAME...]

MAPS has a folder for each map, with a `truth.json` that gives `image`, `spacing` and a `center` for each of `hexes`.
SCORER is called as `SCORER FOLDER... --mapkit COMMAND --json FILE`, and writes `{"all": {score: value}}`.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from timing import MAPKIT

from mapkit.files.images import load_image

SCORES = ("grid", "stray", "ids", "terrain", "features", "barriers", "routes")
TOLERANCE = 0.02
UNMOVED = np.eye(3)


def saved_as(suffix, convert=lambda image: image, **options):
    """A transform that moves no pixel. Each one writes an image, and returns its path and how it moved."""

    def transform(image, stem):
        convert(image).save(path := stem.with_suffix(suffix), **options)
        return path, UNMOVED

    return transform


def sixteen_bits(image):
    return Image.fromarray(np.asarray(image.convert("L"), np.uint16) * 257)


def white_made_transparent(image):
    pixels = np.array(image.convert("RGBA"))
    pixels[(pixels == 255).all(axis=-1)] = 0
    return Image.fromarray(pixels)


def sideways_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return exif


def warped(image, corners, surround):
    """The image with its corners, clockwise from the top left, moved to `corners` plus a margin."""
    margin = 0.02 * image.width
    corners = corners - corners.min(axis=0) + margin
    view = cv2.getPerspectiveTransform(np.float32(corners_of(image)), np.float32(corners))
    size = (corners.max(axis=0) + margin).astype(int).tolist()
    return cv2.warpPerspective(np.asarray(image), view, size, flags=cv2.INTER_CUBIC, borderValue=surround), view


def corners_of(image):
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * image.size


def turned(image, stem):
    cos, sin = np.cos(np.radians(3)), np.sin(np.radians(3))
    pixels, view = warped(image, corners_of(image) @ [[cos, sin], [-sin, cos]], (255, 255, 255))
    Image.fromarray(pixels).save(path := stem.with_suffix(".png"), compress_level=1)
    return path, view


def photographed(image, stem):
    """Seen from a little below and aside, on a table, with the light falling off by a third toward one corner."""
    moves = np.array([(0.05, 0.02), (-0.04, 0.04), (0.01, -0.01), (0, 0.01)]) * image.size
    pixels, view = warped(image, corners_of(image) + moves, (120, 90, 60))
    y, x = np.ogrid[0 : 1 : pixels.shape[0] * 1j, 0 : 1 : pixels.shape[1] * 1j]
    light = 1 - ((x - 0.25) ** 2 + (y - 0.2) ** 2) / 3.6
    grain = np.random.default_rng(1).normal(0, 2, light.shape)
    lit = (pixels * light[..., None] + grain[..., None]).clip(0, 255).astype(np.uint8)
    Image.fromarray(lit).save(path := stem.with_suffix(".jpg"), quality=90)
    return path, view


TRANSFORMS = {
    "jpeg": saved_as(".jpg", quality=90),
    "tiff": saved_as(".tif", compression="tiff_lzw"),
    "webp": saved_as(".webp", quality=90),
    "gif": saved_as(".gif"),
    "bmp": saved_as(".bmp"),
    "pdf": saved_as(".pdf", resolution=300, quality=95),
    "palette": saved_as(".png", lambda image: image.quantize(256)),
    "grey": saved_as(".png", lambda image: image.convert("L")),
    "swapped": saved_as(".png", lambda image: Image.fromarray(np.asarray(image)[..., [1, 2, 0]])),
    "cmyk": saved_as(".tif", lambda image: image.convert("CMYK")),
    "16-bit": saved_as(".png", sixteen_bits),
    "transparent": saved_as(".png", white_made_transparent),
    "exif": saved_as(".jpg", lambda image: image.rotate(90, expand=True), exif=sideways_exif(), quality=95),
    "turned": turned,
    "photographed": photographed,
}


def write_copy(source: Path, folder: Path, transform) -> Path:
    truth = json.loads((source / "truth.json").read_text(encoding="utf-8"))
    folder.mkdir()
    path, view = transform(load_image(source / truth["image"]), folder / "map")
    before = np.array([record["center"] for record in truth["hexes"].values()], float)
    after = cv2.perspectiveTransform(before[None], view)[0]
    for record, center in zip(truth["hexes"].values(), after.tolist(), strict=True):
        record["center"] = center
    zoom = (np.linalg.det(np.cov(after.T)) / np.linalg.det(np.cov(before.T))) ** 0.25
    truth |= {"image": path.name, "spacing": truth["spacing"] * zoom}
    (folder / "truth.json").write_text(json.dumps(truth), encoding="utf-8")
    return folder


def score(scorer: Path, maps: list[Path], transform=None) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        if transform:
            maps = [write_copy(source, Path(scratch, source.name), transform) for source in maps]
        table = Path(scratch, "scores.json")
        call = [sys.executable, scorer, *maps, "--mapkit", shlex.join(MAPKIT), "--json", table]
        subprocess.run(call, check=True, stdout=subprocess.DEVNULL)
        means = json.loads(table.read_text(encoding="utf-8"))["all"]
    return {name: means[name] for name in SCORES if name in means}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", metavar="MAPS", type=Path)
    parser.add_argument("scorer", metavar="SCORER", type=Path)
    parser.add_argument("--only", nargs="+", choices=TRANSFORMS, default=list(TRANSFORMS), metavar="NAME")
    parser.add_argument("--maps", nargs="+", metavar="NAME", help="score only these folders")
    options = parser.parse_args()
    maps = sorted(truth.parent for truth in options.folder.glob("*/truth.json"))
    maps = [folder for folder in maps if not options.maps or folder.name in options.maps]
    if not maps:
        parser.error(f"no labelled map in {options.folder}")
    original = score(options.scorer, maps)
    print(f"{'':14}" + "".join(f"{name:>10}" for name in original))
    print(f"{'original':14}" + "".join(f"{value:10.3f}" for value in original.values()), flush=True)
    for name in options.only:
        scores = score(options.scorer, maps, TRANSFORMS[name])
        changes = [scores[column] - value for column, value in original.items()]
        verdict = "" if max(map(abs, changes)) <= TOLERANCE else f"  beyond {TOLERANCE}"
        print(f"{name:14}" + "".join(f"{change:+10.3f}" for change in changes) + verdict, flush=True)


if __name__ == "__main__":
    main()
