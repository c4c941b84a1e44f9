"""Saying what is at places: classes, names and lines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from mapkit.editor.edits import confirming, examples
from mapkit.editor.edits.changes import current_map, record, require_last_word, written
from mapkit.editor.edits.pruning import withdraw
from mapkit.editor.edits.refusals import refusal
from mapkit.editor.edits.transaction import Transaction, places_label
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.geometry.hexes import Orientation, corners
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.vocabulary import HEX_LAYERS, NONE, Layer

_SMOOTHING = 0.02  # hex units that a drawn line may stray from the pointer's track
_SNAP = 0.08  # an end this near the outline was meant to reach it
_MIN_LENGTH = 0.1
_FIRST_EXAMPLES = 5  # of a class, which are expected to change much of the map


def mark(
    edit: Transaction, layer: Layer, places: dict[str, list[str]], erratum: Json | None = None, only_here: bool = False
) -> Json:
    """Give each place exactly these classes: as an example, or `only_here` as a confirmed value."""
    map = current_map(edit, erratum)
    places = {map.place(place): names for place, names in places.items()}
    for place, names in places.items():
        if is_hexside(place) == (layer in HEX_LAYERS) or (layer == "terrain" and len(names) != 1):
            raise refusal(f"{place} cannot have {' and '.join(names) or NONE} as its {layer}")
    classes = dict.fromkeys(name for names in places.values() for name in names or [NONE])
    label = f"{' + '.join(classes)} at {places_label(list(places))}"
    reply: Json = {"label": label, "places": list(places)}
    if only_here:
        confirming.rewrite(edit, lambda checklist: checklist.mend(layer, places))
        if _state(edit, layer, places, None, label) and edit.snapshot.recipe_path in edit.changed():
            confirming.rewrite(edit, lambda checklist: checklist.confirm({layer: places}))
        return reply
    if not erratum and "base" not in edit.recipe:
        confirming.take_back(edit, layer, places)
        taught = Counter(example.name for example in edit.snapshot.recipe().examples if example.layer == layer)
        if any(taught[name] < _FIRST_EXAMPLES for name in classes if name != NONE):
            reply["newClassOf"] = layer
        examples.restate(edit, layer, {place: names or [NONE] for place, names in places.items()})
    return reply | _state(edit, layer, places, erratum, label)


def _state(edit: Transaction, layer: Layer, places: dict[str, list[str]], erratum: Json | None, label: str) -> Json:
    """Write changes for the places that are not yet right, as when an annotation outranks an example."""

    def wrong() -> dict[str, list[str]]:
        map = current_map(edit, erratum)
        return {at: names for at, names in places.items() if set(names) != set(as_list(map.record(at).get(layer)))}

    if edit.before.corrected and edit.outcome().errors:
        return {}  # the trial will say why
    withdraw(written(edit, erratum), wrong(), layer)
    reply = record(edit, list(_changes(current_map(edit, erratum), layer, wrong(), bool(erratum))), erratum, label)
    require_last_word(edit, erratum, lambda _: not wrong())
    return reply


def _changes(map: Map, layer: Layer, places: dict[str, list[str]], guarded: bool) -> Iterator[Json]:
    alike: dict[tuple[tuple[str, ...], ...], list[str]] = {}
    for place, names in places.items():
        now = as_list(map.record(place).get(layer))
        gained, lost = (tuple(n for n in one if n not in other) for one, other in ((names, now), (now, names)))
        if gained or lost:
            alike.setdefault((gained, lost), []).append(place)
    for (gained, lost), where in alike.items():
        change: Json = {"at": one_or_list(where)}
        if layer == "terrain":
            yield change | ({"was": {layer: lost[0]}} if guarded else {}) | {"set": {layer: gained[0]}}
        else:
            verbs = {"remove": lost, "add": gained}
            yield change | {verb: {layer: one_or_list(list(names))} for verb, names in verbs.items() if names}


def forget(edit: Transaction, layer: Layer, places: list[str]) -> Json:
    """Take examples and confirmations out, and leave these places to the digitizer again."""
    confirming.take_back(edit, layer, places)
    examples.restate(edit, layer, dict.fromkeys(places, ()))
    return {"label": f"forget what you said of {places_label(places)}", "places": places}


def describe(edit: Transaction, place: str, values: Json, erratum: Json | None = None) -> Json:
    """Set a name or an elevation; None takes one away."""
    place = current_map(edit, erratum).place(place)
    for field in values:
        withdraw(written(edit, erratum), [place], field)
    now = current_map(edit, erratum).record(place)
    wanted = {field: value for field, value in values.items() if now.get(field) != value}
    changes = [{"at": place, "set": wanted}] if wanted else []
    reply = record(edit, changes, erratum, f"{' and '.join(values) or 'name'} of {place}")
    require_last_word(edit, erratum, lambda map: all(map.record(place).get(key) == values[key] for key in values))
    return reply


def draw(
    edit: Transaction, place: str, route: str, track: list[list[float]], keep: bool = False, erratum: Json | None = None
) -> Json:
    """Redraw a route in a hex along a track in hex units. With `keep` its other lines there stay; no track erases."""
    map = current_map(edit, erratum)
    place = map.place(place)
    lines = _lines(map, place, route) if keep else []
    if track:
        lines.append(_tidied(track, map.orientation))
    elif not _lines(map, place, route):
        raise refusal(f"{place} has no line of {route} to erase; choose the route that is drawn there")
    # It goes last, or a neighbour that was redrawn meanwhile would cut it short.
    withdraw(written(edit, erratum), [place], "lines", route)
    reply = record(edit, [{"at": place, "set": {"lines": {route: lines}}}], erratum, f"redraw {route} in {place}")
    require_last_word(edit, erratum, lambda map: _ends(_lines(map, place, route)) == _ends(lines))
    return reply | {"places": [place]}


def _lines(map: Map, place: str, route: str) -> list[list[list[float]]]:
    return [line["points"] for line in map.record(place).get("lines", ()) if line["route"] == route]


def _ends(lines: list[list[list[float]]]) -> set[tuple[float, ...]]:
    return {tuple(line[end]) for line in lines for end in (0, -1)}


def _tidied(track: list[list[float]], orientation: Orientation) -> list[list[float]]:
    """The longest stretch of a track inside the hex, smoothed, with ends near the outline put on it."""
    import shapely

    outline = shapely.Polygon(corners(orientation))
    line = shapely.LineString(track if len(track) > 1 else track * 2).simplify(_SMOOTHING)
    longest = max(shapely.get_parts(line.intersection(outline)), key=lambda part: part.length, default=None)
    if longest is None or longest.length < _MIN_LENGTH:
        raise refusal("drag across the hex to draw the line")
    points = list(longest.coords)
    for end in (0, -1):
        nearest = shapely.shortest_line(outline.exterior, shapely.Point(points[end]))
        points[end] = nearest.coords[0] if nearest.length < _SNAP else points[end]
    return [[round(x, 3) + 0, round(y, 3) + 0] for x, y in points]
