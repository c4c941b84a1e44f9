"""Print ids on a drawn map, in any scheme, place and turn."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from support.drawn import draw_map

SUPERSAMPLING = 3


def counted_from_one(scheme, extent):
    """The scheme, moved so that its counts start at 1."""
    for _ in range(2):
        column, row = np.min([scheme.axial_to_counts(axial) for axial in extent], axis=0).tolist()
        scheme = scheme.moved((1, 1), scheme.counts_to_axial(column, row))
    return scheme


def numbered_map(scheme, columns=12, rows=9, *, at=(0, -0.32), angle=0, size=0.18, ink=(30, 30, 30), reword=str):
    """Pixels, lattice and each hex's id. `reword` turns an id into what is printed; `angle` is clockwise."""
    drawn = draw_map(columns, rows, orientation=scheme.orientation)
    extent = list(drawn.axial.values())
    ids = list(map(counted_from_one(scheme, extent).axial_to_id, extent))
    font = ImageFont.load_default(size * drawn.spacing * SUPERSAMPLING)
    side = drawn.spacing * SUPERSAMPLING
    for hex_id, center in zip(ids, drawn.centers.values(), strict=True):
        corner, fraction = np.divmod(np.add(center, np.multiply(at, drawn.spacing)) + 0.5 - drawn.spacing / 2, 1)
        label = Image.new("L", (side, side))
        ImageDraw.Draw(label).text((side / 2, side / 2), reword(hex_id), fill=255, font=font, anchor="mm")
        label = label.rotate(-angle, Image.Resampling.BICUBIC, translate=tuple(fraction * SUPERSAMPLING))
        drawn.image.paste(ink, tuple(corner.astype(int).tolist()), label.reduce(SUPERSAMPLING))
    return np.asarray(drawn.image), drawn.lattice(), ids
