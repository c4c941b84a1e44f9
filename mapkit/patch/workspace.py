"""A private copy of a map that changes are made on, with a journal of what each one did."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from mapkit.files.document import Json
from mapkit.model.canonical import canonical_part, canonical_record
from mapkit.model.effects import Effect, definition_effects, place_effects, value_at
from mapkit.model.layout import Layout, is_hexside
from mapkit.model.map import Map
from mapkit.model.place_names import PlaceFinder
from mapkit.model.vocabulary import TABLES, PlaceKind
from mapkit.patch.conflicts import Fact, facts_changed, facts_in


class Workspace:
    """Records are replaced and never changed, so the map that it started from stays as it was."""

    def __init__(self, original: Map) -> None:
        self.data = original.data | {table: dict(original.data.get(table, {})) for table in TABLES.values()}
        self.map = Map(self.data)
        self.layout = self.map.layout = Layout(original.orientation, dict(original.layout.axial))
        self.needs_full_check = False  # set by the few operations whose reach is too wide to check as they go
        self._forget_names()
        self._start()

    def _forget_names(self) -> None:
        """A finder keeps an index of the names, once it has been asked for one."""
        self.finder = self.map.finder = PlaceFinder(self.data, self.layout)

    def _start(self) -> None:
        self._definitions = dict(self.data)
        self._before: dict[tuple[PlaceKind, str], Json | None] = {}
        self._stated: dict[Fact, Any] = {}

    @cached_property
    def has_lines(self) -> bool:
        return any("lines" in record for record in self.data["hexes"].values())

    def kind_of(self, place: str) -> PlaceKind:
        return "hex" if not is_hexside(place) else "link" if place in self.data["links"] else "hexside"

    def put(self, kind: PlaceKind, place: str, record: Json | None) -> None:
        table = self.data[TABLES[kind]]
        self._before.setdefault((kind, place), table.get(place))
        record = None if record is None else canonical_record(record, kind)
        if (record or {}).get("name") != table.get(place, {}).get("name"):
            self._forget_names()
        if record or (record is not None and kind == "link"):
            table[place] = record
        else:
            table.pop(place, None)
        if record and "lines" in record:
            self.has_lines = True

    def write(self, place: str, field: str, value: Any) -> None:
        """Set one field; None takes it away."""
        record = {name: item for name, item in self.map.stored(place).items() if name != field}
        self.put(self.kind_of(place), place, record if value is None else record | {field: value})

    def include(self, place: str, field: str, name: str, present: bool) -> None:
        members = set(self.map.stored(place).get(field, ()))
        self.write(place, field, sorted(members | {name} if present else members - {name}))

    def define(self, path: tuple[str, ...], value: Any) -> None:
        """Set a part of the map outside its places; None takes it away."""
        self._forget_names()
        parent = self.data
        for key in path[:-1]:
            parent[key] = dict(parent.get(key, {}))
            parent = parent[key]
        if value is None:
            parent.pop(path[-1], None)
        else:
            parent[path[-1]] = canonical_part(value, *path)

    def defined(self, path: tuple[str, ...]) -> Any:
        return value_at(self.data, path)

    def state(self, place: str | None, field: str, value: Any, key: tuple[str, ...] = ()) -> None:
        """Note that the change says this, whether or not it is so already."""
        if place in self.data["links"] and field != "link":
            field, key = "link", (field, *key)
        self._stated[Fact(place, field, key)] = value

    def state_all(self, place: str | None, field: str, value: Any) -> None:
        for fact, leaf in facts_in(place, field, value).items():
            self.state(place, field, leaf, fact.key)

    def add_hex(self, hex_id: str, record: Json) -> None:
        self.layout.add(hex_id, tuple(record["axial"]))
        self.put("hex", hex_id, record)

    def remove_hex(self, hex_id: str) -> None:
        self.layout.remove(hex_id)
        self.put("hex", hex_id, None)

    def touched(self, kind: PlaceKind) -> Iterator[tuple[str, Json, Json]]:
        """Each place that the change has written to so far, with its record before and now."""
        for (its_kind, place), before in list(self._before.items()):
            if its_kind == kind:
                yield place, before or {}, self.data[TABLES[kind]].get(place, {})

    def commit(self) -> tuple[list[Effect], dict[Fact, Any]]:
        """End a change. Returns its effects, and what it stated that was so already."""
        effects = list(definition_effects(self._definitions, self.data))
        for (kind, place), before in sorted(self._before.items(), key=lambda entry: entry[0]):
            effects += place_effects(kind, place, before, self.data[TABLES[kind]].get(place))
        spoken_of = {(fact.at, fact.field) for fact in self._stated}
        whole = {effect["at"] for effect in effects if effect["field"] == "hex"}
        already = {fact: value for fact, value in self._stated.items() if fact.at not in whole}
        for effect in effects:
            if (effect["at"], effect["field"]) in spoken_of:
                for fact in facts_changed(effect):
                    already.pop(fact, None)
            elif effect["at"] is not None:
                effect["implied"] = True
        self._start()
        return effects, already
