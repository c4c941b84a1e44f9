"""One file's changes at work on one map: its names, places and directions, in the map's own terms."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from mapkit.files.document import Document, Json, KeyPath
from mapkit.files.findings import Finding, Severity, did_you_mean
from mapkit.files.schema import Kind
from mapkit.model.places import PlaceReader
from mapkit.model.references import Reference, rewritten
from mapkit.model.vocabulary import LAYERS, NAME_FIELDS, NONE, NOUNS, definitions, known_spelling
from mapkit.patch.compass import read_frame
from mapkit.patch.named_places import NamedPlaceParser
from mapkit.patch.workspace import Workspace


class Context:
    def __init__(self, workspace: Workspace, document: Document, names: Mapping[str, str] | None = None) -> None:
        self.workspace, self.document = workspace, document
        self.findings: list[Finding] = []
        self.missing: list[tuple[str, str, KeyPath]] = []  # field, name, and where it was asked for
        self._names = names or {}
        parser = NamedPlaceParser(workspace, self._names)
        self.places_named = parser.used
        self.reader = PlaceReader(parser, document, self.findings)
        self.frame = read_frame(self.reader)
        self.reader.parser.directions = self.frame.directions

    def report(
        self, path: KeyPath, code: str, message: str, severity: Severity = "error", at: str | None = None
    ) -> None:
        self.findings.append(self.document.finding(path, code, message, severity, at=at))

    def has_failed_since(self, count: int) -> bool:
        return any(finding.severity == "error" for finding in self.findings[count:])

    def spelled(self, typed: str, known: Collection[str], path: KeyPath, *, key: bool = False) -> str:
        """The map's name for a name in the file, which it may not have yet."""
        name = self._names.get(known_spelling(typed, self._names) or typed, typed)
        found = known_spelling(name, known) or name
        if found != name:
            self.findings.append(self.document.finding(path, "repaired", f"read {name} as {found}", "note", key=key))
        return found

    def name(self, field: str, typed: str, path: KeyPath, *, key: bool = False) -> str:
        """The same, for a class, region or chain that the map must have."""
        known = definitions(self.workspace.data, field)
        name = self.spelled(typed, known, path, key=key)
        if name not in known:
            elsewhere = [layer for layer in NAME_FIELDS if name in definitions(self.workspace.data, layer)]
            home = "legend" if field in LAYERS else field
            hint = f"add it under {home}, or {did_you_mean(name, known)}"
            hint = f"it is one of the map's {elsewhere[0]}" if elsewhere else hint.removesuffix(", or there are none")
            code = "unknown-class" if field in LAYERS else f"unknown-{NOUNS[field]}"
            message = f"the map has no {NOUNS[field]} called {name}; {hint}"
            self.findings.append(self.document.finding(path, code, message, key=key))
            self.missing.append((field, typed, path))
        return name

    def translate(self, value: Any, path: KeyPath) -> Any:
        """The part of a change or a rule that lies at `path`, with its names and its `at` places made exact."""
        kind: Kind = "recipe" if path[0] in ("annotations", "expect") else "errata"
        return rewritten(value, kind, path, self._exact) if value != {} else value

    def translate_rules(self, rules: Json, path: KeyPath) -> Json:
        """Rules may speak of what a map lacks. That part of a rule then never holds, and patching goes on."""
        translated = {}
        for rule_id, rule in rules.items():
            findings, missing = len(self.findings), len(self.missing)
            translated[rule_id] = self.translate(rule, (*path, rule_id))
            lacking = dict.fromkeys(f"the {NOUNS[field]} {name}" for field, name, _ in self.missing[missing:])
            faults = [finding for finding in self.findings[findings:] if finding.severity == "error"]
            lacking |= dict.fromkeys(f"the place {fault.at}" for fault in faults if fault.at)
            self.findings[findings:] = [finding for finding in self.findings[findings:] if finding not in faults]
            del self.missing[missing:]
            if faults:
                message = f"the map lacks {', '.join(lacking)}, so the rule {rule_id} never fires on that account"
                self.findings.append(replace(faults[0], severity="warning", code="idle-rule", message=message))
        return translated

    def _exact(self, reference: Reference) -> Any:
        field, key = reference.mark, reference.path[-1]
        if field == "place" and key == "at":
            return reference.mapped(lambda text, where: self.reader.run(text, where) or text)
        if field not in NAME_FIELDS or reference.is_key:
            return reference.value
        if key == "counts_as":  # the rule fires whether or not the map has this terrain
            return self.spelled(reference.value, definitions(self.workspace.data, field), reference.path)
        if field != "terrain" and self._means_none(reference.texts, field):
            return []
        return reference.mapped(lambda text, where: self.name(field, text, where))

    def _means_none(self, names: list[str], field: str) -> bool:
        return [name.lower() for name in names] == [NONE] and names[0] not in definitions(self.workspace.data, field)
