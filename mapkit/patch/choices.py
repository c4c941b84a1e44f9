"""The names, skips and variants that a map chooses in using errata."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping

from mapkit.files.document import Json
from mapkit.files.findings import Finding, did_you_mean, input_error
from mapkit.model.errata import Errata


def share_out(
    files: list[Errata],
    names: Mapping[str, str],
    skip: Collection[str],
    variants: Collection[str],
    findings: list[Finding],
) -> list[Errata]:
    """Choices that were made for a whole run, each given to the errata files that it bears on."""
    chosen = [
        errata.using(
            names=names,
            skip=[item for item in item_ids(errata) if item in skip or f"{errata.id}/{item}" in skip],
            variants=variant_names(errata).intersection(variants),
        )
        for errata in files
    ]
    items = {name for errata in files for item in item_ids(errata) for name in (item, f"{errata.id}/{item}")}
    for noun, asked, known in (("item", skip, items), ("variant", variants, set().union(*map(variant_names, files)))):
        for name in sorted(set(asked) - known):
            hint = did_you_mean(name, (choice for choice in known if ("/" in choice) == ("/" in name)))
            raise input_error(f"unknown-{noun}", f"no sheet has the {noun} {name}; {hint}", files[0].document.file)
    used = {theirs for errata in chosen for theirs in choices_of(errata)["names"]}
    for theirs, ours in names.items():
        if theirs not in used and theirs != ours:
            message = f"no sheet uses the name {theirs}; the sheet's name comes first, as in --name THEIRS=OURS"
            findings.append(Finding(severity="warning", code="unused-name", message=message))
    return chosen


def item_ids(errata: Errata) -> list[str]:
    return [item["id"] for item in errata.items]


def variant_names(errata: Errata) -> set[str]:
    return {item["variant"] for item in errata.items if "variant" in item}


def choices_of(errata: Errata) -> Json:
    """The choices that bear on an errata file."""
    text = json.dumps(errata.document.data, ensure_ascii=False).casefold() if errata.names else ""
    names = {a: b for a, b in errata.names.items() if a != b and json.dumps(a, ensure_ascii=False).casefold() in text}
    return {"names": names, "variants": sorted(errata.variants), "skip": sorted(errata.skip)}


def recorded_choices(record: Json) -> Json:
    """The same, from a map's record of errata."""
    skipped = sorted(item["id"] for item in record.get("items", ()) if item.get("status") == "skipped")
    return {"names": record.get("names", {}), "variants": record.get("variants", []), "skip": skipped}
