"""Random colours, glyphs, textures and line styles, from which `random_maps` draws. Sizes are in pixels."""

import colorsys
import math

import cv2
import numpy as np
from PIL import Image, ImageDraw

PITCH = 72  # between neighbouring centres
SPRITE = 64  # glyphs are drawn this large, and then reduced
PATTERNS = ("fir", "tuft", "arc", "peak", "crown", "dash", "dot", "scribble", "shape", "twig")
SYMBOLS = (
    "dot",
    "dot",
    "ring",
    "star",
    "polygon",
    "scribble",
    "shape",
    "skyline",
    "peak",
    "houses",
    "houses",
    "houses",
)


def between(rng, low, high):
    """A size, uniform in its logarithm."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def color(rng, kind="any"):
    saturation, value = {"any": ((0, 1), (0.2, 1)), "pale": ((0, 0.4), (0.7, 1.05)), "dark": ((0, 1), (0, 0.4))}[kind]
    rgb = colorsys.hsv_to_rgb(rng.random(), rng.uniform(*saturation), min(rng.uniform(*value), 1))
    return tuple(int(255 * v) for v in rgb)


def shade(rng, rgb, amount):
    """A colour near `rgb`: lighter or darker by about `amount`, and a little different in hue."""
    step = rng.choice([-1, 1]) * amount + rng.normal(0, amount / 3, 3)
    return tuple(np.clip(np.array(rgb) + step, 0, 255).astype(int).tolist())


def noise(rng, size, grain, stretch=1.0):
    """Height x width: smooth noise of about unit variance, with blots `grain` high and `stretch` times as wide."""
    coarse = rng.standard_normal((int(size[1] / grain) + 2, int(size[0] / grain / stretch) + 2), dtype=np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def as_mask(values):
    return Image.fromarray((255 * np.clip(values, 0, 1)).astype(np.uint8))


def glyph(rng, kind, size, ink, fill, variants=5):
    """Sprites of one symbol, each drawn a little differently, as by hand."""
    seed, wobble = rng.integers(1 << 30), rng.choice([0, 0.03, 0.07])
    width = int(np.clip(between(rng, 0.9, 2.6) * SPRITE / size, 1, 14))
    varies = kind in ("houses", "twig", "crown") or (kind in ("skyline", "peak") and rng.random() < 0.7)
    halo = color(rng, "pale") if rng.random() < 0.15 else None
    sprites = []
    for _ in range(variants if wobble or varies else 1):
        sprite = Image.new("RGBA", (SPRITE, SPRITE), (*ink, 0))
        pen, style = ImageDraw.Draw(sprite), np.random.default_rng(seed)
        if halo and kind in SYMBOLS:
            pen.circle((SPRITE / 2, SPRITE / 2), SPRITE / 2 - 1, halo)
        for points, inside in _strokes(kind, style, rng if varies else style, ink, fill):
            moved = np.asarray(points) + rng.normal(0, wobble * (kind not in ("dot", "ring")), np.shape(points))
            path = (SPRITE / 2 + (SPRITE - width - 2) / 2 * moved).ravel().tolist()
            if inside:
                pen.polygon(path, inside)
            pen.line(path, ink, max(1, width // 2) if kind in ("houses", "crown") else width)
        side = max(2, round(size * (1 + rng.normal(0, 2 * wobble))))
        sprites.append(sprite.resize((side, side), Image.Resampling.BOX))
    return sprites


def _ring(corners, radii=1.0, turn=0.0):
    angles = turn + np.arange(corners) * 2 * np.pi / corners
    points = np.column_stack([np.sin(angles), -np.cos(angles)]) * np.reshape(radii, (-1, 1))
    return np.vstack([points, points[:1]])


def _strokes(kind, style, hand, ink, fill):
    """(Points from -1 to 1, fill or None) for each stroke. `style` is the same for all variants; `hand` may differ."""
    solid = [ink, fill, None][style.choice(3, p=[0.45, 0.35, 0.2])]
    match kind:
        case "dot":
            return [(_ring(16), solid or ink)]
        case "ring":
            return [(_ring(16), fill if solid else None), (_ring(12, style.uniform(0.1, 0.6)), solid)][
                : style.integers(1, 3)
            ]
        case "star":
            tips = style.integers(4, 9)
            return [(_ring(2 * tips, np.tile([1, style.uniform(0.3, 0.7)], tips)), solid)]
        case "polygon":
            corners = style.choice([3, 4, 4, 6])
            return [(_ring(corners, turn=style.integers(2) * np.pi / corners), solid)]
        case "shape":
            return [(_ring(9, style.uniform(0.3, 1, 9)) * s, c) for s, c in ((1, solid), (0.4, fill))]
        case "scribble":
            lines = style.uniform(-1, 1, (style.integers(1, 4), 3, 2))
            return [(line * (side, 1), None) for line in lines for side in (1, -1)]
        case "fir":
            half = np.array([(0, -1), (0.3, -0.3), (0.12, -0.3), (0.5, 0.5), (0.05, 0.5), (0.05, 1)])
            return [(np.vstack([half, half[::-1] * (-1, 1)]), solid)]
        case "tuft":
            blades = [[(x / 3, 0.3), (x, -0.6 + abs(x) / 2)] for x in np.linspace(-0.7, 0.7, style.integers(3, 6))]
            return [(line, None) for line in [[(-1, 0.4), (1, 0.4)], *blades]]
        case "arc":
            x = np.linspace(-1, 1, 9)
            return [(np.column_stack([x, np.cos(x * style.choice([1.5, 2, 5, 8])) * -style.uniform(0.15, 0.5)]), None)]
        case "dash":
            return [(_ring(2, turn=style.choice([np.pi / 2, style.uniform(0, np.pi)])), None)]
        case "twig":
            forks = hand.uniform((-0.9, -1), (0.9, 0.3), (6, 2, 2))
            return [([(0, 0.9), a / 2, (a + b) / 2], None) for a, b in forks]
        case "crown":
            return [(_ring(11, hand.uniform(0.7, 1, 11)), ink), (_ring(7, hand.uniform(0.4, 0.8, 7)) - 0.15, fill)]
        case "peak":
            ridge = np.array([(-1, 0.7), (-0.5, -0.1), (0, -0.8), (0.5, 0), (1, 0.7)]) + hand.normal(0, 0.1, (5, 2))
            flank = np.vstack([ridge[2:], hand.normal([(0.2, 0.6), (-0.1, 0)], 0.12)])
            return [(ridge, fill if solid else None), (flank, ink if style.random() < 0.7 else None)]
        case "skyline":
            x, y = np.sort(hand.uniform(-0.9, 0.9, 7)), hand.uniform(-0.9, 0.2, 8)
            roofs = np.column_stack([np.repeat([-0.9, *x, 0.9], 2)[1:-1], np.repeat(y, 2) + hand.normal(0, 0.08, 16)])
            windows = [(np.add(_ring(4, 0.13, np.pi / 4), (at, 0.4)), fill) for at in hand.uniform(-0.7, 0.7, 4)]
            return [(np.vstack([roofs, (0.9, 0.7), (-0.9, 0.7), roofs[0]]), solid or fill), *windows]
    count, aligned = between(style, 1, 22), style.random() < 0.4
    houses = []
    for _ in range(max(1, round(count * hand.uniform(0.6, 1.4)))):
        turn = 0 if aligned else hand.uniform(0, np.pi)
        axes = np.array([(np.cos(turn), np.sin(turn)), (-np.sin(turn), np.cos(turn))])
        box = _ring(4, turn=np.pi / 4) * hand.uniform(0.35, 0.9, 2) / count**0.4
        at = hand.uniform(-0.7, 0.7, 2) * (1 - 1 / (count + 0.5))
        houses.append((box @ axes + at, ink if solid == ink or hand.random() < 0.2 else fill))
    return houses


def texture(rng, size, base, ink):
    """An opaque pattern on `base`: mottling, relief, hatching or contours."""
    kind, grain = rng.choice(["mottle", "mottle", "mottle", "relief", "hatch", "contour"]), between(rng, 1.5, 9)
    image = Image.new("RGB", size, base)
    if kind == "mottle":
        stretch, sharpness = rng.choice([1, 1, between(rng, 0.4, 4)]), between(rng, 0.3, 3)
        for paint in [shade(rng, base, between(rng, 20, 90)), ink][: rng.integers(1, 3)]:
            field = noise(rng, size, grain * rng.uniform(0.7, 1.5), stretch) - rng.uniform(0, 1)
            image.paste(paint, mask=as_mask(0.5 + sharpness * field))
    elif kind == "relief":
        height = np.abs(noise(rng, size, 3 * grain + 4)) + 0.3 * noise(rng, size, grain + 1)
        slope = (height - np.roll(height, (1, 1), (0, 1))) * (grain + 2) * between(rng, 0.15, 0.7)
        image.paste(ink, mask=as_mask(slope))
        image.paste(color(rng, "pale"), mask=as_mask(-slope))
    else:
        image.paste(ink if rng.random() < 0.5 else shade(rng, base, 45), mask=ruling(rng, size, kind))
    return image


def ruling(rng, size, kind):
    """A mask of thin lines: `hatch` or `contour`."""
    if kind == "contour":
        grain = between(rng, 8, 50)
        return as_mask((np.cos(noise(rng, size, grain) * grain / between(rng, 2, 6)) - 0.7) * 4)
    y, x = (np.arange(length, dtype=np.float32) for length in size[::-1])
    turn, period = rng.uniform(0, np.pi), between(rng, 4, 13)
    waves = [
        np.cos((x * math.cos(angle) + y[:, None] * math.sin(angle)) * (2 * math.pi / period))
        for angle in (turn, turn + math.pi / 2)[: rng.integers(1, 3)]
    ]
    return as_mask((np.max(waves, axis=0) - rng.uniform(0, 0.7)) * 3)


def line_style(rng, ink):
    """A function that draws a road, railway, river or border along points that lie about 2 pixels apart."""
    width, edge = between(rng, 1.5, 19), rng.choice([0, 0, 1.5, 3])
    paint = ink if rng.random() < 0.3 else color(rng)
    casing = [ink, shade(rng, paint, 70), color(rng, "pale")][rng.integers(3)]
    kind, period = rng.choice(["solid"] * 5 + ["dashes", "dots", "ties"]), int(rng.integers(3, 8))

    def draw(pixels, points):
        def stroke(pieces, rgb, thickness):
            fine = [np.rint(16 * piece).astype(np.int32) for piece in pieces]
            cv2.polylines(pixels, fine, False, rgb, max(1, round(thickness - 0.7)), cv2.LINE_AA, 4)

        starts = range(0, len(points) - period, period)
        if kind == "ties":
            across = (points[1:] - points[:-1])[:, ::-1] * (2, -2)
            stroke([points], paint, min(width, 3))
            stroke([np.array([points[i] - across[i], points[i] + across[i]]) for i in starts], paint, 1)
            return
        if edge:
            stroke([points[::2]], casing, width + 2 * edge)
        if kind == "solid":
            stroke([points[::2]], paint, width)
        else:
            length = period // 2 if kind == "dashes" else 0
            stroke([points[[i, i + length]] for i in starts], paint, min(width, period) + 2 * (kind == "dots"))

    return draw
