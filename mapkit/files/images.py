"""Images and PDF pages as upright RGB pictures."""

from __future__ import annotations

import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mapkit.files.findings import InputError, counted, input_error
from mapkit.files.text import PathLike

if TYPE_CHECKING:
    from PIL.Image import Image

IMAGE_SUFFIXES = frozenset({".bmp", ".gif", ".jpeg", ".jpg", ".pdf", ".png", ".tif", ".tiff", ".webp"})
MAX_PIXELS = 400_000_000

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
_LFS_POINTER = b"version https://git-lfs"
_POINTS_PER_INCH = 72
_EXIF_ORIENTATION = 0x0112
_TIFF_PHOTOMETRIC, _WHITE_IS_ZERO = 262, 0
_QUARTER_TURNS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height
_DECODING_ERRORS = (OSError, ValueError, EOFError, SyntaxError, IndexError, TypeError, struct.error)
library_lock = threading.RLock()  # pdfium is not thread-safe, and pillow's size limit is a global


def is_present(path: PathLike) -> bool:
    """Whether the image itself is there: false for a missing file and for a Git LFS pointer."""
    try:
        with Path(path).open("rb") as file:
            return file.read(len(_LFS_POINTER)) != _LFS_POINTER
    except (FileNotFoundError, NotADirectoryError):
        return False
    except (OSError, ValueError):
        return True  # something is there; loading it says what is wrong


def image_size(path: PathLike, *, page: int = 1, dpi: float = 300) -> tuple[int, int]:
    """The width and height that `load_image` gives, read without decoding the pixels."""
    with _opened(path, page) as image:
        if image is not None:
            return (image.height, image.width) if _orientation(image) in _QUARTER_TURNS else image.size
    with _pdf_page(path, page, dpi) as (_, size):
        return size


def load_image(path: PathLike, *, page: int = 1, dpi: float = 300) -> Image:
    """An image in RGB, turned as its EXIF data says. `page` counts from 1; `dpi` applies to a PDF."""
    with _opened(path, page) as image:
        if image is not None:
            return _upright_rgb(image)
    with _pdf_page(path, page, dpi) as (pdf_page, _):
        drawn: Image = pdf_page.render(scale=dpi / _POINTS_PER_INCH, rev_byteorder=True).to_pil()
        return drawn.convert("RGB")


def stated_dpi(path: PathLike, *, page: int = 1, pdf_dpi: float = 300) -> float | None:
    """The pixels to an inch of paper, if the file says. A PDF has those at which it is drawn."""
    with _opened(path, page) as image:
        if image is None:
            return pdf_dpi
        dpi = float(image.info.get("dpi", (0, 0))[0])
        return dpi if 1 < dpi < 2**16 else None


def page_count(path: PathLike) -> int:
    with _opened(path, 1) as image:
        if image is not None:
            return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1
    with _pdf_page(path, 1, 1) as (pdf_page, _):
        return len(pdf_page.pdf)


@contextmanager
def _opened(path: PathLike, page: int) -> Iterator[Image | None]:
    """One page with only its header read, or None if it is not for pillow. A decoding fault is an InputError."""
    from PIL import Image as Pillow
    from PIL import UnidentifiedImageError

    with library_lock, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about metadata that we do not use
        pillow_limit, Pillow.MAX_IMAGE_PIXELS = Pillow.MAX_IMAGE_PIXELS, None
        try:
            with Path(path).open("rb") as file:
                try:
                    image = Pillow.open(file, formats=_FORMATS)
                except UnidentifiedImageError:
                    yield None
                    return
                if page != 1:
                    _check_page(path, page, getattr(image, "n_frames", 1))
                    image.seek(page - 1)
                _check_size(path, image.size, "scan it at a lower resolution, or as several sheets")
                yield image
        except _DECODING_ERRORS:
            raise _refusal(path) from None
        finally:
            Pillow.MAX_IMAGE_PIXELS = pillow_limit


@contextmanager
def _pdf_page(path: PathLike, page: int, dpi: float) -> Iterator[tuple[Any, tuple[int, int]]]:
    """A PDF page and its size in pixels."""
    import pypdfium2

    if not 0 < dpi < math.inf:
        raise input_error("image-dpi", f"a dpi of {dpi:g} is impossible; 300 suits most maps", path)
    with library_lock:
        try:
            with pypdfium2.PdfDocument(Path(path)) as document:
                _check_page(path, page, len(document))
                document.init_forms()
                pdf_page = document[page - 1]
                scale = min(dpi / _POINTS_PER_INCH, MAX_PIXELS)
                width, height = (math.ceil(points * scale) for points in pdf_page.get_size())
                _check_size(path, (width, height), f"use a dpi below {dpi:g}")
                yield pdf_page, (width, height)
        except pypdfium2.PdfiumError as error:
            if "password" in str(error).lower():
                message = "the PDF needs a password; save a copy without one"
                raise input_error("image-unreadable", message, path) from None
            raise _refusal(path) from None


def _refusal(path: PathLike) -> InputError:
    """Why a file did not open, as neither library says."""
    from PIL import Image as Pillow

    try:
        with Path(path).open("rb") as file:
            head = file.read(1024)
    except (FileNotFoundError, NotADirectoryError):
        return input_error("image-missing", "there is no such image; check the path", path)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        return input_error("image-unreadable", f"the image cannot be opened: {cause}", path)
    if head.startswith(_LFS_POINTER):
        return input_error("image-lfs-pointer", "this is a Git LFS pointer, not the image; run `git lfs pull`", path)
    if not head:
        return input_error("image-cut-off", "the file is empty; copy or download it again", path)
    Pillow.init()
    kinds = [kind for kind in _FORMATS if (accepts := Pillow.OPEN[kind][1]) and accepts(head)]
    if kinds or b"%PDF-" in head:
        message = f"the {kinds[0] if kinds else 'PDF'} file is cut off or damaged; copy or download it again"
        return input_error("image-cut-off", message, path)
    message = "this is not a PNG, JPEG, TIFF, WebP, GIF, BMP or PDF file; save the map as one of those"
    return input_error("not-an-image", message, path)


def _check_page(path: PathLike, page: int, pages: int) -> None:
    if not 1 <= page <= pages:
        message = f"there is no page {page}: the file has {counted(pages, 'page')}, counted from 1"
        raise input_error("image-page", message, path)


def _check_size(path: PathLike, size: tuple[int, int], advice: str) -> None:
    width, height = size
    if width * height > MAX_PIXELS:
        message = f"{width:,} x {height:,} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels; {advice}"
        raise input_error("image-too-large", message, path)


def _orientation(image: Image) -> object:
    """The turn that is still to be made. Pillow turns a TIFF by itself, and reports its upright size."""
    from PIL import Image as Pillow

    try:
        # The base method, because PNG's own decodes the whole image in search of a late EXIF chunk.
        return 1 if image.format == "TIFF" else Pillow.Image.getexif(image).get(_EXIF_ORIENTATION, 1)
    except _DECODING_ERRORS:
        return 1


def _upright_rgb(image: Image) -> Image:
    from PIL import ImageOps

    orientation = _orientation(image)
    image.load()
    picture = _as_rgb(image)
    picture.info = {}  # pillow would write the other EXIF tags again, and fails on those that are damaged
    if orientation != 1:
        picture.getexif()[_EXIF_ORIENTATION] = orientation
        ImageOps.exif_transpose(picture, in_place=True)
    return picture


def _as_rgb(image: Image) -> Image:
    from PIL import Image as Pillow

    if image.mode.startswith(("I", "F")):
        image = _as_eight_bits(image)
    if image.has_transparency_data:
        layer = image if image.mode == "RGBA" else image.convert("RGBA")
        paper = Pillow.new("RGB", image.size, "white")
        paper.paste(layer, mask=layer)
        return paper
    return image if image.mode == "RGB" else image.convert("RGB")


def _as_eight_bits(image: Image) -> Image:
    """Deep grey scaled down, where pillow's own conversion would clip it to white."""
    import numpy as np
    from PIL import Image as Pillow

    values = np.asarray(image)
    brightest = float(np.nanmax(values))
    # Scanners put 8, 12 or 16 bits into the same field, and floating point runs from 0 to 1.
    white = next((level for level in (1, 255, 4095, 65535) if brightest <= level), brightest)
    grey = np.empty(values.shape, np.uint8)
    for row, line in enumerate(values):
        grey[row] = np.clip(np.nan_to_num(line * (255 / white)) + 0.5, 0, 255)
    if getattr(image, "tag_v2", {}).get(_TIFF_PHOTOMETRIC) == _WHITE_IS_ZERO:  # pillow inverts only up to 8 bits
        np.invert(grey, out=grey)
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Pillow.fromarray(grey)
