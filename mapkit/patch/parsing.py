"""A change as typed values, from data that the schema accepts.

Places and names stay as the file spells them, since a change may define or create what it goes on to use.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypedDict, TypeVar

from mapkit.files.document import Json, KeyPath, as_list
from mapkit.geometry.hexes import Axial
from mapkit.model.conditions import kinds_named
from mapkit.model.vocabulary import NAME_FIELDS, SET_FIELDS, PlaceKind

SELECTORS = ("at", "path", "along", "flood", "link", "where")
OPERATIONS = ("set", "add", "remove", "move", "swap", "delete")

T = TypeVar("T")


class Stated(NamedTuple, Generic[T]):
    """A value, and where it stands in its file."""

    value: T
    path: KeyPath


Places = Stated[str | list[str]]
Names = Stated[Mapping[str, str | list[str]]]  # by field
Points = list[list[float]]


class Line(TypedDict):
    route: str
    points: Points


@dataclass(frozen=True)
class Listed:
    key: Literal["at", "path", "along", "link"]
    places: Places


@dataclass(frozen=True)
class Flood:
    starts: Places
    stop: Names


@dataclass(frozen=True)
class Selection:
    selectors: list[Listed | Flood]
    following: Stated[Json] | None
    where: Stated[Json] | None
    excepted: Places | None
    expected: Places | None
    kinds: set[PlaceKind]  # those that the change's operations fit
    path: KeyPath  # of the last selector


@dataclass(frozen=True)
class NewHex:
    id: str
    terrain: Stated[str]
    axial: Axial | None
    beyond: Stated[str] | None
    path: KeyPath


@dataclass(frozen=True)
class SetValue:
    field: str
    value: object
    path: KeyPath


@dataclass(frozen=True)
class SetLines:
    lines: list[Line] | dict[str, list[Points]]  # all of a hex's lines, or those of some routes
    path: KeyPath


@dataclass(frozen=True)
class Move:
    to: Stated[str]
    members: Names
    name: bool | None


@dataclass(frozen=True)
class Change:
    """The fields are in the order that they take effect."""

    needs: Names
    define: Stated[Json] | None
    target: Selection | NewHex | None
    was: Stated[Json] | None
    replace: Mapping[str, Mapping[str, str]]
    set: list[SetValue | SetLines]
    remove: Names
    add: Names
    faces: Mapping[str, str | None]
    move: Move | None
    swap: list[str]
    delete: bool
    in_step: bool
    drop: Names
    is_assertion: bool
    is_link: bool
    keeps_new_link: bool
    path: KeyPath


def parse_change(data: Json, path: KeyPath) -> Change:
    fields = data.get("set", {})
    return Change(
        needs=_names(data, "needs", path),
        define=_optional(data, "define", path),
        target=_new_hex(data["create"], (*path, "create")) if "create" in data else _selection(data, path),
        was=_optional(data, "was", path),
        replace={field: data["replace"][field] for field in NAME_FIELDS if field in data.get("replace", ())},
        set=[_assignment(field, value, (*path, "set", field)) for field, value in fields.items() if field != "faces"],
        remove=_names(data, "remove", path),
        add=_names(data, "add", path),
        faces=fields.get("faces", {}),
        move=_move(data["move"], (*path, "move")) if "move" in data else None,
        swap=as_list(data.get("swap")),
        delete="delete" in data,
        in_step=data.get("in_step", True),
        drop=_names(data, "drop", path),
        is_assertion=data.keys().isdisjoint((*OPERATIONS, "replace")),
        is_link="link" in data,
        keeps_new_link="set" in data or "add" in data,
        path=path,
    )


def _selection(data: Json, path: KeyPath) -> Selection | None:
    if not (keys := [key for key in SELECTORS if key in data]):
        return None
    selectors = [_selector(data, key, path) for key in keys if key != "where"]
    following, where = _optional(data, "following", path), _optional(data, "where", path)
    excepted, expected = _optional(data, "except", path), _optional(data, "expect", path)
    fields = {field: None for key in ("set", "add", "remove", "replace") for field in data.get(key, {})}
    return Selection(selectors, following, where, excepted, expected, kinds_named(fields), (*path, keys[-1]))


def _selector(data: Json, key: Any, path: KeyPath) -> Listed | Flood:
    if key == "flood":
        return Flood(_stated(data[key], "from", (*path, key)), _names(data[key], "stop", (*path, key)))
    return Listed(key, _stated(data, key, path))


def _new_hex(data: Json, path: KeyPath) -> NewHex:
    axial = (data["axial"][0], data["axial"][1]) if "axial" in data else None
    return NewHex(data["id"], _stated(data, "terrain", path), axial, _optional(data, "beyond", path), path)


def _assignment(field: str, value: Any, path: KeyPath) -> SetValue | SetLines:
    return SetLines(value, path) if field == "lines" else SetValue(field, value, path)


def _move(data: Json, path: KeyPath) -> Move:
    members: Names = Stated({field: names for field, names in data.items() if field in SET_FIELDS}, path)
    return Move(_stated(data, "to", path), members, data.get("name"))


def _stated(data: Json, key: str, path: KeyPath) -> Stated[Any]:
    return Stated(data[key], (*path, key))


def _optional(data: Json, key: str, path: KeyPath) -> Stated[Any] | None:
    return _stated(data, key, path) if key in data else None


def _names(data: Json, key: str, path: KeyPath) -> Names:
    return Stated({field: v for field, v in data.get(key, {}).items() if not field.startswith("x-")}, (*path, key))
