"""A drawn map with its recipe, and two ways to edit it: through the routes, and through the page."""

import json
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

from playwright.sync_api import expect

import mapkit
from support.drawn import draw_map

PATIENCE = 120  # seconds; nothing waits this long unless it has failed
ERRATA = """\
format: mapkit-errata
version: 1
id: first
map: field
items:
  # From the publisher's letter.
  - id: ford
    why: The ford was left out.
    changes:
      - at: 0303  # by the mill
        set: {name: Ford}
"""


@cache
def field():
    return draw_map(9, 7)


def hexes_of(terrain):
    return [name for name, kind in field().terrain.items() if kind == terrain]


def anchors(shift=0):
    names = ("0101", "0201", "0107", "0907")
    return {f"{int(name) + shift:04}": [round(part) for part in field().centers[name]] for name in names}


def recipe_text(more=""):
    lines = ["# My own words.", "id: field", "image: field.png  # scanned at home", "anchors:"]
    lines += [f"  {name}: {pixel}" for name, pixel in anchors().items()]
    lines += ["examples:", "  terrain:"]
    lines += [f"    {name}: [{', '.join(hexes_of(name)[:3])}]  # {name}!" for name in ("clear", "forest", "sea")]
    return "\n".join(lines) + "\n" + more


def reset_folder(folder):
    """Leave only the scan, untouched so that it need not be read again, and the plain recipe."""
    for path in [*folder.glob("*.yaml"), *folder.glob("*.json"), *folder.glob("*.txt")]:
        if path.name != "field.yaml":
            path.unlink()
    (folder / "field.yaml").write_text(recipe_text())
    if not (folder / "field.png").exists():
        field().image.save(folder / "field.png")
    return folder / "field.yaml"


def data_of(path, kind="recipe"):
    return (mapkit.load_recipe if kind == "recipe" else mapkit.load_errata)(path).document.data


class Routes:
    """An editor in this process, asked as the page would ask it."""

    def __init__(self, path):
        editor = mapkit.Editor(path)
        address = urlsplit(editor.address)
        self.recipe, self.port, self.token = editor.recipe_path, address.port, address.query.removeprefix("token=")
        threading.Thread(target=editor.serve, daemon=True).start()

    def request(self, path, body=None, headers=()):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)) as connection:
            headers = {"Content-Type": "application/json", **dict(headers)}
            connection.request("POST" if body else "GET", path, body and json.dumps(body, sort_keys=True), headers)
            reply = connection.getresponse()
            data = reply.read()
        parsed = json.loads(data) if reply.headers.get_content_type() == "application/json" else None
        return SimpleNamespace(status_code=reply.status, headers=reply.headers, data=data, json=parsed)

    def get(self, path):
        return self.request(f"/{self.token}/{path}")

    def view(self):
        """Once the files have been read as they now are."""
        status, deadline = self.get("status").json, time.monotonic() + PATIENCE
        while status["shownEdition"] != status["edition"]:
            assert time.monotonic() < deadline
            status = self.get(f"status?after={status['version']}").json
        return self.get("view").json

    def errors(self):
        return [finding["code"] for finding in self.view()["findings"] if finding["severity"] == "error"]

    def hexes(self, which="printed"):
        return self.view()["map"][which]["hexes"]

    def attempt(self, action, revision=None, **details):
        self.view()
        body = {"action": action, "details": details, "revision": revision or self.get("status").json["revision"]}
        return self.request(f"/{self.token}/actions", body)

    def act(self, action, **details):
        response = self.attempt(action, **details)
        assert response.status_code == 200, response.json["findings"]
        return response.json

    def remedied(self, label, action, **details):
        """The action is refused, and is then done as the button with this label does it."""
        refused = self.attempt(action, **details).json
        [remedy] = [remedy for remedy in refused["remedies"] if label in remedy["label"]]
        return self.act(action, **details | remedy["details"])

    def refusal(self, action, **details):
        response = self.attempt(action, **details)
        assert response.status_code in (400, 409)
        return response.json["findings"][0]


@contextmanager
def running_editor(path, *options, launcher=(), cwd=None):
    """`mapkit edit` as a process, and its address."""
    command = [*launcher, sys.executable, "-m", "mapkit", "edit", str(path), "--no-browser", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


class Author:
    """Somebody at the page."""

    def __init__(self, page):
        self.page, self.problems = page, []
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.on("console", lambda note: "Content Security" in note.text and self.problems.append(note.text))
        page.add_init_script("if (location.hash) sessionStorage.setItem(location.search, '{}')")

    def open(self, address, afresh=False):
        """With `afresh`, the page does not resume where the editor was left."""
        self.page.goto("about:blank")
        self.page.goto(f"{address}#afresh" if afresh else address)
        self.page.evaluate("history.replaceState(null, '', location.search)")
        self.settle()

    def settle(self):
        expect(self.page.locator("#status")).to_have_text("Saved and up to date")

    def drop_proposals(self):
        """From the first look at a bare scan to a map with no classes."""
        self.press("Shift+Delete")
        expect(self.page.locator("#first-look")).to_be_hidden()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def answer(self, *texts):
        """Fill in the open dialog."""
        dialog = self.page.locator("dialog[open]").element_handle()
        for text, box in zip(texts, dialog.query_selector_all("input"), strict=False):
            box.fill(text)
        self.press("Enter")
        dialog.wait_for_element_state("hidden")
        # A closed dialog keeps the focus until its close event has taken it off the page.
        dialog.evaluate("async (it) => { while (it.isConnected) await new Promise((go) => setTimeout(go, 10)); }")

    def choose(self, label):
        self.page.get_by_role("dialog").get_by_role("button", name=label).click()

    def on_screen(self, pixel):
        """Where a pixel of the scan is, from the first of its tiles."""
        tile = self.page.locator("img.leaflet-tile").last
        *_, level, column, row = map(int, tile.get_attribute("src").partition("?")[0].split("/")[-3:])
        box, span = tile.bounding_box(), 512 * 2**level
        return box["x"] + (pixel[0] / span - column) * box["width"], box["y"] + (pixel[1] / span - row) * box["height"]

    def click(self, *places, button="left"):
        for place in places:
            self.page.mouse.click(*self.on_screen(field().middle(place)), button=button)

    def in_view(self, title):
        """Waits for a view of proofreading, such as "terrain 1"."""
        expect(self.page.locator("#panes")).to_have_attribute("data-shown", title)

    def click_in_view(self, place):
        left, top, width = map(float, self.page.locator("#panes").get_attribute("data-box").split(","))
        box, (x, y) = self.page.locator("#panes .marks").first.bounding_box(), field().middle(place)
        self.page.mouse.click(box["x"] + (x - left) * box["width"] / width, box["y"] + (y - top) * box["width"] / width)

    def drag(self, pixels):
        first, *rest = map(self.on_screen, pixels)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for point in rest:
            self.page.mouse.move(*point)
        self.page.mouse.up()
