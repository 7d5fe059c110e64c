"""The few shapes of JSON that we ask models for, written as JSON Schema, and the check against them."""

from __future__ import annotations

from typing import Any

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "integer"}
FLAG: Schema = {"type": "boolean"}
_TYPES: dict[str, Any] = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}


def record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def list_of(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def one_of(kind: Schema, *choices: object) -> Schema:
    return {**kind, "enum": list(choices)}


def fault(value: Any, schema: Schema, place: str = "JSON") -> str:
    """The name of the first field that does not fit, or "". A validator's own message would quote the value.

    Fields that we did not ask for are no fault: they are never read.
    """
    if type(value) is not _TYPES[schema["type"]] or value not in schema.get("enum", [value]):
        return place
    parts = [(value.get(name), part, name) for name, part in schema.get("properties", {}).items()]
    parts += [(item, schema["items"], place) for item in value] if "items" in schema else []
    return next(filter(None, (fault(*part) for part in parts)), "")
