"""What a schema rejects, in words that say how to mend it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from mapkit.files.document import Document, KeyPath, as_list, place_in
from mapkit.files.findings import Finding, counted, did_you_mean
from mapkit.files.schema import NEWEST_VERSION, Kind, load_schema, matches_schema
from mapkit.files.versions import additions
from mapkit.files.wording import json_text

if TYPE_CHECKING:
    from jsonschema import ValidationError

_LARGE_SECTIONS = ("hexes", "hexsides")
_MAX_VALUE_LENGTH = 60
_TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "a mapping of keys to values",
    "string": "text",
}


@dataclass(frozen=True)
class SchemaFault:
    path: KeyPath  # the value at fault, or the key that is missing
    finding: Finding


def schema_faults(document: Document, kind: Kind) -> list[SchemaFault]:
    """Every fault. A file of another kind or a newer version raises, as nothing else in it can be judged."""
    if matches_schema(document.data, kind):
        return _version_faults(document, kind)
    _check_kind_and_version(document, kind)
    from jsonschema import Draft202012Validator

    errors = Draft202012Validator(load_schema(kind)).iter_errors(_without_sound_records(document.data, kind))
    explained = dict.fromkeys(fault for error in errors for fault in _explain(error))
    faults = [
        SchemaFault(path, document.finding(path, code, message, at=place_in(path), key=on_key))
        for path, code, message, on_key in explained
    ]
    faults.sort(key=lambda fault: (fault.finding.line, fault.finding.column, fault.finding.message))
    # The two validators differ on a few patterns, such as $ before a final line break.
    return faults or [SchemaFault((), document.finding((), "schema", f"a name or id is not allowed in a {kind}"))]


def _version_faults(document: Document, kind: Kind) -> list[SchemaFault]:
    stated = document.data.get("version", NEWEST_VERSION)
    newest = max(additions(document.data, kind), key=lambda addition: addition.version, default=None)
    if newest is None or newest.version <= stated:
        return []
    name = next(part for part in reversed(newest.path) if isinstance(part, str))
    what = name if newest.value is None else f"{json_text(newest.value, _MAX_VALUE_LENGTH)} under {name}"
    message = (
        f"{what} needs format version {newest.version}, but line {document.position(('version',))[0]} "
        f"says version {stated}; change that to {newest.version}"
    )
    return [SchemaFault(("version",), document.finding(newest.path, "needs-version", message, key=not newest.value))]


def _check_kind_and_version(document: Document, kind: Kind) -> None:
    data = document.data
    if not isinstance(data, dict) or not data:
        found = "it is empty" if not data else f"it holds {json_text(data, _MAX_VALUE_LENGTH)}"
        raise document.error((), "wrong-format", f"this is not a mapkit {kind} file: {found}")
    stated, version = data.get("format"), data.get("version")
    if stated in ("mapkit-map", "mapkit-recipe", "mapkit-errata") and stated != f"mapkit-{kind}":
        message = f"this is a {stated} file, where a mapkit-{kind} file is wanted; check the order of the arguments"
        raise document.error(("format",), "wrong-format", message)
    if isinstance(version, int) and version > NEWEST_VERSION:
        message = f"format version {version} is newer than this mapkit reads ({NEWEST_VERSION}); upgrade mapkit"
        raise document.error(("version",), "newer-version", message)


def _without_sound_records(data: dict[str, Any], kind: Kind) -> dict[str, Any]:
    """The validator that explains is 300 times slower than the one that checks, so it sees only faulty places."""
    if kind != "map":
        return data
    smaller = dict(data)
    for section in _LARGE_SECTIONS:
        if isinstance(records := data.get(section), dict) and records:
            faulty = {key: value for key, value in records.items() if not matches_schema({key: value}, kind, section)}
            smaller[section] = faulty or dict([next(iter(records.items()))])
    return smaller


def _explain(error: ValidationError) -> Iterator[tuple[KeyPath, str, str, bool]]:
    path: KeyPath = tuple(error.absolute_path)
    schema: Any = error.schema
    rule: Any = error.validator_value
    value: Any = error.instance
    name = next((part for part in reversed(path) if isinstance(part, str)), "the file")
    if "propertyNames" in error.absolute_schema_path:
        message = f"{json_text(value, _MAX_VALUE_LENGTH)} cannot be a key here. {schema.get('description', '')}"
        yield (*path, value), "schema", message, True
    elif error.validator == "additionalProperties":
        for key in value:
            if key not in schema.get("properties", {}) and not key.startswith("x-"):
                hint = did_you_mean(key, schema.get("properties", {}))
                own = "" if hint.endswith("?") else "; keys of your own start with x-"
                yield (*path, key), "unknown-key", f"unknown key {key}; {hint}{own}", True
    elif error.validator == "required":
        for key in rule:
            if key not in value:
                about = schema.get("properties", {}).get(key, {}).get("description", "")
                yield (*path, key), "missing-key", f"{key} is missing; add it. {about}".strip(), True
    elif error.validator == "anyOf":
        yield from _explain_alternatives(error, path, name)
    elif not _is_said_elsewhere(error):
        message = f"{name} {_demand(str(error.validator), rule, value)}. {schema.get('description', '')}"
        yield path, "schema", message.strip(), False


def _is_said_elsewhere(error: ValidationError) -> bool:
    """For strict validators, the schemas repeat a type beside a reference, and a length in the branches of an `if`."""
    schema: Any = error.schema
    is_in_branch = not {"then", "else"}.isdisjoint(list(error.schema_path)[-2:-1])
    return is_in_branch or (error.validator == "type" and "$ref" in schema)


def _explain_alternatives(error: ValidationError, path: KeyPath, name: str) -> Iterator[tuple[KeyPath, str, str, bool]]:
    """The faults under the alternative that is of the value's type, which is the one that the author meant."""

    def wanted_types(cause: ValidationError) -> list[str]:
        if cause.relative_path:
            return []
        if cause.validator == "anyOf":
            nested = [wanted_types(inner) for inner in cause.context]
            return [kind for kinds in nested for kind in kinds] if all(nested) else []
        return as_list(cause.validator_value) if cause.validator == "type" else []

    wrong_type = {cause.schema_path[0]: kinds for cause in error.context if (kinds := wanted_types(cause))}
    meant = [cause for cause in error.context if cause.schema_path[0] not in wrong_type]
    for cause in meant:
        if cause.schema_path[0] == meant[0].schema_path[0]:
            yield from _explain(cause)
    if not meant:
        wanted = [kind for kinds in wrong_type.values() for kind in kinds]
        yield path, "schema", f"{name} {_demand('type', wanted, error.instance)}", False


def _demand(keyword: str, rule: Any, value: Any) -> str:
    shown = json_text(value, _MAX_VALUE_LENGTH)
    match keyword:
        case "type":
            wanted = " or ".join(dict.fromkeys(_TYPE_NAMES[kind] for kind in as_list(rule)))
            return f"must be {wanted}, not {shown}"
        case "enum":
            return f"cannot be {shown}; {did_you_mean(str(value), map(str, rule))}"
        case "const":
            return f"must be {rule}, not {shown}"
        case "minItems" | "minProperties":
            return f"needs at least {counted(rule, 'entry', 'entries')}"
        case "maxItems" | "maxProperties":
            return f"takes at most {counted(rule, 'entry', 'entries')}"
        case "minimum" | "maximum":
            return f"must be {rule} or {'more' if keyword == 'minimum' else 'less'}, not {value}"
        case "minLength":
            return "cannot be empty"
        case "uniqueItems":
            return "lists something twice; take one out"
        case _:
            return f"cannot be {shown}"
