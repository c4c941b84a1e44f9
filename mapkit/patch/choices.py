"""The names, skips and variants that a map chooses in using errata."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping

from mapkit.files.document import Json
from mapkit.files.findings import Finding, did_you_mean, input_error
from mapkit.model.errata import Errata


def share_out(
    sheets: list[Errata],
    names: Mapping[str, str],
    skip: Collection[str],
    variants: Collection[str],
    findings: list[Finding],
) -> list[Errata]:
    """Choices that were made for a whole run, each given to the sheets that it bears on."""
    chosen = [
        sheet.using(
            names=names,
            skip=[item for item in item_ids(sheet) if item in skip or f"{sheet.id}/{item}" in skip],
            variants=variant_names(sheet).intersection(variants),
        )
        for sheet in sheets
    ]
    items = {name for sheet in sheets for item in item_ids(sheet) for name in (item, f"{sheet.id}/{item}")}
    for noun, asked, known in (("item", skip, items), ("variant", variants, set().union(*map(variant_names, sheets)))):
        for name in sorted(set(asked) - known):
            hint = did_you_mean(name, (choice for choice in known if ("/" in choice) == ("/" in name)))
            raise input_error(f"unknown-{noun}", f"no sheet has the {noun} {name}; {hint}", sheets[0].document.file)
    used = {theirs for sheet in chosen for theirs in choices_of(sheet)["names"]}
    for theirs, ours in names.items():
        if theirs not in used and theirs != ours:
            message = f"no sheet uses the name {theirs}; the sheet's name comes first, as in --name THEIRS=OURS"
            findings.append(Finding(severity="warning", code="unused-name", message=message))
    return chosen


def item_ids(sheet: Errata) -> list[str]:
    return [item["id"] for item in sheet.items]


def variant_names(sheet: Errata) -> set[str]:
    return {item["variant"] for item in sheet.items if "variant" in item}


def choices_of(sheet: Errata) -> Json:
    """The choices that bear on a sheet."""
    text = json.dumps(sheet.document.data, ensure_ascii=False).casefold() if sheet.names else ""
    names = {a: b for a, b in sheet.names.items() if a != b and json.dumps(a, ensure_ascii=False).casefold() in text}
    return {"names": names, "variants": sorted(sheet.variants), "skip": sorted(sheet.skip)}


def recorded_choices(record: Json) -> Json:
    """The same, from a map's record of a sheet."""
    skipped = sorted(item["id"] for item in record.get("items", ()) if item.get("status") == "skipped")
    return {"names": record.get("names", {}), "variants": record.get("variants", []), "skip": skipped}
