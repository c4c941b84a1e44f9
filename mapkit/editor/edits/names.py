"""Names: of a place, as an example, and of a river or a road, as a chain."""

from __future__ import annotations

from collections.abc import Collection

from mapkit.editor.edits.changes import record, written
from mapkit.editor.edits.confirming import take_back
from mapkit.editor.edits.pruning import withdraw
from mapkit.editor.edits.refusals import refusal
from mapkit.editor.edits.transaction import Transaction
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.files.findings import counted
from mapkit.model.layout import is_hexside, natural_order
from mapkit.model.map import Map
from mapkit.model.networks import Network
from mapkit.model.recipe import Spot, slug, unused_name
from mapkit.model.vocabulary import NONE


def name(edit: Transaction, place: str, text: str, instead_of: str | None = None) -> Json:
    """Make a hex an example with this name, or with none. `instead_of` is the hex that had the name."""
    hex_id, text = edit.printed.place(place), " ".join(text.split())
    if is_hexside(hex_id):
        raise refusal(f"a place name belongs to a hex, which {hex_id} is not")
    if text == NONE:
        raise refusal(f"{NONE} means that a hex has no name; empty the field for that, or write {NONE.capitalize()}")
    hexes = {hex_id, edit.printed.place(instead_of or place)}
    earlier = edit.printed.hexes[hex_id].get("name")
    if len(hexes) > 1 and earlier not in (None, text):
        raise refusal(f"{hex_id} is {earlier}; move or empty that name first")
    take_back(edit, "names", hexes)
    withdraw(written(edit, None), hexes, "name")
    listed = edit.recipe.setdefault("examples", {}).setdefault("names", {})
    _forget(edit, listed, hexes)
    listed[text or NONE] = [*as_list(listed.get(text or NONE)), hex_id]
    return {"label": f"{hex_id} is {text}" if text else f"{hex_id} has no name"}


def _forget(edit: Transaction, listed: Json, hexes: Collection[str]) -> None:
    """What stays is left as it is written."""
    landed = edit.shown.digitized.names.landed if edit.shown.digitized else {}
    for text in list(listed):
        kept: list[Spot] = []
        for spot in as_list(listed[text]):
            places = landed.get(str(spot), [])
            others = [place for place in places if place not in hexes]
            kept += [spot] if others == places else others
        if not kept:
            del listed[text]
        elif kept != as_list(listed[text]):
            listed[text] = kept


def name_chain(edit: Transaction, name: str, layer: str, line: str, side: str) -> Json:
    """Put the line that lies at a hexside into the chain of this name, which is defined if it is new."""
    map, name = edit.printed, " ".join(name.split())
    side = map.place(side)
    if not name or line not in map.record(side).get(layer, ()):
        raise refusal(f"there is no {line} at {side}" if name else "give the chain a name first")
    known: Json = edit.recipe.setdefault("chains", {})
    same = (chain for chain, entry in known.items() if name.casefold() == entry.get("name", chain).casefold())
    chain = next(same, None) or unused_name(slug(name), known)
    known.setdefault(chain, {"name": name})
    sides = [s for s in _as_far_as_forks(map, layer, line, side) if chain not in map.record(s).get("chains", ())]
    changes = [{"at": one_or_list(sides), "add": {"chains": chain}}] if sides else []
    said = f"{counted(len(sides), 'hexside')} of {line} put into {name}"
    return record(edit, changes, None, f"name the {line} at {side} {name}") | {"said": said}


def _as_far_as_forks(map: Map, layer: str, line: str, start: str) -> list[str]:
    sides = (side for side, record in map.hexsides.items() if line in record.get(layer, ()))
    network, found = Network(map.layout, layer, line, sides), [start]
    for side in found:
        for meeting in (network.edges[node] for node in network.nodes[side]):
            if len(meeting) == 2:
                found += [other for other in meeting if other not in found]
    return sorted(found, key=natural_order)
