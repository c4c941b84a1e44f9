"""Draw random maps to train on, and keep each with its labels.

python training/samples.py FOLDER FIRST_SEED COUNT --text FONT... --icons FONT...
"""

import argparse
import pickle
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from random_maps import LAYERS, STYLES, Fonts, RandomMap

from mapkit.digitize.lattice import Lattice

LABEL_STEP = 4  # pixels of the drawn map for each of `kinds`
MAPS_PER_FILE = 250


@dataclass
class Sample:
    pixels: np.ndarray
    lattice: Lattice
    kinds: np.ndarray  # LAYERS x rows x columns, over the whole of `pixels`
    offsets: np.ndarray  # hexsides x (barriers, routes) x styles: hex units from the hexside's middle, or NaN
    routes: list  # each route's line, in pixels, with the hexsides that it crosses
    looks: np.ndarray  # (barriers, routes) x styles x (R, G, B, log width, cased, broken)


def sample(seed, fonts):
    drawn = RandomMap(seed, fonts=fonts, plain=seed % 4 > 0)
    pixels, lattice = drawn.scanned()
    zoom, looks = len(pixels) / drawn.size, np.zeros((2, STYLES, 6), np.float32)
    for layer, pens in enumerate(drawn.pens):
        for style, pen in enumerate(pens):
            looks[layer, style] = *pen.color, np.log(pen.width / 0.07), pen.casing > 0, pen.pattern != "solid"
    middle = slice(LABEL_STEP // 2, None, LABEL_STEP)
    kinds = np.stack([drawn.kinds[layer][middle, middle] for layer in LAYERS])
    routes = [(np.float32((line[::3] + 0.5) * zoom - 0.5), sides) for line, sides in drawn.courses.routes]
    return Sample(pixels, lattice, kinds, drawn.offsets.transpose(2, 0, 1), routes, looks)


def load_samples(folder):
    return [Sample(**fields) for file in sorted(folder.glob("*.pickle")) for fields in pickle.loads(file.read_bytes())]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--text", nargs="+", required=True, help="fonts for lettering")
    parser.add_argument("--icons", nargs="+", required=True, help="fonts with pictures, such as Symbola")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    fonts, seeds = Fonts(options.text, options.icons), range(options.first, options.first + options.count)
    options.folder.mkdir(exist_ok=True)
    for first in seeds[::MAPS_PER_FILE]:
        drawn = [vars(sample(seed, fonts)) for seed in range(first, min(first + MAPS_PER_FILE, seeds.stop))]
        (options.folder / f"{first:06}.pickle").write_bytes(pickle.dumps(drawn))


if __name__ == "__main__":
    main()
