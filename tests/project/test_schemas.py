import json
import runpy
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from mapkit.files.schema import KINDS, schema_text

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
