"""The closed loop of `mapkit reprint`: make up errata, paint them, digitize the reprint, and compare.

    python benchmarks/reprinting.py RECIPE... [--each N] [--seed N] [--crops FOLDER] [--no-reading]

Each recipe has one sheet. A change is right when the reading of the reprint has the corrected map's classes in that
layer at that place. No change is made near an example, as the digitizer would be told the old answer.
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

from PIL import Image, ImageDraw

import mapkit
from mapkit.files.images import load_image
from mapkit.model.image_grid import ImageGrid

KINDS = [
    *[("terrain", "set")] * 2,
    *((layer, verb) for layer in ("features", "barriers", "routes") for verb in ("add", "remove")),
    ("barriers", "replace"),
    ("routes", "replace"),
]
CROP = 190


def classes(map, place, layer):
    value = map.record(place).get(layer, [])
    return {value} if isinstance(value, str) else set(value)


def made_up(printed, recipe, each, chance):
    """Changes of every kind that the map's legend allows, no two in neighbouring hexes."""
    grid, layout = ImageGrid(printed), printed.layout
    spots = [example.spot for example in recipe.examples]
    taken = {layout.ids.get(grid.pixel_to_axial(spot[:2])) for spot in spots if not isinstance(spot, str)}
    taken |= {name for spot in spots if isinstance(spot, str) for name in printed.place(spot).split("/")}
    inner = {name for name in printed.hexes if len(layout.neighbours(name)) == 6}
    sides = [side for side in layout.all_hexsides() if inner.issuperset(side.split("/"))]
    for layer, verb in KINDS * each:
        names = sorted(printed.legend.get(layer, ()))
        if len(names) < (2 if verb in ("set", "replace") else 1):
            continue
        name = chance.choice(names)
        places = sorted(inner) if layer in ("terrain", "features") else sides
        free = [place for place in places if taken.isdisjoint(place.split("/"))]
        if verb in ("remove", "replace"):
            fitting = [place for place in free if name in classes(printed, place, layer)]
        elif verb == "set":
            old = chance.choice([other for other in names if other != name])
            fitting = [place for place in free if old in classes(printed, place, layer)]
        else:
            fitting = [place for place in free if not classes(printed, place, layer)]
            if layer != "features":  # a new stretch branches off a printed line
                having = [side for side in printed.hexsides if name in classes(printed, side, layer)]
                beside = {near for side in having for near in touching(layout, side, layer)}
                fitting = [place for place in fitting if place in beside]
        if fitting:
            place = chance.choice(fitting)
            taken |= {near for own in place.split("/") for near in (own, *layout.neighbours(own).values())}
            others = [other for other in names if other != name]
            yield layer, verb, place, {name: chance.choice(others)} if verb == "replace" else name


def touching(layout, side, layer):
    if layer == "barriers":
        return layout.adjoining(side)
    return [near for own in layout.hexes_of(side) for near in layout.hexsides_of(own)]


def save_crops(before, after, printed, changes, path):
    """Pairs of before and after, each three hexes wide."""
    reach, columns = 1.3 * ImageGrid(printed).spacing, 3
    page = Image.new("RGB", (columns * (2 * CROP + 10), -(-len(changes) // columns) * (CROP + 14)), "white")
    for index, (_, verb, place, value) in enumerate(changes):
        centers = [printed.hexes[name]["center"] for name in place.split("/")]
        x, y = (sum(values) / len(centers) for values in zip(*centers, strict=True))
        left, top = index % columns * (2 * CROP + 10), index // columns * (CROP + 14)
        ImageDraw.Draw(page).text((left, top), f"{place} {verb} {value}", fill="black")
        for shift, image in enumerate((before, after)):
            crop = image.crop((x - reach, y - reach, x + reach, y + reach))
            page.paste(crop.resize((CROP, CROP), Image.Resampling.LANCZOS), (left + shift * (CROP + 2), top + 13))
    page.save(path, compress_level=1)


def measure(path, options, folder):
    (built,) = mapkit.build_maps(path)
    recipe, printed = mapkit.load_recipe(path), built.printed
    (sheet,) = recipe.sheets
    changes = list(made_up(printed, recipe, options.each, random.Random(options.seed)))
    items = [
        {"id": f"item-{number}", "changes": [{"at": place, verb: {layer: value}}]}
        for number, (layer, verb, place, value) in enumerate(changes)
    ]
    errata = {"format": "mapkit-errata", "version": 1, "id": "made-up", "map": recipe.id, "items": items}
    (folder / "errata.yaml").write_text(json.dumps(errata))
    (folder / built.printed_path.name).write_bytes(built.printed_path.read_bytes())
    (folder / sheet.image.name).symlink_to(sheet.image.resolve())
    (folder / "recipe.yaml").write_text(
        json.dumps(recipe.data | {"image": sheet.image.name, "errata": ["errata.yaml"]})
    )
    mapkit.reprint_map(folder / "recipe.yaml", folder / "reprint.png")
    if options.crops:
        images = load_image(sheet.image, page=sheet.page, dpi=sheet.dpi), load_image(folder / "reprint.png")
        save_crops(*images, printed, changes, options.crops / f"{path.resolve().parent.name}.png")
    right, tried = Counter(), Counter()
    if not options.no_reading:
        corrected = mapkit.apply_errata(printed, mapkit.load_errata(folder / "errata.yaml")).map
        again = recipe.data | {"id": "again", "image": "reprint.png", "errata": []}
        (folder / "again.yaml").write_text(json.dumps(again))
        read = mapkit.build_maps(folder / "again.yaml")[0].printed
        for layer, verb, place, value in changes:
            found = classes(read, place, layer) if read.layout.has(place) else None
            tried[layer, verb] += 1
            right[layer, verb] += found == classes(corrected, place, layer)
            if found != classes(corrected, place, layer):
                print(f"  {place}: {verb} {value} was read as {sorted(found or ())}")
    return right, tried


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("recipes", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=4, help="changes of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--crops", type=Path, help="a folder for pictures of every change")
    parser.add_argument("--no-reading", action="store_true", help="only paint")
    options = parser.parse_args()
    all_right, all_tried = Counter(), Counter()
    for path in options.recipes:
        with tempfile.TemporaryDirectory() as folder:
            right, tried = measure(path, options, Path(folder))
        print(f"{path}: {right.total()} of {tried.total()}", flush=True)
        all_right, all_tried = all_right + right, all_tried + tried
    for kind in sorted(all_tried):
        print(*kind, f"{all_right[kind]} of {all_tried[kind]}")


if __name__ == "__main__":
    main()
