"""The JavaScript package beside the Python one, and in a browser. Its own tests are in examples/."""

import json
import subprocess
from dataclasses import asdict
from pathlib import Path

import pytest

from mapkit import find_reach
from support.rulebooks import random_case

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "examples"
REACH = """
import { readFileSync } from "node:fs";
import { findReach, readMap } from "./index.js";
console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(([map, question]) => findReach(readMap(map), question))));
"""

pytestmark = pytest.mark.skipif(not (PACKAGE / "generated").exists(), reason="run npm ci in examples/")


def test_both_find_the_same_routes_on_random_maps():
    questions, expected = [], []
    for seed in range(40):
        map, terms = random_case(seed)
        terms = {key: value for key, value in terms.items() if value}
        for start, points in (("0202", 4), ("0303", None)):
            questions.append([map.to_json(), {"from": start, "points": points, **terms}])
            expected += rounded(asdict(arrival) for arrival in find_reach(map, start, points, **terms))
    call = ["node", "--input-type=module", "-e", REACH]
    done = subprocess.run(call, cwd=PACKAGE, input=json.dumps(questions), capture_output=True, text=True, check=True)
    assert [row for arrivals in json.loads(done.stdout) for row in rounded(arrivals)] == expected


def rounded(arrivals):
    return [one | {key: one[key] and round(one[key], 6) for key in ("cost", "counted")} for one in arrivals]


def test_it_runs_in_a_browser_with_no_bundler(browser):
    def serve(route):
        name = route.request.url.removeprefix("http://localhost/")
        if name:
            route.fulfill(path=ROOT / name)
        else:
            route.fulfill(content_type="text/html", body="<!doctype html>")

    with browser.new_page() as page:
        page.route("**/*", serve)
        page.goto("http://localhost/")
        cost = page.evaluate("""async () => {
            const { findPath, readMap } = await import("/examples/index.js");
            const map = readMap(await (await fetch("/conformance/valid/brook.map.json")).text());
            return findPath(map, { from: "A1", to: "C1", unit: "cart" }).at(-1).cost;
        }""")
    assert cost == 4


def test_the_lock_file_names_no_registry():
    packages = json.loads((PACKAGE / "package-lock.json").read_text(encoding="utf-8"))["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []
