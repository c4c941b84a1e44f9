import json
import runpy
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from mapkit import schema_text

KINDS = ("map", "recipe", "errata")

assemble = runpy.run_path(str(Path(__file__).parents[2] / "schemas" / "source" / "assemble.py"))["assemble"]


def subschemas(schema):
    if isinstance(schema, dict):
        yield schema
        for key, value in schema.items():
            named = key in ("properties", "$defs", "patternProperties")
            for child in value.values() if named else value if isinstance(value, list) else [value]:
                yield from subschemas(child)


@pytest.mark.parametrize("kind", KINDS)
def test_the_schema_is_up_to_date_valid_and_stands_alone(kind):
    assert schema_text(kind) == assemble(kind), "run python schemas/source/assemble.py"
    schema = json.loads(schema_text(kind))
    Draft202012Validator.check_schema(schema)
    assert {part["$ref"] for part in subschemas(schema) if "$ref" in part} == {f"#/$defs/{n}" for n in schema["$defs"]}


@pytest.mark.parametrize("kind", KINDS)
def test_every_field_has_a_description(kind):
    fields = [
        field for part in subschemas(json.loads(schema_text(kind))) for field in part.get("properties", {}).items()
    ]
    assert fields
    assert [name for name, field in fields if not field.get("description")] == []


# Text that is neither a place nor the name of a class, region or chain. A field goes here or gets a mark.
PLAIN_TEXT = """
    *.color *.group *.name *.sheet *.image *.side anchors.* column.skip row.skip numbering.format where.name
    was.name following.name from.name to.name hexside.name set.name silence.code silence.reason map.id recipe.id
    recipe.base recipe.errata recipe.image images.name images.sheet images.sha256 errata.id errata.map errata.date
    errata.file errata.skip errata.variants errata.supersedes errata.withdraws errata.sha256 items.id items.variant
    source.checksum source.reading annotations.field changes.field confirms.field confirms.key drop.notes drop.rules
    drop.spaces actions.* modes.* sides.* units.* facts.* extras.* when.action when.by when.fact when.side when.unit
    key.image key.sheet
    recipe.edition_of by.name count.name
    only.action only.by only.fact only.side only.unit when.from_fact when.to_fact only.from_fact only.to_fact
"""
PLAIN_KEYS = """
    spaces rules notes sheets names figures values extra actions modes sides units facts extras
"""
MARKS = {"terrain", "features", "regions", "barriers", "routes", "chains", "name", "place", "hex", "anchor", "prose"}


def unmarked(schema, definitions, path, marks=None, followed=()):
    """The fields that take any text, and the mappings that take any key, with no mark and no entry above."""
    marks = dict(mark.split("=") for mark in schema.get("$comment", "").split()) | (marks or {})
    assert {what for mark, what in marks.items() if not mark.startswith("since")} <= MARKS
    if "$ref" in schema and (name := schema["$ref"].rpartition("/")[2]) not in followed:
        yield from unmarked(definitions[name], definitions, path, marks, (*followed, name))
    is_any_text = "string" in schema.get("type", ()) and not {"enum", "const"} & schema.keys()
    if is_any_text and "holds" not in marks and ".".join(path[-2:]) not in PLAIN_TEXT.split():
        yield ".".join(path)
    for part in [*schema.get("anyOf", ()), *schema.get("prefixItems", ()), schema.get("items")]:
        if part:
            yield from unmarked(part, definitions, path, marks, followed)
    for key, part in schema.get("properties", {}).items():
        yield from unmarked(part, definitions, (*path, key), None, followed)
    if part := schema.get("additionalProperties"):
        if marks.pop("keys", None) is None and path[-1] not in PLAIN_KEYS.split():
            yield f"the keys of {'.'.join(path)}"
        yield from unmarked(part, definitions, (*path, "*"), marks, followed)


@pytest.mark.parametrize("kind", KINDS)
def test_every_field_that_holds_a_place_or_a_name_is_marked(kind):
    schema = json.loads(schema_text(kind))
    assert list(unmarked(schema, schema["$defs"], (kind,))) == []


@pytest.mark.parametrize(("field", "found"), [("terrain", "set.terrain"), ("faces", "keys of errata.items.changes")])
def test_a_lost_mark_is_noticed(field, found):
    schema = json.loads(schema_text("errata"))
    del schema["$defs"]["change"]["properties"]["set"]["properties"][field]["$comment"]
    [message] = unmarked(schema, schema["$defs"], ("errata",))
    assert found in message
