"""The parts of a schema, each looked up once, for walks that follow data and its schema together."""

from __future__ import annotations

from functools import cache, cached_property

from mapkit.files.document import Json
from mapkit.files.schema import Kind, load_schema, marks_of, member_schema, referred


class SchemaNode:
    """A part of a schema, with its marks and those of the references that led to it. The outermost mark wins."""

    def __init__(self, schema: Json, root: Json, outer_marks: dict[str, str]) -> None:
        self.schema, self._root = schema, root
        self.marks = marks_of(schema) | outer_marks
        self.properties: dict[str | int, SchemaNode] = {
            key: SchemaNode(member_schema(schema, key), root, {}) for key in schema.get("properties", ())
        }
        self._others: dict[int, SchemaNode] = {}

    @cached_property
    def alternatives(self) -> list[SchemaNode]:
        """The plain schemas that a value may match, with references followed."""
        choices = [referred(self.schema, self._root)] if "$ref" in self.schema else self.schema.get("anyOf", [])
        return [node for one in choices for node in SchemaNode(one, self._root, self.marks).alternatives] or [self]

    @cached_property
    def as_list(self) -> SchemaNode:
        return next((node for node in self.alternatives if node.schema.get("type") == "array"), self.alternatives[0])

    @cached_property
    def as_mapping(self) -> SchemaNode:
        return next((node for node in self.alternatives if node.schema.get("type") == "object"), self.alternatives[0])

    def member(self, key: str | int) -> SchemaNode:
        if key in self.properties:
            return self.properties[key]
        schema = member_schema(self.schema, key)
        identity = id(schema) if schema else 0
        if identity not in self._others:
            self._others[identity] = SchemaNode(schema, self._root, {})
        return self._others[identity]


@cache
def root_node(kind: Kind) -> SchemaNode:
    return SchemaNode(load_schema(kind), load_schema(kind), {})
