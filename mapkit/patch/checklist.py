"""A printed map with its confirmed values in place, and which of its places a person has checked.

    reading --confirmations--> --annotations--> printed map

Confirmations teach nothing and are in no hash, so to make one never moves another place or needs the scan. They go
in before the annotations, so that a flood stops at a border as it was confirmed. An example or an annotation that
names a place is a person changing it, and outranks its confirmation.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from mapkit.files.findings import Finding, counted, listing
from mapkit.model.confirmations import CHECKED_LAYERS, ON_HEXES, CheckedLayer, Classes, Confirmations, Entry, field_of
from mapkit.model.hashes import reading_hash
from mapkit.model.layout import is_hexside, natural_order
from mapkit.model.map import Map, make_map
from mapkit.model.recipe import Recipe
from mapkit.model.source import stamped
from mapkit.model.vocabulary import HEX_LAYERS, LAYERS, NOUNS, SET_FIELDS, definitions
from mapkit.patch import relocation
from mapkit.patch.annotations import Annotated, annotated
from mapkit.patch.relocation import classes_at
from mapkit.patch.route_sync import follow_routes
from mapkit.patch.workspace import Workspace

Values = dict[CheckedLayer, dict[str, Classes]]


class Checklist:
    """`printed` is the printed map, with the record that gives its `reading` back. Warnings go to `findings`."""

    def __init__(self, reading: Map, recipe: Recipe, confirmations: Confirmations, findings: list[Finding]) -> None:
        self.reading, self._recipe, self._findings = reading, recipe, findings
        self._stated = self.confirmations = confirmations
        self.unannotated = reading
        if confirmations:
            self.confirmations = relocation.renumbered(confirmations, reading)
            self.confirmations = relocation.with_new_class_names(self.confirmations, recipe, reading, self._taught)
            self.unannotated = self._with_confirmed_values()
        result = annotated(self.unannotated, recipe, findings)
        self.named = result.named
        printed = self._held(result) if confirmations and result.searched else result.map
        self.printed = stamped(printed, reading, reading_hash(recipe, reading), recipe.edition_of)

    @cached_property
    def _taught(self) -> relocation.Examples:
        return relocation.example_places(self._recipe, self.reading)

    @cached_property
    def _on_reading(self) -> Confirmations:
        return relocation.located(self.confirmations, self.reading)

    def _on(self, printed: Map) -> Confirmations:
        is_same_grid = printed.layout.axial == self.reading.layout.axial
        return self._on_reading if is_same_grid else relocation.located(self.confirmations, printed)

    def _with_confirmed_values(self) -> Map:
        values: Values = {
            layer: {
                place: entry.unannotated
                for place, entry in entries.items()
                if _differs(self.reading, layer, place, entry.unannotated) and place not in self._taught[layer]
                if entry.unannotated or layer != "terrain"  # else an annotation created the hex
            }
            for layer, entries in self._on_reading.entries.items()
        }
        return self._with_values(self.reading, values)

    def _held(self, result: Annotated) -> Map:
        """What `where`, `flood` and `following` select shifts with the reading, so they change no confirmed value."""
        values: Values = {}
        for layer in (layer for layer in CHECKED_LAYERS if field_of(layer) in result.searched):
            examples = {_same_place(place, self.reading, result.map) for place in self._taught[layer]}
            values[layer] = {
                place: entry.classes
                for place, entry in self._on(result.map).entries[layer].items()
                if _differs(result.map, layer, place, entry.classes)
                if (place, field_of(layer)) not in result.named and place not in examples
            }
            if places := sorted(values[layer], key=natural_order):
                message = (
                    f"the annotations would change the {layer} confirmed at {listing(places)}, and have not; "
                    "name the places under at, or take them back with mapkit confirm --undo"
                )
                document = self._recipe.document
                finding = document.finding(("annotations",), "confirmed-kept", message, "warning", at=places[0])
                self._findings.append(finding)
        return self._with_values(result.map, values)

    def _with_values(self, map: Map, values: Values) -> Map:
        if not any(values.values()):
            return map
        workspace = Workspace(map)
        for layer, places in values.items():
            classes = {name for names in places.values() for name in names if layer != "names"}
            for name in sorted(classes - definitions(map.data, layer).keys()):
                workspace.define(("legend", layer, name), {})
                if name not in definitions(self._recipe.data, layer):
                    self._report_lost_class(layer, name, [place for place, names in places.items() if name in names])
            for place, names in places.items():
                workspace.write(
                    place, field_of(layer), list(names) if layer in SET_FIELDS else min(names, default=None)
                )
        follow_routes(workspace, _retyped(map, values.get("routes", {})))
        return make_map(workspace.data)

    def _report_lost_class(self, layer: CheckedLayer, name: str, places: list[str]) -> None:
        places = sorted(places, key=natural_order)
        message = (
            f"the recipe has no {NOUNS[layer]} {name}, which stays as confirmed at {counted(len(places), 'place')} "
            f"({listing(places, 4)}); add it to the legend, or take them back with mapkit confirm --undo"
        )
        file = self.confirmations.file
        self._findings.append(
            Finding(file=file, severity="warning", code="confirmed-class", at=places[0], message=message)
        )

    @cached_property
    def layers(self) -> list[CheckedLayer]:
        """The layers that the map uses."""
        used: list[CheckedLayer] = [
            layer
            for layer in LAYERS
            if self._recipe.classes[layer]
            or any(layer in r for r in (self.printed.hexes if layer in HEX_LAYERS else self.printed.hexsides).values())
        ]
        return [*used, "names"] if self._recipe.name_examples else used

    def places(self, layer: CheckedLayer) -> list[str]:
        """Of names, only the hexes that have one, or are known to have none."""
        if layer == "names":
            known = self.examples[layer] | self._on_printed.entries[layer].keys()
            return [hex_id for hex_id, record in self.printed.hexes.items() if "name" in record or hex_id in known]
        return list(self.printed.hexes) if layer in ON_HEXES else self._hexsides

    @cached_property
    def _hexsides(self) -> list[str]:
        return list(self.printed.layout.all_hexsides())

    @cached_property
    def examples(self) -> dict[CheckedLayer, set[str]]:
        return {
            layer: {same for place in places if (same := _same_place(place, self.reading, self.printed))}
            for layer, places in self._taught.items()
        }

    @cached_property
    def _on_printed(self) -> Confirmations:
        return self._on(self.printed)

    @cached_property
    def confirmed(self) -> dict[CheckedLayer, set[str]]:
        """Examples too. A place that an annotation has changed since it was confirmed is open again."""
        found = {}
        for layer, entries in self._on_printed.entries.items():
            places = entries.keys() & self.places(layer) if entries else set()  # listing every hexside is slow
            right = {place for place in places if entries[place].classes == classes_at(self.printed, layer, place)}
            found[layer] = right | self.examples[layer]
        return found

    def settled(self, layer: CheckedLayer) -> set[str]:
        """The confirmed places where a person has overruled mapkit on purpose."""
        stated = {place for place, its_layer in self._on_printed.settled if its_layer == layer}
        return stated & self._on_printed.entries[layer].keys() & self.confirmed[layer]

    @property
    def absent(self) -> set[str]:
        """The places of the file that the map lacks."""
        stated = {place for entries in self._on_printed.entries.values() for place in entries}
        return stated.difference(self.printed.hexes, self._hexsides)

    @property
    def is_complete(self) -> bool:
        return all(len(self.confirmed[layer]) == len(self.places(layer)) for layer in self.layers)

    @property
    def is_outdated(self) -> bool:
        """Whether the file speaks of other ids or another scan than the map's."""
        now = relocation.positions_on(self.printed) if self._stated else {}
        is_rescanned = any(now.get(hex_id, was).scan != was.scan for hex_id, was in self._stated.positions.items())
        return is_rescanned or self.confirmations.positions != self._stated.positions

    def on_reading(self, place: str) -> str | None:
        """A place of the printed map, under its id in the reading, which may lack it."""
        return _same_place(place, self.printed, self.reading)

    def on_printed(self, place: str) -> str | None:
        return _same_place(place, self.reading, self.printed)

    def confirm(self, places: Mapping[CheckedLayer, Iterable[str]], settle: bool = False) -> Confirmations:
        def entry(layer: CheckedLayer, place: str) -> Entry:
            classes, read = classes_at(self.printed, layer, place), self.on_reading(place)
            return Entry(classes, classes_at(self.unannotated, layer, read) if read else ())

        entries = {layer: {place: entry(layer, place) for place in some} for layer, some in places.items()}
        return self._with(entries, settle)

    def undo(self, places: Mapping[CheckedLayer, Iterable[str]]) -> Confirmations:
        return self._with({layer: dict.fromkeys(some) for layer, some in places.items()})

    def mend(self, layer: CheckedLayer, values: Mapping[str, Collection[str]]) -> Confirmations:
        """Set places and confirm them, without teaching. That mapkit reads them otherwise is no news."""
        ordered = {place: tuple(sorted(names)) for place, names in values.items()}
        entries = {p: Entry(names, names if self.on_reading(p) else ()) for p, names in ordered.items()}
        return self._with({layer: entries}, settle=True)

    def _with(self, changes: Mapping[CheckedLayer, Mapping[str, Entry | None]], settle: bool = False) -> Confirmations:
        """Places that are off the map stay in the file, for when they come back."""
        current = self._on_printed
        entries = {
            layer: {place: entry for place, entry in {**found, **changes.get(layer, {})}.items() if entry}
            for layer, found in current.entries.items()
        }
        examples: set[tuple[str, CheckedLayer, str]]
        examples = {(p, layer, name) for layer in LAYERS for p, names in self._taught[layer].items() for name in names}
        # A class that has lost its examples keeps its old ones, or it would seem to have been renamed.
        taught = {(layer, name) for _, layer, name in examples}
        used = {(layer, name) for layer in LAYERS for e in set(entries[layer].values()) for name in e.unannotated}
        examples |= {example for example in current.examples if example[1:] in used - taught}
        positions = {**current.positions, **relocation.positions_on(self.printed)}
        settled = {
            (place, layer)
            for place, layer in current.settled
            if place in entries[layer] and entries[layer][place] == current.entries[layer].get(place)
        }
        if settle:
            settled |= {(place, layer) for layer, some in changes.items() for place in some}
        return Confirmations(current.file, entries, positions, frozenset(examples), frozenset(settled))


def _differs(map: Map, layer: CheckedLayer, place: str, classes: Classes) -> bool:
    """False for a place that the map lacks."""
    if layer in ON_HEXES:
        return place in map.data["hexes"] and classes_at(map, layer, place) != classes
    return classes_at(map, layer, place) != classes and map.layout.has(place)


def _same_place(place: str, map: Map, other: Map) -> str | None:
    if not is_hexside(place):
        return place if place in other.layout.axial else None
    sides = (other.layout.hexside(h, side) for h, side in map.layout.borders(place) if h in other.layout.axial)
    return next(sides, None)


def _retyped(map: Map, routes: Mapping[str, Classes]) -> dict[str, str]:
    """Routes that were only ever read in place of one other, which can then keep their traced course."""
    instead: dict[str, set[str | None]] = {}
    for place, names in routes.items():
        before = set(classes_at(map, "routes", place))
        for old in before - set(names):
            instead.setdefault(old, set()).update(set(names) - before or [None])
    return {old: new for old, news in instead.items() if len(news) == 1 for new in news if new}
