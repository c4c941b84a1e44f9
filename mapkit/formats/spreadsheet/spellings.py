"""A table has no legend, so the spellings of a class are held against each other."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections import Counter
from dataclasses import replace

from mapkit.files.document import as_list
from mapkit.files.findings import Severity
from mapkit.formats.assembly import Assembly

_MIN_SIMILARITY = 0.85
_MAX_COMPARED = 100


def folded(name: str) -> str:
    """What the spellings of one name have in common."""
    return unicodedata.normalize("NFKC", name).casefold()


def unify_spellings(assembly: Assembly, field: str) -> None:
    """The spelling in small letters wins, else the commonest."""
    records = {place: r for table in (assembly.hexes, assembly.hexsides) for place, r in table.items() if field in r}
    uses = Counter(name for record in records.values() for name in as_list(record[field]))
    first = {name: place for place, record in reversed(records.items()) for name in as_list(record[field])}
    chosen: dict[str, str] = {}

    def remark(name: str, code: str, message: str, severity: Severity) -> None:
        assembly.findings.append(replace(assembly.sources[first[name]](code, message), severity=severity))

    for name in sorted(uses, key=lambda name: (name != folded(name), -uses[name], name)):
        if chosen.setdefault(folded(name), name) != name:
            remark(name, "repaired", f"read {name} as {chosen[folded(name)]}", "note")
    if len(chosen) < len(uses):
        for record in records.values():
            names = list(dict.fromkeys(chosen[folded(name)] for name in as_list(record[field])))
            record[field] = names[0] if field == "terrain" else names
    if len(chosen) > _MAX_COMPARED:
        return
    for name in chosen.values():
        others = [other for other in chosen.values() if _without_digits(other) != _without_digits(name)]
        if uses[name] == 1 and (close := difflib.get_close_matches(name[:40], others, n=1, cutoff=_MIN_SIMILARITY)):
            remark(name, "assumed", f"kept {name}, which is used once, apart from {close[0]}; is it a slip?", "warning")


def _without_digits(name: str) -> str:
    return re.sub(r"\d", "", name)
