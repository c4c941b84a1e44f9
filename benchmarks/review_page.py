"""The review page for 5,000 changes on 20,000 hexes, beside the text diff. Times are processor time.

python benchmarks/review_page.py [IMAGE]

The scan is IMAGE, by default the Burma stand-in's, repeated until it covers the map.
"""

import json
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from scale import ROOT, write_files
from timing import MAPKIT, measure

HEXES, CHANGES, ITEMS = 20_000, 5_000, 500
REPEATS = 3
FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def write_inputs(folder: Path, art: Path) -> tuple[int, int]:
    write_files(folder, HEXES)
    hexes = json.loads((folder / "map.json").read_text())["hexes"]
    places = random.Random(1).sample(sorted(hexes), CHANGES)
    items = [
        {"id": f"item-{index}", "changes": [{"at": places[index::ITEMS], "set": {"terrain": "swamp"}}]}
        for index in range(ITEMS)
    ]
    errata = {"format": "mapkit-errata", "version": 1, "id": "many", "map": "large", "items": items}
    (folder / "errata.yaml").write_text(json.dumps(errata))
    measure(*MAPKIT, "patch", folder / "map.json", folder / "errata.yaml", "-o", folder / "new.json", repeats=1)
    width, height = (int(max(record["center"][axis] for record in hexes.values())) + 60 for axis in (0, 1))
    scan, tile = Image.new("RGB", (width, height)), Image.open(art)
    for x in range(0, width, tile.width):
        for y in range(0, height, tile.height):
            scan.paste(tile, (x, y))
    scan.save(folder / "scan.jpg", quality=85)
    return width, height


def seconds(*call: object) -> float:
    def once() -> float:
        start = os.times()
        measure(*call, repeats=1)
        return sum(os.times()[2:4]) - sum(start[2:4])

    return min(once() for _ in range(REPEATS))


def use(page_file: Path) -> None:
    """The time of the page's own thread."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(0)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent() -> float:
            page.evaluate(FRAME)
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        page.goto(page_file.as_uri())
        page.wait_for_selector(".entry")
        print(f"  opening it takes {spent():.2f} s")
        for name, keys in (("the next change", "jjjjj"), ("a letter of a search", "/item")):
            start = spent()
            times = [page.keyboard.press(key) or spent() for key in keys]
            print(f"  {name} takes {(times[-1] - start) / len(keys.strip('/')):.2f} s")


def main(art: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        width, height = write_inputs(folder, art)
        call, page = [*MAPKIT, "diff", folder / "map.json", folder / "new.json"], folder / "page.html"
        text = seconds(*call)
        print(f"the text diff takes {text:.2f} s")
        for name, options in (("no scan", []), (f"a scan of {width} x {height}", ["--image", folder / "scan.jpg"])):
            ratio = seconds(*call, *options, "-o", page) / text
            print(f"the page with {name} takes {ratio:.1f} times that, and {page.stat().st_size / 1e6:.1f} MB")
        use(page)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "maps/burma/burma.png")
