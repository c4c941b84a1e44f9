"""How many views one layer of 2,000 hexes takes in the editor, and how soon each is up. It needs Chromium.

python benchmarks/proofreading.py

Each time runs from the key that confirms a view to the frame after the next view is drawn, while the server is still
saving the last. An empty frame is timed too, to show how busy the machine is.
"""

import json
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.drawn import draw_map
from support.editing import Author, running_editor

COLUMNS, ROWS = 50, 40
MAX_VIEWS, MAX_MILLISECONDS = 40, 100
GLANCE = 700  # milliseconds on each view, far less than a person takes

TIMED_KEY = """async (key) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const panes = document.querySelector("#panes");
    const drawn = key && new Promise((resolve) => new MutationObserver(resolve).observe(panes, { attributes: true }));
    const start = performance.now();
    if (key) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code: key, bubbles: true }));
    await drawn;
    await frame();
    return performance.now() - start;
}"""


def write_recipe(folder: Path) -> Path:
    drawn = draw_map(COLUMNS, ROWS)
    drawn.image.save(folder / "scan.jpg", quality=90)

    def clicks(places):
        return [[round(value) for value in drawn.middle(place)] for place in sorted(places)[::7][:5]]

    kinds = set(drawn.terrain.values())
    terrain = {kind: clicks(at for at in drawn.terrain if drawn.terrain[at] == kind) for kind in sorted(kinds)}
    examples = {"terrain": terrain, "routes": {"road": clicks(drawn.roads)}}
    (folder / "scan.yaml").write_text(json.dumps({"id": "scan", "image": "scan.jpg", "examples": examples}, indent=1))
    return folder / "scan.yaml"


def processor_time(devtools) -> float:
    """Milliseconds that the page's own thread has worked, which other programs do not lengthen."""
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["XDG_CACHE_HOME"] = folder
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        author = Author(browser.new_page(viewport={"width": 1440, "height": 860}))
        with running_editor(write_recipe(Path(folder))) as (_, address):
            author.open(address)
            author.press("k")
            author.in_view("terrain 1")
            views = int(author.page.locator("#proofread h3").inner_text().split()[-1])
            times, idle, busy = [], [], []
            devtools = author.page.context.new_cdp_session(author.page)
            devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
            for _ in range(views):
                author.page.wait_for_timeout(GLANCE)
                idle.append(author.page.evaluate(TIMED_KEY, None))
                before = processor_time(devtools)
                times.append(author.page.evaluate(TIMED_KEY, "Enter"))
                busy.append(processor_time(devtools) - before)
    print(f"{COLUMNS * ROWS:,} hexes: {views} views a layer (at most {MAX_VIEWS})")
    for name, found in (("next view", times), ("the page's processor time", busy), ("empty frame", idle)):
        print(f"{name}: median {statistics.median(found):.0f} ms, slowest {max(found):.0f} ms")
    return views > MAX_VIEWS or max(times) > MAX_MILLISECONDS


if __name__ == "__main__":
    sys.exit(main())
