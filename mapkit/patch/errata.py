"""Applying errata to a map, and recording in it what each item did."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from operator import getitem
from pathlib import Path
from typing import Any

from mapkit.files.document import Json, KeyPath, as_list, each
from mapkit.files.findings import Finding, MapkitError, did_you_mean, has_errors, listing, raise_on_errors
from mapkit.files.json_reader import collector_paused
from mapkit.model.effects import Effect
from mapkit.model.errata import Errata, load_errata
from mapkit.model.hashes import errata_hash, is_errata_hash
from mapkit.model.map import Map, make_map
from mapkit.model.rules import empty_groups, rule_faults
from mapkit.model.silence import unsilenced
from mapkit.model.source import takes_errata_for
from mapkit.model.vocabulary import NOUNS
from mapkit.patch import structure
from mapkit.patch.changes import apply_change, check_result, describe
from mapkit.patch.choices import choices_of, item_ids, recorded_choices, variant_names
from mapkit.patch.conflicts import Claim, Claims, Fact, claims_in, names_earlier_value
from mapkit.patch.context import Context
from mapkit.patch.withdrawal import items_to_withdraw, withdraw
from mapkit.patch.workspace import Workspace

_DEFINITIONS = ("legend", "regions", "chains", "spaces", "words")
_START_AGAIN = "start again from the printed map"


@dataclass(frozen=True)
class Patched:
    map: Map
    findings: tuple[Finding, ...]  # warnings and notes


def apply_errata(map: Map, *sheets: Errata) -> Patched:
    """A new map with the errata applied in order. All or nothing: a `DataError` holds every fault of the run."""
    findings: list[Finding] = []
    result = map
    with collector_paused():
        for errata in sheets:
            findings += errata.faults
            if _is_due(result, errata, findings):
                result = _ErrataRun(result, errata, sheets).apply(findings)
    raise_on_errors(findings)
    if result is not map:
        findings += unsilenced(_empty_group_warnings(result, sheets), result)
    return Patched(map if result is map else make_map(result.data), tuple(findings))


def _empty_group_warnings(map: Map, applied: Sequence[Errata]) -> Iterator[Finding]:
    """Judged at the end, as later errata may fill a region. Each is laid at the first rule that speaks of it."""
    for rule_ids, message in empty_groups(map.data):
        yield from islice(
            (
                errata.document.finding((*path, "rules", rule_id), "idle-rule", message, "warning", key=True)
                for errata in applied
                for item, path in each(errata.items, ("items",))
                for rule_id in item.get("rules", ())
                if rule_id in rule_ids
            ),
            1,
        )


def _is_due(map: Map, errata: Errata, findings: list[Finding]) -> bool:
    document, wanted = errata.document, errata.document.data["map"]
    applied = map.data.get("errata", [])
    earlier = next((record for record in applied if record["id"] == errata.id), None)
    later = [record["id"] for record in applied if errata.id in record.get("supersedes", ())]
    if not takes_errata_for(map, wanted):
        message = (
            f"these errata are for the map {wanted}, not {map.id}; if it is that map, give it that id, "
            f"and if it is an edition of it, add `edition_of: {wanted}` to its recipe"
        )
        findings.append(document.finding(("map",), "wrong-map", message))
    elif earlier is None and later:
        message = f"{later[0]} supersedes this sheet and is applied already; leave this one out, or list it first"
        findings.append(document.finding(("id",), "superseded", message))
    elif earlier is None:
        return True
    elif not is_errata_hash(earlier["sha256"], errata):
        message = f"the map already has errata called {errata.id}, with other content; {_START_AGAIN}"
        findings.append(document.finding(("id",), "errata-changed", message))
    elif any((choices := choices_of(errata)).values()) and choices != recorded_choices(earlier):
        message = f"the map already has {errata.id}, with other names, skips or variants; {_START_AGAIN}"
        findings.append(document.finding(("id",), "errata-changed", message))
    else:
        findings.append(document.finding(("id",), "already-applied", f"{errata.id} is already applied", "note"))
    return False


def own_keys(data: Json, *keys: str) -> Json:
    """The named keys that are present, and all that belong to the author."""
    return {key: value for key, value in data.items() if key in (*keys, "properties") or key.startswith("x-")}


class _ErrataRun:
    def __init__(self, map: Map, errata: Errata, at_hand: Sequence[Errata]) -> None:
        self.errata, self.at_hand, self.data = errata, at_hand, errata.document.data
        self.before, self.applied = map, map.data.get("errata", [])
        self.workspace = Workspace(map)
        self.context = Context(self.workspace, errata.document, errata.names)
        self.claims = Claims(self.applied)

    def apply(self, findings: list[Finding]) -> Map:
        context, choices = self.context, choices_of(self.errata)
        self._check_choices()
        withdrawn = items_to_withdraw(context, self.applied)
        outranked = {
            name.partition("/")[0] for key in ("supersedes", "withdraws") for name in as_list(self.data.get(key))
        }
        record = own_keys(self.data, "id", "title", "date")
        record |= {"names": choices["names"], "variants": choices["variants"]}
        record |= {"supersedes": sorted(outranked), "withdraws": sorted(withdrawn)}
        self.claims.begin(record)
        record["changes"] = withdraw(self.workspace, list(withdrawn.values()), self.claims)
        check_result(context, ("withdraws",))
        structure.define(context, {key: self.data[key] for key in _DEFINITIONS if key in self.data}, ())
        self._record(record, None, None, (), *self.workspace.commit())
        record["items"] = [self._apply_item(item, path) for item, path in each(self.data["items"], ("items",))]
        check_result(context, ("items",))
        self._check_rules()
        self._sum_up_missing()
        findings += context.findings
        record["sha256"] = errata_hash(self.errata, self.before, self.workspace.map, bool(context.places_named))
        self.workspace.data["errata"] = [*self.applied, record]
        return self.workspace.map

    def _check_choices(self) -> None:
        ids, variants = item_ids(self.errata), variant_names(self.errata)
        for noun, chosen, known in (("item", self.errata.skip, ids), ("variant", self.errata.variants, variants)):
            for name in sorted(chosen.difference(known)):
                message = f"this sheet has no {noun} called {name}; {did_you_mean(name, known)}"
                self.context.report(("id",), f"unknown-{noun}", message)

    def _apply_item(self, item: Json, path: KeyPath) -> Json:
        record = own_keys(item, "id", "cite", "why", "variant", "unresolved")
        record |= {key: record[key].strip() for key in ("cite", "why", "unresolved") if key in record}
        if item["id"] in self.errata.skip:
            return record | {"status": "skipped"}
        if "variant" in item and item["variant"] not in self.errata.variants:
            return record | {"status": "not-chosen"}
        if "unresolved" in item:
            self.context.findings.append(unresolved(self.errata, item, path))
            return record | {"status": "unresolved"}
        for number, (change, where) in enumerate(each(item.get("changes"), (*path, "changes")), 1):
            if change:
                self._record(record, item["id"], number, where, *apply_change(self.context, change, where))
        cite = {"cite": item["cite"]} if "cite" in item else {}
        clauses: Json = {
            p: {name: cite | entry for name, entry in item[p].items()} for p in ("rules", "notes") if p in item
        }
        if clauses:
            structure.define(self.context, clauses, path)
            self._record(record, item["id"], None, path, *self.workspace.commit())
        return record

    def _record(
        self,
        record: Json,
        item: str | None,
        number: int | None,
        path: KeyPath,
        effects: list[Effect],
        already: dict[Fact, Any],
    ) -> None:
        numbered = {"change": number} if number else {}
        confirms = [
            {"at": fact.at, "field": fact.field, **({"key": list(fact.key)} if fact.key else {}), "value": value}
            for fact, value in already.items()
        ]
        new = {"changes": [{**e, **numbered} for e in effects], "confirms": [said | numbered for said in confirms]}
        for key, entries in new.items():
            record.setdefault(key, []).extend(entries)
        clashes = self.claims.add(claims_in(new, self.errata.id, item))
        self._report_conflicts([clash for clash in clashes if clash[2].errata != self.errata.id], path)
        self._report_contradictions([clash for clash in clashes if clash[2].errata == self.errata.id], path)

    def _report_contradictions(self, clashes: list[tuple[Fact, Claim, Claim]], path: KeyPath) -> None:
        """Between items of this file. One warning for each change, as a change may cover a whole region."""
        change: Json = reduce(getitem, path, self.data)
        unaware = [
            (fact, ours, theirs)
            for fact, ours, theirs in clashes
            if theirs.item and not names_earlier_value(change, fact, theirs.value, self.errata.names)
        ]
        if not unaware:
            return
        fact, ours, theirs = unaware[0]
        others = len({other.at for other, *_ in unaware}) - 1
        line = self.errata.document.position(_path_of(theirs, fact, self.errata))[0]
        guard = ", or if this is the later word, state the earlier value under `was`" if fact.at else ""
        message = (
            f"{fact.at or 'the map'} gets {describe(fact, ours.value)} here, but {describe(fact, theirs.value)} "
            f"from {theirs.item} on line {line}{f' (and {others:,} more places differ)' if others else ''}; "
            f"take one out{guard}"
        )
        self.context.report(path, "items-contradict", message, "warning", at=fact.at)

    def _report_conflicts(self, clashes: list[tuple[Fact, Claim, Claim]], path: KeyPath) -> None:
        for fact, ours, theirs in clashes:
            where = path or (*fact.field.split(".", 2), *fact.key)
            message = (
                f"{fact.at or 'the map'} gets {describe(fact, ours.value)} here, but {describe(fact, theirs.value)} "
                f"from {self._source_of(theirs, fact)}; if this sheet is the later word add "
                f"`supersedes: {theirs.errata}`, else skip one of the items"
            )
            self.context.report(where, "conflict", message, at=fact.at)

    def _source_of(self, claim: Claim, fact: Fact) -> str:
        """Where earlier errata say something. Maps record no lines, so their file is looked for."""
        name = f"{claim.errata}/{claim.item}" if claim.item else claim.errata
        errata = self._find_errata(claim.errata)
        if errata is None:
            return f"{name}, change {claim.change}" if claim.change else name
        line, column = errata.document.position(_path_of(claim, fact, errata))
        return f"{errata.document.file}:{line}:{column} ({name})"

    def _find_errata(self, errata_id: str) -> Errata | None:
        known = [errata for errata in self.at_hand if errata.id == errata_id]
        if not known:
            for file in sorted(Path(self.errata.document.file).parent.glob("*.y*ml")):
                with suppress(MapkitError):
                    known.append(load_errata(file))
        hashes = [record["sha256"] for record in self.applied if record["id"] == errata_id]
        found = next((errata for errata in known for stored in hashes if is_errata_hash(stored, errata)), None)
        self.at_hand = [*self.at_hand, *as_list(found)]
        return found

    def _check_rules(self) -> None:
        if has_errors(self.context.findings):
            return
        homes = {
            (part, name): path
            for item, path in each(self.data["items"], ("items",))
            for part in ("rules", "notes")
            for name in item.get(part, ())
        }
        for path, code, message in rule_faults(self.workspace.data):
            self.context.report((*homes.get((str(path[0]), str(path[1])), ()), *path), code, message)

    def _sum_up_missing(self) -> None:
        """One message with all that the errata need and the map lacks."""
        if not (missing := self.context.missing):
            return
        names = dict.fromkeys(f"{name} ({NOUNS[field]})" for field, name, _ in missing)
        items = list(dict.fromkeys(self.data["items"][path[1]]["id"] for *_, path in missing))
        name = missing[0][1]
        message = (
            f"these errata need names that the map lacks: {listing(names, most=50)}. If the map has one under another "
            f"name, say so with --name {name}=YOURS, or `names: {{{name}: YOURS}}` in the recipe. Or leave out the "
            f"items that need them with {' '.join(f'--skip {item}' for item in items)}, or `skip: [{', '.join(items)}]`"
        )
        self.context.report(missing[0][2], "missing-names", message)


def _path_of(claim: Claim, fact: Fact, errata: Errata) -> KeyPath:
    if not claim.item:
        return (*fact.field.split(".", 2), *fact.key)
    item = ("items", item_ids(errata).index(claim.item))
    return (*item, "changes", claim.change - 1) if claim.change else item


def unresolved(errata: Errata, item: Json, path: KeyPath) -> Finding:
    message = f"{item['id']} is left for a person, and changes nothing until then: {item['unresolved']}"
    return errata.document.finding((*path, "unresolved"), "unresolved", message, "warning")
