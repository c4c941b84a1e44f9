"""The changed patches as a PDF to print and cut out."""

from __future__ import annotations

import ctypes
import io
import re
import textwrap

import pypdfium2
from pypdfium2 import raw

from mapkit.files.findings import listing
from mapkit.files.images import library_lock
from mapkit.reprint.pictures import Patch, Picture

POINTS_PER_MM = 72 / 25.4
# The width of A4 and the height of US Letter, so that either paper takes it unscaled. All lengths are in points.
_PAGE = (595.0, 792.0)
_MARGIN, _GAP, _MIN_CAPTION_WIDTH = 40.0, 16.0, 110.0
_FONT_SIZE, _LEADING, _LETTER_WIDTH = 7.0, 8.5, 4.0
_RULE_MM = 50
_MAX_CAPTION_LINES = 24


def stickers_pdf(picture: Picture, title: str, hex_mm: float) -> bytes:
    """`hex_mm` is the distance between neighbouring centres on the paper map. A page grows to fit its largest patch."""
    scale = hex_mm * POINTS_PER_MM / picture.spacing
    stickers = [_Sticker(patch, scale) for patch in picture.patches]
    width = max([_PAGE[0], *(sticker.width + 2 * _MARGIN for sticker in stickers)])
    height = max([_PAGE[1], *(sticker.height + 2 * _MARGIN + 2 * _GAP for sticker in stickers)])
    heading = f"{title}: print at 100%. The line below is {_RULE_MM} mm long, and a hex is {hex_mm:.1f} mm across."
    with library_lock, pypdfium2.PdfDocument.new() as document:
        for placed in _pages(stickers, width, height):
            page = document.new_page(width, height)
            _write(page, heading if stickers else f"{title}: no change has a picture.", _MARGIN, height - _MARGIN)
            _outline(page, _MARGIN, height - _MARGIN - _LEADING, _RULE_MM * POINTS_PER_MM, 0.5)
            for sticker, left, top in placed:
                sticker.draw(page, picture, left, top)
            page.gen_content()
            page.close()
        stream = io.BytesIO()
        document.save(stream)
    # pdfium stamps the time and a random id. Blanks of the same length keep the file's offsets true.
    stamps = rb"/CreationDate ?\(D:[\d+'Z-]+\)|/ID ?\[<[0-9A-F]{32}><[0-9A-F]{32}>\]"
    return re.sub(stamps, lambda found: b" " * len(found[0]), stream.getvalue())


class _Sticker:
    def __init__(self, patch: Patch, scale: float) -> None:
        self._patch = patch
        self._size = patch.window.shape[1] * scale, patch.window.shape[0] * scale
        self.width = max(self._size[0], _MIN_CAPTION_WIDTH)
        texts = [
            listing(patch.places),
            *(f"{item.item}: {item.cite}" if item.cite else item.item for item in patch.items),
        ]
        lines = [line for text in texts for line in textwrap.wrap(text, int(self.width / _LETTER_WIDTH))]
        self._caption = lines if len(lines) <= _MAX_CAPTION_LINES else [*lines[:_MAX_CAPTION_LINES], "..."]
        self.height = self._size[1] + _LEADING * (len(self._caption) + 0.5)

    def draw(self, page: pypdfium2.PdfPage, picture: Picture, left: float, top: float) -> None:
        width, height = self._size
        image = pypdfium2.PdfImage.new(page.pdf)
        image.set_bitmap(pypdfium2.PdfBitmap.from_pil(picture.image.crop(self._patch.window.box)))
        image.set_matrix(pypdfium2.PdfMatrix().scale(width, height).translate(left, top - height))
        page.insert_obj(image)
        _outline(page, left - 0.5, top - height - 0.5, width + 1, height + 1)
        for number, line in enumerate(self._caption, 1):
            _write(page, line, left, top - height - _LEADING * (number + 0.2))


def _pages(stickers: list[_Sticker], width: float, height: float) -> list[list[tuple[_Sticker, float, float]]]:
    """In rows, each sticker with its top left corner."""
    first_top = height - _MARGIN - 2 * _GAP
    pages: list[list[tuple[_Sticker, float, float]]] = [[]]
    left, top, bottom = _MARGIN, first_top, first_top
    for sticker in stickers:
        if left > _MARGIN and left + sticker.width > width - _MARGIN:
            left, top = _MARGIN, bottom - _GAP
        if pages[-1] and top - sticker.height < _MARGIN:
            pages.append([])
            left, top, bottom = _MARGIN, first_top, first_top
        pages[-1].append((sticker, left, top))
        left, bottom = left + sticker.width + _GAP, min(bottom, top - sticker.height)
    return pages


def _write(page: pypdfium2.PdfPage, text: str, x: float, y: float) -> None:
    letters = text.encode("cp1252", "replace").decode("cp1252")  # all that a PDF's standard fonts have
    encoded = ctypes.create_string_buffer(f"{letters}\0".encode("utf-16-le"))
    line = raw.FPDFPageObj_NewTextObj(page.pdf, b"Helvetica", _FONT_SIZE)
    raw.FPDFText_SetText(line, ctypes.cast(encoded, raw.FPDF_WIDESTRING))
    raw.FPDFPageObj_Transform(line, 1, 0, 0, 1, x, y)
    raw.FPDFPage_InsertObject(page, line)


def _outline(page: pypdfium2.PdfPage, x: float, y: float, width: float, height: float) -> None:
    box = raw.FPDFPageObj_CreateNewRect(x, y, width, height)
    raw.FPDFPageObj_SetStrokeColor(box, 120, 120, 120, 255)
    raw.FPDFPageObj_SetStrokeWidth(box, 0.3)
    raw.FPDFPath_SetDrawMode(box, raw.FPDF_FILLMODE_NONE, True)
    raw.FPDFPage_InsertObject(page, box)
