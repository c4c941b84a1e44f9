"""Small maps with random rules, which between them use the whole rule language."""

import random

from mapkit import map_from_json
from mapkit.geometry.hexes import side_middle
from support.maps import LEGEND, map_data, small_map

WORDS = {
    "units": {"cart": ""},
    "extras": {"toll": "", "wade": ""},
    "facts": {"mud": "", "pinned": {"at": "from"}, "fire": {"at": "either"}},
}
TERRAINS = ["clear", "rough", "swamp"]


def random_case(seed, with_streams=True):
    """A map, and the terms of a question about it."""
    chance = random.Random(seed)
    pick, orientation = chance.choice, chance.choice(["flat", "pointy"])
    bare = small_map(4, 4, orientation=orientation)
    hexes, hexsides = sorted(bare.hexes), sorted(bare.layout.all_hexsides())

    def record():
        extras = [{}, {"features": ["city"]}, {"elevation": 1}, {"properties": {"vp": pick([1, 2, [1]])}}]
        ends = [list(side_middle(side, orientation)) for side in chance.sample(range(6), 2)]
        has_stream = with_streams and chance.random() < 0.5
        lines = [{"route": "stream", "points": [ends[0], [0, 0], ends[1]]}] if has_stream else []
        return {"terrain": pick(TERRAINS), "lines": lines, **pick(extras)}

    def of_hex(depth=2):
        plain = [{"terrain": pick(TERRAINS)}, {"features": pick(["city", []])}, {"at": chance.sample(hexes, 3)}]
        plain += [{"elevation": pick([1, None])}, {"rim": True}, {"properties": {"vp": pick([1, None, [1]])}}]
        if not depth or chance.random() < 0.6:
            return pick(plain)
        inner = [of_hex(depth - 1), of_hex(depth - 1)]
        return pick([{"not": inner[0]}, {"any": inner}, {"all": inner}, {"beside": inner[0]}, {"side": of_side(0)}])

    def of_side(depth=1):
        plain = [{"barriers": "river"}, {"routes": pick(["road", []])}, {"at": chance.sample(hexsides, 9)}]
        if not depth or chance.random() < 0.6:
            return pick(plain)
        return pick([{"of": of_hex(0)}, {"between": [of_hex(0), of_hex(0)]}, {"differ": "terrain"}, {"not": plain[0]}])

    def situation(depth=1):
        tests = [{"from": of_hex()}, {"to": of_hex()}, {"to": of_hex()}, {"hexside": of_side()}]
        tests += [{pick(["fact", "from_fact", "to_fact"]): pick(list(WORDS["facts"]))}]
        if depth:
            tests += [{"not": situation(0)}, {"any": [situation(0), situation(0)]}, tests[0] | tests[1]]
        return pick(tests)

    def outcome():
        figures = [{"cost": pick([0, 2, 0.1])}, {"cost": 1, "per": 3}, {"extra": {"toll": pick([0, 1.5])}}]
        return pick([*figures, {"stop": pick([True, False, "before"])}, {"counts_as": "swamp"}, {"allow": False}])

    stream = {"routes": "stream"}
    rules = {f"rule-{n}": {"priority": chance.randrange(3), "when": situation(), **outcome()} for n in range(7)} | {
        "step": {"priority": -1, "cost": 1},
        "river": {"when": {"unit": "cart", "hexside": {"barriers": "river"}}, "stop": pick([True, "before"])},
        "wade": {"when": {"crosses": stream}, "extra": {"wade": 2}},
        "halt": {"when": {"crosses": stream, "stops_at": {"barriers": "river"}}, "stop": pick([True, "before"])},
        "unknown": {"when": {"may_cross": stream}, "extra": {"wade": None}},
    }
    data = map_data(4, 4, orientation=orientation, hexes={at: record() for at in hexes}, words=WORDS, rules=rules)
    data["legend"] = LEGEND | {"routes": {"road": {}, "stream": {"divides": True}}}
    data["hexsides"] = {at: pick([{"barriers": ["river"]}, {"routes": ["road"]}]) for at in chance.sample(hexsides, 20)}
    facts = [f"{fact}@{','.join(chance.sample(hexes, 3))}" for fact in WORDS["facts"]]
    return map_from_json(data | {"version": 2}), {"unit": pick(["cart", None]), "facts": facts}
