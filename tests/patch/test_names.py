"""A map's own name for a class reaches every field of errata that can hold one."""

import json
from pathlib import Path

import mapkit
from support.maps import errata_text, map_data, run

NAMES = {"Tclear": "clear", "Tswamp": "swamp", "Tcity": "city", "Triver": "river", "Troad": "road", "Trail": "rail"}
ERRATA = """
legend: {routes: {Troad: {divides: true}}}
items:
  - id: all
    changes:
      - {needs: {terrain: Tswamp}}
      - {at: 0101, was: {terrain: Tclear}, set: {terrain: Tswamp, features: [Tcity]}}
      - {at: 0101, move: {to: 0102, features: Tcity}}
      - {at: 0101/0102, add: {barriers: Triver}, set: {faces: {Triver: 0101}}}
      - {at: 0303, set: {lines: [{route: Troad, points: [[0, -0.5], [0, 0.5]]}]}}
      - {at: 0303, set: {lines: {Trail: [[[-0.2, 0], [0.2, 0]]]}}}
      - {where: {lines: Troad, banks: Troad, crossings: [Troad, Trail]}, expect: 0303, set: {name: Junction}}
      - {flood: {from: 0202, stop: {terrain: Tswamp}}, replace: {terrain: {Tclear: Tswamp}}}
      - {create: {id: new, beyond: 0101/N, terrain: Tclear}}
    rules:
      drained:
        when: {any: [{to: {terrain: Tswamp, not: {side: {barriers: Triver}}}}, {crosses: {routes: Troad}}]}
        counts_as: Tclear
        values: {terrain: kept}
"""


def patched(errata, *options):
    Path("errata.yaml").write_text(errata_text(errata))
    result = run("patch", "map.json", "errata.yaml", "-o", "out.json", *options)
    assert (result.exit_code, "warning" in result.stderr) == (0, False), result.stderr
    data = mapkit.load_map("out.json").to_json()
    del data["errata"]
    return data


def test_errata_under_other_names_give_the_same_map(here):
    Path("map.json").write_text(json.dumps(map_data()))
    own = ERRATA
    for theirs, ours in NAMES.items():
        own = own.replace(theirs, ours)
    mapped = patched(ERRATA, *(f"--name={theirs}={ours}" for theirs, ours in [*NAMES.items(), ("kept", "clear")]))
    assert mapped == patched(own)
    assert mapped["rules"]["drained"]["counts_as"] == "clear"


def test_a_rule_that_counts_a_hex_as_a_terrain_that_the_map_lacks_still_fires(here):
    Path("map.json").write_text(json.dumps(map_data()))
    patched("items: [{id: ice, rules: {frozen: {when: {action: move}, counts_as: ice, cost: 7}}}]")
    assert json.loads(run("ask", "out.json", "move", "0101", "0102", "--format", "json").stdout)["cost"] == 7
