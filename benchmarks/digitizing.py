"""Digitizing beside decoding the image, and learning again beside the first pass.

python benchmarks/digitizing.py RECIPE...
"""

import sys
import tempfile
import time
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from statistics import median

from timing import MAPKIT, measure

import mapkit

DECODE = "import sys; from PIL import Image; Image.open(sys.argv[1]).load()"


def whole_process(recipe: mapkit.Recipe) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        cost = measure(*MAPKIT, "digitize", recipe.document.file, "-o", Path(scratch, "map.json"), repeats=2)
    return cost.seconds / measure(sys.executable, "-c", DECODE, recipe.sheets[0].image, repeats=5).seconds


def learning_again(recipe: mapkit.Recipe) -> dict[str, float]:
    """For each layer, the time for one more example as a share of the first pass."""
    digitizer, shares = mapkit.Digitizer(), dict[str, float]()
    start = time.perf_counter()
    result = digitizer.read(recipe)
    first = time.perf_counter() - start
    for layer, chances in result.confidence.items():
        place, data = min(chances, key=chances.__getitem__), deepcopy(recipe.data)
        classes = result.map.record(place).get(layer) or "none"
        data["examples"][layer].setdefault(classes if isinstance(classes, str) else classes[0], []).append(place)
        recipe = mapkit.Recipe(replace(recipe.document, data=data))
        start = time.perf_counter()
        digitizer.read(recipe)
        shares[layer] = (time.perf_counter() - start) / first
    return shares


def main(paths: list[str]) -> None:
    recipes = [mapkit.load_recipe(path) for path in paths]
    ratios = [whole_process(recipe) for recipe in recipes]
    shares = [learning_again(recipe) for recipe in recipes]
    for path, ratio, by_layer in zip(paths, ratios, shares, strict=True):
        print(
            f"{path}: {ratio:.1f} times decoding; again", *(f"{name} {share:.2f}" for name, share in by_layer.items())
        )
    every = [share for by_layer in shares for share in by_layer.values()]
    print(f"digitize takes {median(ratios):.1f} times decoding (median; at most {max(ratios):.1f})")
    print(f"learning again takes {median(every):.2f} of the first pass (median; at most {max(every):.2f})")


if __name__ == "__main__":
    main(sys.argv[1:])
