"""The two exports for engines. The graph is used as an engine would: with a plain search that knows no rules."""

import heapq
import json
import random
from pathlib import Path

import pytest

from mapkit import InputError, ask, export_map, find_path, find_reach, load_map, map_from_json
from support.maps import run, small_map
from support.rulebooks import random_case

ROOT = Path(__file__).parents[2]
BROOK = load_map(ROOT / "conformance/valid/brook.map.json")


def graph_of(map, folder, **terms):
    return json.loads(export_map(map, "graph", folder, **terms).files[0].read_text(encoding="utf-8"))


def search(graph, start, points=None):
    leaving = {node: [] for node in graph["nodes"]}
    for edge in graph["edges"]:
        leaving[edge["from"]].append(edge)
    costs, done, queue = {}, set(), [(0, start, False)]
    while queue:
        cost, node, has_ended = heapq.heappop(queue)
        costs.setdefault(graph["nodes"][node]["at"], cost)
        if node in done or has_ended:
            continue
        done.add(node)
        for edge in leaving[node]:
            if points is None:
                heapq.heappush(queue, (cost + edge["cost"], edge["to"], False))
            elif cost + edge["cost"] <= points + 1e-9 and (edge["stop"] != "before" or node == start):
                heapq.heappush(queue, (cost + edge["cost"], edge["to"], edge["stop"] == "after"))
    return costs


def assert_agrees(map, graph, start, terms):
    for points in (None, 4):
        reach = {arrival.at: arrival.counted for arrival in find_reach(map, start, points, **terms)}
        assert search(graph, start, points) == pytest.approx(reach)
    costs = search(graph, start)
    for goal in random.Random(start).sample(sorted(map.hexes), 2):
        route = find_path(map, start, goal, **terms)
        assert (route and route[-1].counted) == pytest.approx(costs.get(goal))


@pytest.mark.parametrize("seed", range(25))
def test_a_plain_search_agrees_with_path_and_reach(seed, tmp_path):
    map, terms = random_case(seed)
    graph = graph_of(map, tmp_path, **terms)
    for start in random.Random(seed).sample(sorted(map.hexes), 3):
        assert_agrees(map, graph, start, terms)


@pytest.mark.parametrize("seed", range(12))
def test_the_edges_are_what_ask_allows(seed, tmp_path):
    """`ask` tries every rule, where a search picks its rules and reuses its rulings."""
    map, terms = random_case(seed, with_streams=False)
    asked = {}
    for start in map.hexes:
        for end in map.neighbours(start).values():
            if (answer := ask(map, "move", start, end, **terms)).allowed:
                stop = {True: "after", "before": "before"}.get(answer.values.get("stop"))
                asked[start, end] = (answer.cost, stop)
    edges = graph_of(map, tmp_path, **terms)["edges"]
    assert {(edge["from"], edge["to"]): (edge["cost"], edge["stop"]) for edge in edges} == asked


@pytest.mark.parametrize("unit", ["gev", "ogre"])
def test_the_same_on_boston(unit, tmp_path):
    map = load_map(ROOT / "maps/boston/boston.map.json")
    graph = graph_of(map, tmp_path, unit=unit)
    assert {edge["stop"] for edge in graph["edges"]} == ({None, "before"} if unit == "gev" else {None})
    for start in [hex_id for hex_id, record in map.hexes.items() if "banks" in record][::25]:
        assert_agrees(map, graph, start, {"unit": unit})


def test_a_divided_hex_has_a_node_to_start_from_and_one_for_each_bank(tmp_path):
    graph = graph_of(BROOK, tmp_path, unit="cart")
    assert {name: node for name, node in graph["nodes"].items() if node["at"] == "B2"} == {
        "B2": {"at": "B2"},
        "B2:1": {"at": "B2", "sides": ["N", "NE", "SE", "S"]},
        "B2:2": {"at": "B2", "sides": ["S", "SW", "NW", "N"]},
    }
    into = {edge["from"]: (edge["cost"], edge["stop"]) for edge in graph["edges"] if edge["to"] == "C3"}
    assert (into["B2"], into["B2:1"], into["B2:2"]) == ((1, None), (1, None), (3, "before"))
    assert "B2" not in {edge["to"] for edge in graph["edges"]}


def test_a_bank_never_takes_the_id_of_a_hex(tmp_path):
    map = map_from_json(json.loads(BROOK.to_text().replace('"A3"', '"B2:1"')))
    nodes = graph_of(map, tmp_path)["nodes"]
    assert (nodes["B2:1"], [node["at"] for node in nodes.values()].count("B2")) == ({"at": "B2:1"}, 3)


def test_options_that_make_no_sense_are_refused(tmp_path):
    with pytest.raises(InputError, match="fresh holds only for the first step"):
        export_map(BROOK, "graph", tmp_path, facts="fresh@A1")
    with pytest.raises(InputError, match="only a graph takes"):
        export_map(BROOK, "lean", tmp_path, unit="cart")
    assert not list(tmp_path.iterdir())


def test_costs_that_are_only_counted_are_noted(tmp_path):
    assert [finding.code for finding in export_map(small_map(), "graph", tmp_path).findings] == ["counted-cost"]
    assert export_map(BROOK, "graph", tmp_path).findings == ()


@pytest.mark.parametrize(("game", "unit"), [("burma", "japanese-base"), ("boston", "gev")])
def test_a_lean_map_is_valid_and_answers_the_same(game, unit, tmp_path):
    whole, lean = ROOT / f"maps/{game}/{game}.map.json", tmp_path / "lean.json"
    assert run("export", whole, "--to", "lean", "-o", lean).exit_code == 0
    assert run("validate", lean).exit_code == 0
    assert {"source", "errata", "images"}.isdisjoint(json.loads(lean.read_bytes()))
    assert graph_of(load_map(lean), tmp_path, unit=unit) == graph_of(load_map(whole), tmp_path, unit=unit)
    assert run("ask", lean, "--words").stdout == run("ask", whole, "--words").stdout
