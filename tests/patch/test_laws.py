"""Laws that hold for any errata, tried on random ones."""

import json
from contextlib import suppress
from functools import reduce
from statistics import fmean

from hypothesis import given, settings
from hypothesis import strategies as st

from mapkit import DataError, apply_errata, map_from_json, save_map, validate_files
from support.maps import LEGEND, errata, small_map

# Most random changes make no sense, but a patcher that refused or ignored them all would keep every law.
MIN_SHARE = 0.3

MAP = small_map(
    3,
    3,
    regions={"north": {"group": "half"}, "south": {"group": "half"}},
    hexes={"0101": {"lines": [{"route": "road", "points": [[0, 0], [0, -0.5]]}], "elevation": 1, "name": "A"}},
    hexsides={"0101/N": {"routes": ["road"]}, "0101/0102": {"barriers": ["river"], "faces": {"river": "0101"}}},
)

hexes = st.sampled_from(sorted(MAP.hexes))
hexsides = st.builds("{}/{}".format, hexes, st.sampled_from(MAP.layout.directions))
places = hexes | hexsides
terrain, feature, barrier, route = (st.sampled_from(sorted(LEGEND[layer])) for layer in LEGEND)
region = st.sampled_from(["north", "south"])
point = st.sampled_from([[0, 0], [0, -0.5], [0.433, 0.25], [-0.433, 0.25], [0.1, 0.5], [0.2, 0.1]])


def one(**fields):
    return st.fixed_dictionaries({key.rstrip("_"): value for key, value in fields.items()})


def some(strategy, least=1, most=3):
    return st.lists(strategy, min_size=least, max_size=most)


on_hexes = one(features=feature) | one(regions=region)
on_hexsides = one(barriers=barrier) | one(routes=route)
conditions = on_hexes | on_hexsides | one(terrain=terrain) | one(differ=st.just("terrain")) | one(rim=st.booleans())
operations = st.one_of(
    one(set=one(terrain=terrain) | one(name=st.none() | st.text(max_size=3)) | one(regions=some(region))),
    one(set=one(lines=some(one(route=route, points=some(point, 2, 4)), 0)) | one(routes=some(route, 0))),
    one(set=one(properties=st.dictionaries(st.sampled_from(["a", "port"]), st.sampled_from([None, 1, 1.0, True, 2])))),
    one(set=one(faces=one(river=hexes | st.just("lower")))),
    one(add=on_hexes | on_hexsides),
    one(remove=on_hexes | on_hexsides),
    one(replace=one(routes=one(road=route)) | one(barriers=one(river=barrier)) | one(regions=one(north=region))),
    one(move=one(to=places)),
    one(swap=st.sampled_from(["name", "routes", "barriers", "regions", "properties"])),
    one(delete=st.just(True)),
    one(was=conditions),
)
selectors = st.one_of(
    one(at=some(hexes)),
    one(at=some(hexsides)),
    one(at=some(places)),
    one(where=conditions),
    one(path=some(places, 2), following=st.just({})),
    one(along=some(places, 2)),
    one(flood=one(from_=places, stop=on_hexsides)),
    one(link=some(hexes, 2, 2)),
    one(create=one(id=st.sampled_from(["0100", "0402", "0101"]), terrain=terrain)),
    one(create=one(id=st.just("new"), beyond=hexsides, terrain=terrain)),
)
any_change = st.builds(lambda a, b: a | b, selectors, operations) | one(drop=on_hexes | on_hexsides)


def errata_of(changes, id="sheet", head=""):
    return errata(head + "items: " + json.dumps([{"id": "item", "changes": changes}], ensure_ascii=True), id)


def applicable(changes):
    """Those of the changes that apply in turn. The others must fail with mapkit's own error."""
    kept = []
    for change in changes:
        with suppress(DataError):
            apply_errata(MAP, errata_of([*kept, change]))
            kept.append(change)
    return kept


def undone(map):
    """The map with each recorded change taken back, by what the manual says of the record."""
    data = map.to_json()
    (item,) = data.pop("errata")[0]["items"]
    for record in data["hexes"].values():
        record.pop("crossings", None)
    for change in reversed(item.get("changes", [])):
        at, field = change["at"], change["field"]
        if field in ("hex", "link"):
            *parents, key = "hexes" if field == "hex" else "links", at
        else:
            *parents, key = ("hexsides" if "/" in at else "hexes", at, field) if at else field.split(".")
        parent = reduce(lambda part, name: part.setdefault(name, {}), parents, data)
        assert parent.pop(key, None) == change["after"]
        if change["before"] is not None:
            parent[key] = change["before"]
    return map_from_json(data | {"hexsides": {at: record for at, record in data["hexsides"].items() if record}})


def test_a_patched_map_is_valid_stays_put_and_knows_its_way_back(here):
    applied, changed = [], []

    @settings(max_examples=120)
    @given(some(any_change, 4, 8))
    def law(changes):
        kept = applicable(changes)
        map = apply_errata(MAP, errata_of(kept)).map
        text = map.to_text()
        save_map(map, "map.json")
        found = validate_files(["map.json"])
        assert [f for f in found if f.severity == "error" or f.code in ("line-mismatch", "id-spelling")] == []
        assert map_from_json(json.loads(text)).to_text() == text
        assert apply_errata(map, errata_of(kept)).map.to_text() == text
        assert undone(map) == MAP
        applied.append(len(kept) / len(changes))
        changed.append((map.hexes, map.hexsides) != (MAP.hexes, MAP.hexsides))

    law()
    assert min(fmean(applied), fmean(changed)) >= MIN_SHARE


def test_errata_in_one_run_or_several_end_the_same():
    accepted = []

    def outcome(map, *files):
        try:
            return apply_errata(map, *files).map.to_text()
        except DataError as error:
            return [(f.code, f.line, f.at) for f in error.findings if f.severity == "error"]

    @given(some(any_change, 3, 6), some(any_change, 1, 2), st.sampled_from(["", "supersedes: a\n", "withdraws: a\n"]))
    def law(first, second, head):
        a, b = errata_of(applicable(first), "a"), errata_of(second, "b", head)
        together = outcome(MAP, a, b)
        assert together == outcome(map_from_json(json.loads(outcome(MAP, a))), b)
        accepted.append(isinstance(together, str))
        if accepted[-1]:
            assert map_from_json(json.loads(together)).to_text() == together

    law()
    assert fmean(accepted) >= MIN_SHARE / 2  # the second file's changes are not sifted
