"""An action is tried before it is saved. One that would break the project, or change much else, is refused."""

from __future__ import annotations

from collections.abc import Iterator

from mapkit.editor.edits import ACTIONS, repairs
from mapkit.editor.edits.refusals import RefusalError, again, opening
from mapkit.editor.edits.transaction import Transaction
from mapkit.editor.outcome import Outcome
from mapkit.files.document import Json, as_list
from mapkit.files.findings import DataError, Finding, counted, listing
from mapkit.model.map import Map
from mapkit.model.vocabulary import HEX_LAYERS, LAYERS

_MIN_LARGE_CHANGE = 25  # other places
_LARGE_SHARE = 0.02  # of the hexes, on a map where that is more
_MAX_SHARE_OF_A_NEW_CLASS = 0.25  # of a layer's places; more suggests a slip, in any layer but terrain


def try_action(edit: Transaction, action: str, details: Json) -> Json:
    """Leaves the result in `edit`. The details `large`, `leave_out` and `supersede` are answers to a refusal."""
    details = dict(details)
    is_large, leaves_out, superseded = (details.pop(key, None) for key in ("large", "leave_out", "supersede"))
    edit.superseded = as_list(superseded)
    try:
        reply = ACTIONS[action](edit, **details)
    except RefusalError:
        raise
    except DataError as error:
        raise RefusalError(error.findings, _ways_out(edit, list(error.findings), details)) from None
    if not edit.changed() or action == "write":
        return reply
    if edit.before.corrected and (errors := edit.outcome().errors):
        ways = list(_ways_out(edit, errors, details))
        left_out = repairs.leave_out_faults(edit, reply.get("item"))
        if not (left_out and leaves_out):
            if left_out:
                ways.insert(0, again(f"Do it, and leave out {listing(left_out)}", leave_out=True))
            message = f"this would break the build: {errors[0].message}"
            raise RefusalError([Finding(code="refused", message=message, at=errors[0].at)], ways)
        reply["said"] = f"left out {listing(left_out)}"
    if "places" in reply and edit.before.corrected:
        reply["moved"] = list(_moved(edit.before, edit.outcome(), reply, is_misprint=bool(details.get("erratum"))))
        if not is_large:
            _refuse_if_large(edit.printed, reply, action)
    return reply


def _ways_out(edit: Transaction, errors: list[Finding], details: Json) -> Iterator[Json]:
    erratum = details.get("erratum")
    if erratum and (other := repairs.clashing_errata(errors[0])):
        ours = edit.data(edit.errata_file)["id"] if edit.errata_file else None
        if other == ours:  # the file that it clashes with comes later, and would still have the last word
            yield again("Put it into a new errata file, after the others", erratum=erratum | {"file": "", "item": ""})
        else:
            yield again(f"Let my correction supersede {other}", supersede=[*edit.superseded, other])
        return
    if erratum and erratum.get("item") and errors[0].code == "failed-guard":
        yield again("Put it into a new item", erratum=erratum | {"item": ""})
    if errors[0].file in [str(path) for path in edit.before.snapshot.contents]:
        yield opening(errors[0])


def _moved(before: Outcome, after: Outcome, reply: Json, is_misprint: bool) -> Iterator[Json]:
    """What changed at places that the action did not name."""
    old, new = (o.corrected if is_misprint else o.printed for o in (before, after))
    if old is None or new is None:
        return
    named = set(reply["places"])
    for layer in LAYERS:
        tables = [map.hexes if layer in HEX_LAYERS else map.hexsides for map in (old, new)]
        for place in dict.fromkeys([*tables[0], *tables[1]]):
            was, now = (as_list(table.get(place, {}).get(layer)) for table in tables)
            if was != now and place not in named and old.layout.has(place) and new.layout.has(place):
                yield {"layer": layer, "at": place, "before": was, "after": now}


def _refuse_if_large(map: Map, reply: Json, action: str) -> None:
    count, limit = len(reply["moved"]), max(_MIN_LARGE_CHANGE, _LARGE_SHARE * len(map.hexes))
    if layer := reply.get("newClassOf"):  # its first examples are meant to spread
        if layer == "terrain":
            return
        limit = max(limit, _MAX_SHARE_OF_A_NEW_CLASS * len(map.hexes) * (1 if layer in HEX_LAYERS else 3))
    if count > limit:
        message = f"{reply['label']} would change {counted(count, 'other place')}"
        ways = [again("Yes, change them", large=True)]
        if action == "mark":
            ways.append(again("Only here", only_here=True))
        raise RefusalError([Finding(code="large-change", message=message)], ways, reply["moved"])
