"""A drawn map with names by its cities, other words, and a terrain key."""

from PIL import Image, ImageDraw, ImageFont

from mapkit.geometry.hexes import corners
from support.drawn import CITY, PAPER, RIVER, ROAD, TERRAIN_COLORS, draw_map

INK = (25, 25, 25)
NAMES = ["Aldersby", "Brennick", "Great\nCorwen", "Dunmarsh", "Hompré", "Elstow", "Farleigh", "Garrick", "Ivybridge"]
KEY = {
    "Clear": "terrain",
    "Forest": "terrain",
    "Sea": "terrain",
    "Glimmer": "terrain",
    "City": "features",
    "River": "barriers",
    "Road": "routes",
    "Levee": "barriers",
    "Conduit": "routes",
}


def write(image, center, text, size, fill=INK, angle=0):
    """The default font has no é, so its accent is drawn."""
    font, patch = ImageFont.load_default(3 * size), Image.new("L", (48 * size, 48 * size))
    pen, middle = ImageDraw.Draw(patch), 24 * size
    style = {"font": font, "anchor": "mm", "align": "center", "spacing": 0}
    pen.text((middle, middle), text.replace("é", "e"), fill=255, stroke_width=1, **style)
    if text.endswith("é"):
        x = middle + pen.textlength(text[:-1] + "e", font) / 2 - 0.95 * size
        pen.line([(x, middle - 0.85 * size), (x + 0.55 * size, middle - 1.4 * size)], fill=255, width=size // 3)
    patch = patch.rotate(angle, Image.Resampling.BICUBIC).reduce(3)
    image.paste(fill, (round(center[0] - patch.width / 2), round(center[1] - patch.height / 2)), patch)


def named_map():
    """The map, and the name of each city but one, which has none. Each name stands under its city."""
    drawn = draw_map(14, 10, spacing=80, margin=60)
    cities = sorted(drawn.cities)
    names = dict(zip(cities[:-1], NAMES, strict=False))
    for city, name in names.items():
        x, y = drawn.centers[city]
        write(drawn.image, (x, y + (30 if "\n" in name else 23)), name, 16)
    far = sorted(
        drawn.centers.values(), key=lambda p: -min(abs(complex(*p) - complex(*drawn.centers[c])) for c in cities)
    )
    inner = [(x, y) for x, y in far if 200 < x < drawn.image.width - 200 and 150 < y < drawn.image.height - 150]
    write(drawn.image, inner[0], "WESTMARK", 26, (130, 30, 110), angle=25)
    return drawn, {city: name.replace("\n", " ") for city, name in names.items()}


def key_picture(title="Terrain Key"):
    """Hexagons, a bare symbol and bare lines. Some captions are unknown words, whose samples tell their layer."""
    image = Image.new("RGB", (400, 400), PAPER)
    pen = ImageDraw.Draw(image)
    write(image, (200, 22), title, 22)
    for index, caption in enumerate(KEY):
        x, y = 50 + 190 * (index // 5), 80 + 68 * (index % 5)
        outline = [(x + 54 * dx, y + 54 * dy) for dx, dy in corners("flat")]
        if caption == "City":
            pen.rectangle((x - 9, y - 9, x + 9, y + 9), CITY)
        elif caption in ("River", "Road"):
            pen.line([(x - 30, y), (x + 30, y)], RIVER if caption == "River" else ROAD, 5)
        else:
            plain = (200, 170, 220) if caption == "Glimmer" else TERRAIN_COLORS["clear"]
            pen.polygon(outline, TERRAIN_COLORS.get(caption.lower(), plain), INK, 2)
        if caption == "Levee":
            pen.line([(x + 0.85 * (px - x), y + 0.85 * (py - y)) for px, py in outline[:4]], (120, 70, 20), 7)
        if caption == "Conduit":
            pen.line([(x, y - 27), (x, y + 27)], (20, 130, 130), 6)
        write(image, (x + 42 + ImageFont.load_default(16).getlength(caption) / 2, y), caption, 16)
    return image


def map_with_key(turn=0):
    """The map's picture with the key to its right, and the key's box."""
    drawn = draw_map(spacing=80, margin=60)
    image = Image.new("RGB", (drawn.image.width + 420, drawn.image.height), PAPER)
    image.paste(drawn.image)
    image.paste(key_picture().rotate(turn), (drawn.image.width, 100))
    return image, [drawn.image.width, 100, drawn.image.width + 400, 500]
