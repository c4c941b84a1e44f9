"""Accepting and dropping the classes that a first look proposed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from mapkit.editor.edits import classes, confirming, examples
from mapkit.editor.edits.pruning import forget_name, forget_proposal
from mapkit.editor.edits.refusals import refusal
from mapkit.editor.edits.transaction import Transaction
from mapkit.editor.outcome import Shown
from mapkit.files.document import Json, as_list
from mapkit.files.findings import counted
from mapkit.model.recipe import Recipe, recipe_from_document
from mapkit.model.vocabulary import LAYERS, NONE, Layer, definitions, known_spelling

if TYPE_CHECKING:
    from mapkit.digitize.first_look import Proposal


def cards(shown: Shown) -> list[Json]:
    """Each proposed class, with those of its places that are not examples yet."""
    if not (digitized := shown.digitized):
        return []
    settled = {(example.layer, place) for place, example in digitized.examples}
    places: dict[tuple[Layer, str], list[str]] = {}
    for place, guess in digitized.proposals:
        if (guess.layer, place) not in settled:
            places.setdefault((guess.layer, guess.name), []).append(place)
    return [
        {"layer": layer, "name": name, "places": list(dict.fromkeys(places.get((layer, name), ())))}
        | {"caption": definitions(shown.recipe.data, layer).get(name, {}).get("name")}
        for layer, names in shown.recipe.proposed_classes.items()
        for name in dict.fromkeys(names.values())
        if name != NONE
    ]


def accept(edit: Transaction, cards: list[Json]) -> Json:
    """A card's `places`, which the author has seen, become examples of its `new_name`. A taken name joins the two."""
    listed: dict[tuple[Layer, str], set[str]] = {}
    for place, guess in edit.shown.digitized.proposals if edit.shown.digitized else ():
        listed.setdefault((guess.layer, place), set()).add(guess.name)
    for card in cards:
        layer, name = card["layer"], card["name"]
        _take_out(edit, layer, name)
        # An example has exactly its classes, so one that also has another proposed class would deny that one.
        seen = [p for p in confirming.map_places(edit, card["places"]) if listed.get((layer, p)) == {name}]
        fresh = [place for place in seen if place not in edit.shown.checklist.confirmed[layer]]
        if name not in edit.snapshot.recipe().classes[layer].values():
            edit.recipe.setdefault("examples", {}).setdefault(layer, {})[name] = []
        edit.settle()
        examples.restate(edit, layer, {place: [name] for place in fresh})
        edit.settle()
        if (new_name := str(card.get("new_name", name)).strip()) != name:
            _rename(edit, layer, name, new_name)
            edit.settle()
    return {"label": f"accept {_subject(cards)}"}


def drop(edit: Transaction, cards: list[Json]) -> Json:
    for card in cards:
        _take_out(edit, card["layer"], card["name"])
        _forget_if_unused(edit, card["layer"], card["name"])
    return {"label": f"drop {_subject(cards)}"}


def read_key(edit: Transaction, key: Json, look: Callable[[Recipe], list[Proposal]]) -> Json:
    """Look again, with the key where the author says. What has examples already is not proposed a second time."""
    edit.recipe["key"] = key
    edit.settle()
    proposals = look(recipe_from_document(edit.snapshot.document(edit.snapshot.recipe_path)))
    if not (captions := sum(bool(proposal.caption) for proposal in proposals)):
        raise refusal("no caption with a sample beside it was read there; take in the whole key, and little else")
    for card in cards(edit.shown):
        _take_out(edit, card["layer"], card["name"])
        _forget_if_unused(edit, card["layer"], card["name"])
    for proposal in proposals:
        layer = proposal.layer
        if not (name := _taught_as(edit.shown, proposal)):
            name = proposal.name
            edit.recipe.setdefault("proposed", {}).setdefault(layer, {})[name] = list(proposal.places)
        if proposal.caption:
            entry = edit.recipe.setdefault("legend", {}).setdefault(layer, {}).setdefault(name, {})
            entry.setdefault("name", proposal.caption)
    return {"label": "read the key", "said": f"read {counted(captions, 'caption')}"}


def _taught_as(shown: Shown, proposal: Proposal) -> str | None:
    """The class that has most of the examples among the proposal's own places, if it has most of its examples there."""
    own = [
        (place, e.name)
        for place, e in (shown.digitized.examples if shown.digitized else ())
        if e.layer == proposal.layer
    ]
    inside = Counter(name for place, name in own if place in proposal.members and name != NONE)
    totals = Counter(name for _, name in own)
    return next(
        (name for name, count in inside.most_common() if count > min(totals[name], len(proposal.places)) / 2), None
    )


def _subject(cards: list[Json]) -> str:
    return str(cards[0].get("new_name", cards[0]["name"])) if len(cards) == 1 else counted(len(cards), "proposal")


def _take_out(edit: Transaction, layer: Layer, name: str) -> None:
    if layer not in LAYERS or not forget_proposal(edit.recipe, edit.snapshot.recipe(), layer, name):
        raise refusal(f"{name} is not proposed any more")


def _forget_if_unused(edit: Transaction, layer: Layer, name: str) -> None:
    """A class that the author has given examples, or confirmed somewhere, stays."""
    confirmed = edit.shown.checklist.confirmations.entries[layer].values()
    if name not in edit.snapshot.recipe().classes[layer].values() and all(name not in e.classes for e in confirmed):
        forget_name(edit.recipe, edit.recipe.get("annotations", []), layer, name)


def _rename(edit: Transaction, layer: Layer, name: str, new_name: str) -> None:
    recipe = edit.snapshot.recipe()
    others = {*recipe.taught_classes(layer), *definitions(recipe.data, layer)} - {name, NONE}
    if not (joined := known_spelling(new_name, others)):
        classes.change(edit, layer, name, new_name)
        return
    listed = edit.recipe["examples"][layer]
    moved = [spot for typed, own in recipe.classes[layer].items() if own == name for spot in as_list(listed.pop(typed))]
    target = next((typed for typed, own in recipe.classes[layer].items() if own == joined), joined)
    listed[target] = [*as_list(listed.get(target)), *moved]
    forget_name(edit.recipe, [], layer, name)
    classes.rename(edit, layer, name, joined)
