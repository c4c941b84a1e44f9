"""Whatever is done in whatever order, each action is done as asked or refused, and the project still builds."""

import os
import random

import pytest

import mapkit
from support.editing import ERRATA, anchors, field, recipe_text

SEEDS = range(int(os.environ.get("MAPKIT_EDITOR_SEEDS", "2")))
STEPS = 60
LAYERS = ("terrain", "features", "barriers", "routes")
START = """\
  features:
    town: []
  barriers:
    river: []
  routes:
    road: []
errata: [first.yaml]
"""


class Whim:
    """Chooses an action. Each comes with a test of the map after it, or with None."""

    def __init__(self, seed):
        self.random, self.shift, self.item = random.Random(seed), 0, {}

    def next(self, view):
        pick = self.random.choice
        self.erratum = pick([None, None, {"why": "A misprint."} | pick([{}, self.item, self.item])])
        self.view, self.map = view, records(view, self.erratum)
        # Few places, so that actions meet.
        near = (str(int(name) + self.shift).zfill(4) for name in ("0101", "0202", "0203", "0302", "0303", "0304"))
        hexes = [name for name in near if name in self.map["hexes"]] or sorted(self.map["hexes"])
        self.hex = pick(hexes)
        self.side = pick([f"{a}/{b}" for a in hexes for b in hexes if a < b and self.touch(a, b)] or [None])
        self.layer, self.region = pick(LAYERS), pick(["north", "south"])
        kinds = [self.mark] * 5 + [self.draw] * 2 + [self.describe, self.paint, self.flood, self.take_off, self.take_on]
        kinds += [self.add, self.rename, self.remove, self.remove_region, self.renumber, self.confirm, self.travel]
        return pick(kinds)() or self.next(view)

    def touch(self, one, other):
        (q, r), (s, t) = (self.map["hexes"][name]["axial"] for name in (one, other))
        return [s - q, t - r] in self.view["map"]["shape"]["steps"]

    def classes(self, layer, view=None):
        origins = ("recipe", "errata") if self.erratum else ("recipe",)
        listed = (view or self.view)["map"]["classes"][layer]
        return [c["name"] for c in listed if c["origin"] in origins and not (self.erratum and c["dropped"])]

    def place(self):
        return self.hex if self.layer in LAYERS[:2] else self.side

    def in_mode(self, action, holds, **details):
        return action, details | {"erratum": self.erratum}, holds

    def mark(self):
        layer, place, known = self.layer, self.place(), self.classes(self.layer)
        if not (place and known):
            return None
        names = sorted(self.random.sample(known, 1 if layer == "terrain" else self.random.randint(0, len(known))))
        more = {"only_here": True} if not self.erratum and self.random.random() < 0.5 else {}
        return self.in_mode(
            "mark", lambda map, _: value(map, place, layer) == names, layer=layer, places={place: names}, **more
        )

    def draw(self):
        if not (known := self.classes("routes")):
            return None
        route, track = self.random.choice(known), self.random.choice([[[0, -0.5], [0, 0.5]], [[0, 0], [0, 0.5]]])

        def holds(map, _):
            return [line["points"] for line in map["hexes"][self.hex]["lines"] if line["route"] == route] == [track]

        return self.in_mode("draw", holds, place=self.hex, route=route, track=track)

    def describe(self):
        name = self.random.choice(["Ford", "Weir", None])
        return self.in_mode(
            "describe", lambda map, _: map["hexes"][self.hex].get("name") == name, place=self.hex, values={"name": name}
        )

    def is_inside(self, map, _=None):
        return self.region in value(map, self.hex, "regions")

    def paint(self):
        inside = self.random.random() < 0.7
        return self.in_mode(
            "paint-region",
            lambda map, _: self.is_inside(map) == inside,
            name=self.region,
            places=[self.hex],
            inside=inside,
        )

    def flood(self):
        others = [region for region in self.map["regions"] if region != self.region]
        stop = {"regions": others, "terrain": self.classes("terrain")[1:]}
        return self.in_mode("flood", self.is_inside, name=self.region, start=self.hex, stop=stop)

    def take_off(self):
        return self.in_mode("take-off", lambda map, _: self.hex not in map["hexes"], places=[self.hex])

    def take_on(self):
        count = len(self.map["hexes"])
        if self.erratum:
            bottom = f"{self.random.randint(1, 9) * 100 + 7 + self.shift:04}"
            if bottom not in self.map["hexes"] or f"{int(bottom) + 1:04}" in self.map["hexes"]:
                return None
            return self.in_mode("take-on", lambda map, _: len(map["hexes"]) > count, pixels=[], beyond=[f"{bottom}/S"])
        gone = [at for name, at in field().centers.items() if f"{int(name) + self.shift:04}" not in self.map["hexes"]]
        return gone and self.in_mode("take-on", lambda map, _: len(map["hexes"]) > count, pixels=gone[:1], beyond=[])

    def add(self):
        name = f"new{self.random.randrange(3)}"
        return self.in_mode(
            "add-class", lambda _, view: name in self.classes(self.layer, view), layer=self.layer, name=name
        )

    def rename(self):
        if not (known := self.classes(self.layer)):
            return None
        old, new = self.random.choice(known), f"other{self.random.randrange(9)}"
        details = {"layer": self.layer, "name": old, "new_name": new}
        return "change-class", details, lambda _, view: {old, new} & set(self.classes(self.layer, view)) == {new}

    def remove(self):
        if len(known := self.classes(self.layer)) < 2:
            return None
        name = self.random.choice(known)
        return self.in_mode(
            "remove-class", lambda _, view: name not in self.classes(self.layer, view), layer=self.layer, name=name
        )

    def remove_region(self):
        is_known = self.region in self.map["regions"]
        return is_known and self.in_mode(
            "remove-region", lambda map, _: self.region not in map["regions"], region=self.region
        )

    def renumber(self):
        shift = 1010 - self.shift
        return "renumber", {"anchors": anchors(shift), "errata_follow": True}, None

    def confirm(self):
        if not (place := self.place()) or self.erratum or not self.classes(self.layer):
            return None
        details = {"layer": self.layer, "places": {place: value(self.map, place, self.layer)}}
        return "confirm", details, lambda _, view: place in view["map"]["checked"][self.layer]

    def travel(self):
        return self.random.choice(["undo", "redo"]), {}, None


def records(view, erratum):
    return (erratum and view["map"]["corrected"]) or view["map"]["printed"]


def value(map, place, key):
    found = map["hexsides" if "/" in place else "hexes"].get(place, {}).get(key, [])
    return [found] if isinstance(found, str) else found


def files(editor):
    return {path.name: path.read_bytes() for path in editor.recipe.parent.iterdir() if path.suffix != ".png"}


@pytest.mark.parametrize("seed", SEEDS)
def test_each_action_is_done_or_refused_and_breaks_nothing(editor, seed):
    editor.recipe.with_name("first.yaml").write_text(ERRATA)
    editor.recipe.write_text(recipe_text(START))
    whim, done = Whim(seed), 0
    for step in range(STEPS):
        whim.shift = 1010 * (max(editor.hexes()) > "1000")
        action, details, holds = whim.next(editor.view())
        before = files(editor)
        while (response := editor.attempt(action, **details)).status_code != 200:
            print(step, action, details, "refused:", response.json["findings"][0]["message"])
            assert (response.status_code, files(editor)) == (409, before)
            remedies = [remedy["details"] for remedy in response.json.get("remedies", ()) if "details" in remedy]
            if not remedies:
                break
            refused, details = details, details | whim.random.choice(remedies)
            assert details != refused
        else:
            print(step, action, details, response.json.get("said", ""))
            reply, view, done = response.json, editor.view(), done + 1
            whim.erratum = details.get("erratum", whim.erratum)
            whim.item = {key: reply[key] for key in ("file", "item") if key in reply} or whim.item
            assert editor.errors() == []
            assert files(editor) != before or reply["said"]
            assert holds is None or holds(records(view, whim.erratum), view)
    assert done > STEPS / 2
    assert mapkit.build_maps(editor.recipe)[0].corrected_path.exists()
