"""Random symbols, motifs and words, as sprites: RGB with a fourth channel that is 0 where the sprite is clear."""

import string
from functools import cache

import cv2
import numpy as np
from palette import log_uniform, pick
from PIL import Image, ImageDraw, ImageFont

SIDE = 96  # glyphs are drawn this large, and then reduced
MOTIFS = ("fir", "tuft", "arc", "peak", "peak", "crown", "crown", "dash", "dot", "scribble", "shape", "twig", "icon")
SYMBOLS = ("dot", "dot", "ring", "star", "polygon", "polygon", "scribble", "shape", "skyline", "hamlet", "hamlet")
SYMBOLS += ("houses",) * 4 + ("icon",) * 5
DRAFTED = ("dot", "dot", "ring", "ring", "star", "polygon")
# In pixels, where a hex is 96 across.
SIZES = {"dot": (8, 30), "houses": (30, 100), "hamlet": (40, 90), "skyline": (45, 105), "icon": (20, 75)}
MOTIF_SIZES = {"dot": (4, 12), "peak": (22, 80), "crown": (10, 30), "icon": (16, 44)}
# Where icon fonts keep pictures: dingbats, emoji, and the private area.
ICON_CODES = (*range(0x2600, 0x27C0), *range(0x1F300, 0x1F700), *range(0xF000, 0xF2E0))
CLEAR, INK, FILL, SHADE, HALO = range(5)


@cache
def _font(path, size):
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


@cache
def _icon(path, code):
    """SIDE x SIDE: a character's outline with its holes filled, or None if the font lacks it."""
    font, image = _font(path, 72), Image.new("L", (SIDE, SIDE))
    if bytes(font.getmask(chr(code))) == bytes(font.getmask("\U0010ffff")):
        return None
    ImageDraw.Draw(image).text((SIDE / 2, SIDE / 2), chr(code), 255, font, "mm")
    ink = cv2.dilate(np.uint8(np.asarray(image) > 90), np.ones((2, 2)))
    filled = cv2.drawContours(0 * ink, cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, -1)
    return np.where(ink, INK, filled * FILL).astype(np.uint8) if filled.mean() > 0.1 else None


def _some_icon(rng, fonts):
    while (icon := _icon(pick(rng, fonts), pick(rng, ICON_CODES))) is None:
        pass
    return icon


def sprites(rng, kind, size, colors, icon_fonts):
    """Some drawings of one glyph, which differ as if by hand. `colors` are those of INK, FILL, SHADE and HALO."""
    kind = kind if icon_fonts or kind not in ("icon", "hamlet") else "shape"
    seed, wobble = rng.integers(1 << 30), pick(rng, [0, 0, 0.03, 0.07])
    width = int(np.clip(log_uniform(rng, 1.2, 3.2) * SIDE / size, 1, 20))
    varies = kind in ("houses", "hamlet", "twig", "crown") or (kind in ("skyline", "peak") and rng.random() < 0.8)
    halo, shadow = kind in SYMBOLS and rng.random() < 0.2, rng.random() < 0.12
    table = np.array([(0, 0, 0, 0), *((*color, 255) for color in colors)], np.uint8)
    found = []
    for _ in range(5 if wobble or varies else 1):
        style = np.random.default_rng(seed)
        drawn = _drawing(kind, style, rng if varies else style, width, icon_fonts, rng.normal(0, wobble, (40, 2)))
        if halo:
            disc = cv2.circle(0 * drawn, (SIDE // 2,) * 2, SIDE // 2 - 1, 1, -1)
            drawn[(drawn == CLEAR) & ((disc if seed % 2 else cv2.dilate(drawn, np.ones((9, 9)))) > 0)] = HALO
        if shadow:
            drawn[4:, 4:][(drawn[4:, 4:] == CLEAR) & (drawn[:-4, :-4] != CLEAR)] = INK
        side = max(3, round(size * (1 + rng.normal(0, 2 * wobble))))
        small = cv2.resize(table.take(drawn, axis=0), (side, side), interpolation=cv2.INTER_AREA)
        found.append(_solid(cv2.cvtColor(small, cv2.COLOR_mRGBA2RGBA)))
    return found


def _solid(rgba):
    return np.ascontiguousarray(rgba[..., :3]), np.uint8(rgba[..., 3] > 100)


def _drawing(kind, style, hand, width, icon_fonts, wobble):
    """SIDE x SIDE of CLEAR, INK and so on. `style` is the same for all drawings of a glyph; `hand` may differ."""
    drawn = np.zeros((SIDE, SIDE), np.uint8)
    if kind == "icon":
        icon = _some_icon(style, icon_fonts)
        return icon.copy() if style.random() < 0.65 else np.uint8(icon == INK)
    if kind == "hamlet":
        side = style.integers(30, 56)
        icons = [_some_icon(style, icon_fonts) for _ in range(style.integers(1, 4))]
        for top, left in hand.integers(0, SIDE - side, (hand.integers(2, 5) + (side < 40) * 3, 2)):
            small = cv2.resize(pick(hand, icons), (side, side), interpolation=cv2.INTER_NEAREST)
            cv2.copyTo(small, small, drawn[top : top + side, left : left + side])
        return drawn
    for points, inside in _strokes(kind, style, hand):
        moved = np.asarray(points) + np.resize(wobble, np.shape(points)) * (kind not in ("dot", "ring", "houses"))
        path = [np.int32(SIDE / 2 + (SIDE - width - 2) / 2 * moved)]
        if inside:
            cv2.fillPoly(drawn, path, int(inside))
        cv2.polylines(drawn, path, False, INK, max(1, width // 2) if kind in ("houses", "crown") else width)
    return drawn


def _ring(corners, radii=1.0, turn=0.0):
    angles = turn + np.arange(corners) * 2 * np.pi / corners
    points = np.column_stack([np.sin(angles), -np.cos(angles)]) * np.reshape(radii, (-1, 1))
    return np.vstack([points, points[:1]])


def _strokes(kind, style, hand):
    """Each stroke's points, from -1 to 1, and what fills it."""
    solid = style.choice([INK, FILL, CLEAR], p=[0.4, 0.42, 0.18])
    match kind:
        case "dot":
            return [(_ring(16), style.choice([INK, INK, FILL]))]
        case "ring":
            rings = [(_ring(16), FILL if solid else CLEAR), (_ring(12, style.uniform(0.1, 0.6)), solid)]
            return rings[: style.integers(1, 3)]
        case "star":
            tips = style.integers(4, 9)
            return [(_ring(2 * tips, np.tile([1, style.uniform(0.3, 0.7)], tips)), solid)]
        case "polygon":
            corners = style.choice([3, 4, 4, 6])
            return [(_ring(corners, turn=style.integers(2) * np.pi / corners), solid)]
        case "shape":
            return [(_ring(9, style.uniform(0.3, 1, 9)) * scale, fill) for scale, fill in ((1, solid), (0.4, FILL))]
        case "scribble":
            lines = style.uniform(-1, 1, (style.integers(1, 4), 3, 2))
            return [(line * (side, 1), CLEAR) for line in lines for side in (1, -1)]
        case "fir":
            half = np.array([(0, -1), (0.3, -0.3), (0.12, -0.3), (0.5, 0.5), (0.05, 0.5), (0.05, 1)])
            return [(np.vstack([half, half[::-1] * (-1, 1)]), solid)]
        case "tuft":
            blades = [[(x / 3, 0.3), (x, -0.6 + abs(x) / 2)] for x in np.linspace(-0.7, 0.7, style.integers(3, 6))]
            return [(line, CLEAR) for line in [[(-1, 0.4), (1, 0.4)], *blades]]
        case "arc":
            x = np.linspace(-1, 1, 9)
            y = np.cos(x * style.choice([1.5, 2, 5, 8])) * -style.uniform(0.15, 0.6)
            return [(np.column_stack([x, y]), CLEAR)]
        case "dash":
            return [(_ring(2, turn=style.choice([np.pi / 2, style.uniform(0, np.pi)])), CLEAR)]
        case "twig":
            return [([(0, 0.9), a / 2, (a + b) / 2], CLEAR) for a, b in hand.uniform((-0.9, -1), (0.9, 0.3), (6, 2, 2))]
        case "crown":
            return [(_ring(11, hand.uniform(0.7, 1, 11)), SHADE), (_ring(7, hand.uniform(0.4, 0.8, 7)) - 0.15, FILL)]
        case "peak":
            ridge = np.array([(-1, 0.7), (-0.5, -0.1), (0, -0.8), (0.5, 0), (1, 0.7)]) + hand.normal(0, 0.1, (5, 2))
            flank = np.vstack([ridge[2:], hand.normal([(0.2, 0.6), (-0.1, 0)], 0.12)])
            return [(ridge, FILL if solid else CLEAR), (flank, style.choice([INK, SHADE, CLEAR]))]
        case "skyline":
            x, y = np.sort(hand.uniform(-0.9, 0.9, 7)), hand.uniform(-0.9, 0.2, 8)
            roofs = np.column_stack([np.repeat([-0.9, *x, 0.9], 2)[1:-1], np.repeat(y, 2) + hand.normal(0, 0.08, 16)])
            windows = [(np.add(_ring(4, 0.11, np.pi / 4), (at, 0.3)), FILL) for at in hand.uniform(-0.7, 0.7, 4)]
            foot = [(0.9, 0.6), (0, style.choice([0.6, 1])), (-0.9, 0.6)]
            return [(np.vstack([roofs, foot, roofs[0]]), solid or FILL), *windows[: style.integers(2) * 4]]
    count, aligned, houses = log_uniform(style, 1, 26), style.random() < 0.4, []
    fills = [INK] if solid == INK else [FILL, FILL, SHADE][: style.integers(2, 4)]
    for _ in range(max(1, round(count * hand.uniform(0.5, 1.5)))):
        turn = 0 if aligned else hand.uniform(0, np.pi)
        axes = np.array([(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])
        box = _ring(4, turn=np.pi / 4) * hand.uniform(0.3, 0.9, 2) / count**0.42
        houses.append((box @ axes + hand.uniform(-0.75, 0.75, 2) * (1 - 1 / (count + 0.5)), pick(hand, fills)))
    return houses


def word(rng, capitals):
    text = "".join(rng.choice(list(string.ascii_lowercase + "aeiou" * 3), rng.integers(3, 11)))
    return text.upper() if capitals else text.title()


def lettering(text, path, size, ink, turn=0, halo=None):
    font, ink = _font(path, size), tuple(ink.astype(int))
    sprite = Image.new("RGBA", (int(font.getlength(text)) + 8, int(1.4 * size) + 6), (*ink, 0))
    outline = {} if halo is None else {"stroke_width": 2, "stroke_fill": tuple(halo.astype(int))}
    ImageDraw.Draw(sprite).text((4, 3), text, ink, font, **outline)
    return _solid(np.asarray(sprite.rotate(turn, Image.Resampling.BILINEAR, expand=True)))
