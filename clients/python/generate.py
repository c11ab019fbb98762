"""Writes `types.py` and `_operations.py` from a server's OpenAPI document.

generate.py OPENAPI.json FOLDER
"""

import json
import keyword
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

HEADER = "Made by generate.py: run `scripts/test-clients --update` after changing the API."
IN_SPACE = "/v1/spaces/{space}"
# Each method's name and its operation's id. They are listed, because a released method stays for good.
SERVER = {"spaces": "list_spaces", "whoami": "whoami", "tokens": "list_tokens"} | {
    name: name for name in ["create_token", "revoke_token", "erase_account"]
}
SPACE = {
    "record": "messages",
    **{name: name for name in "remember recall context reflect profile".split()},
    "memories": "list",
    **{name: name for name in "show facts supersede history review settle".split()},
    **{name: name for name in "pin unpin forget restore erase prune graph".split()},
    "relate": "graph_relate",
    "end_relation": "graph_end",
    "paths": "graph_paths",
    "merge_entities": "graph_merge",
    "split_entity": "graph_split",
    **{name: name for name in "stats jobs sleep owner".split()},
    "set_owner": "owner_set",
}
SCALARS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
ALIASES = {"TimeInput": "datetime | date | str | float"}


class Generator:
    def __init__(self, document: Json) -> None:
        self.schemas: Json = document["components"]["schemas"]
        self.routes = {
            route["operationId"]: (method.upper(), path, route)
            for path, methods in document["paths"].items()
            for method, route in methods.items()
        }
        self.used = {"ErrorCode", "Filter", "Imported"}

    def annotation(self, schema: Json, prefix: str = "", sequence: str = "list") -> str:
        if "$ref" in schema:
            name: str = schema["$ref"].rsplit("/", 1)[1]
            self.used.add(name)
            return prefix + name
        if "enum" in schema:
            return f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"
        kind = schema.get("type")
        choices = [{**schema, "type": one} for one in kind] if isinstance(kind, list) else None
        if choices := choices or schema.get("oneOf") or schema.get("anyOf"):
            parts = dict.fromkeys(self.annotation(choice, prefix, sequence) for choice in choices)
            return " | ".join(sorted(parts, key=lambda part: part == "None"))
        if kind == "array":
            return f"{sequence}[{self.annotation(schema.get('items') or {}, prefix, sequence)}]"
        if kind == "object":
            values = schema.get("additionalProperties")
            return f"dict[str, {self.annotation(values if isinstance(values, dict) else {}, prefix)}]"
        return SCALARS[kind] if kind else "Any"

    def flattened(self, schema: Json) -> Json:
        """An object with the fields of all that it includes."""
        if "$ref" in schema:
            return self.flattened(self.schemas[schema["$ref"].rsplit("/", 1)[1]])
        parts = [*map(self.flattened, schema.get("allOf", [])), schema]
        properties = {name: field for part in parts for name, field in part.get("properties", {}).items()}
        return {"properties": properties, "required": [name for part in parts for name in part.get("required", [])]}

    def method(self, name: str, operation_id: str) -> Iterator[str]:
        verb, path, route = self.routes[operation_id]
        request = self.flattened(json_schema(route["requestBody"]) if "requestBody" in route else {})
        fields, required = request["properties"], request["required"]
        in_path = [part["name"] for part in route["parameters"] if part["in"] == "path" and part["name"] != "space"]
        fields |= {part["name"]: part | part["schema"] for part in route["parameters"] if part["in"] == "query"}
        kinds = {field: self.annotation(schema, "t.", "Sequence") for field, schema in fields.items()}
        values = {field: spelled(field) for field in [*in_path, *fields]}
        if name == "record":
            kinds["messages"] = "Iterable[ChatMessage]"
            values["messages"] = "chat_messages(messages)"
        parameters = [f"{part}: str" for part in in_path] + [f"{spelled(field)}: {kinds[field]}" for field in required]
        optional = [field for field in fields if field not in required]
        parameters += ["*"] * bool(optional)
        parameters += [f"{spelled(field)}: {kinds[field].removesuffix(' | None')} | None = None" for field in optional]
        reply = self.annotation(json_schema(route["responses"]["200"]), "t.")
        yield "\n    @operation"
        yield f"    def {name}({', '.join(['self', *parameters])}) -> Call[{reply}]:"
        notes = [f"{spelled(field)}: {described(fields[field])}" for field in required + optional]
        yield docstring([route["summary"], "", *notes] if notes else [route["summary"]], 8)
        pairs = ", ".join(f'"{field}": {value}' for field, value in values.items())
        yield f'        return Call("{operation_id}", "{verb}", "{path.removeprefix(IN_SPACE)}", {{{pairs}}})'

    def operations(self) -> Iterator[str]:
        yield f'"""The calls. {HEADER}"""\n'
        yield "from collections.abc import Iterable, Sequence\nfrom typing import Any\n"
        yield "from . import types as t\nfrom ._calls import Call, operation"
        yield "from ._json import ChatMessage, chat_messages"
        for owner, methods in [("Server", SERVER), ("Space", SPACE)]:
            yield f"class {owner}Operations:"
            for name, operation_id in methods.items():
                yield from self.method(name, operation_id)

    def definition(self, name: str) -> Iterator[str]:
        schema = self.schemas[name]
        shape = self.flattened(schema)
        if not shape["properties"]:
            yield f"{name}: TypeAlias = {ALIASES.get(name) or self.annotation(schema)}"
            yield docstring([described(schema)], 0)
            return
        kinds = {field: self.annotation(inner) for field, inner in shape["properties"].items()}
        kinds = {field: kind if field in shape["required"] else f"NotRequired[{kind}]" for field, kind in kinds.items()}
        if any(map(keyword.iskeyword, kinds)):
            yield f'{name} = TypedDict("{name}", {{{", ".join(f"{field!r}: {kinds[field]}" for field in kinds)}}})'
            yield docstring([described(schema)], 0)
            return
        yield f"class {name}(TypedDict):"
        yield docstring([described(schema)], 4)
        for field, kind in kinds.items():
            yield f"    {field}: {kind}"
            yield docstring([described(shape["properties"][field])], 4)

    def types(self) -> Iterator[str]:
        """Each is defined after those that it uses, so that `NotRequired` is seen at run time too."""
        yield f'"""Requests and replies, as plain dictionaries.\n\n{HEADER}\n"""\n'
        yield "from datetime import date, datetime"
        yield "from typing import Any, Literal, NotRequired, TypeAlias, TypedDict\n"
        done: set[str] = set()

        def define(names: set[str]) -> Iterator[str]:
            for name in sorted(names):
                if name not in done:
                    done.add(name)
                    self.used = set()
                    lines = list(self.definition(name))
                    yield from define(self.used)
                    yield from lines

        yield from define(self.used)


def json_schema(body: Json) -> Json:
    schema: Json = body["content"]["application/json"]["schema"]
    return schema


def spelled(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def described(schema: Json) -> str:
    texts = [part["description"] for part in [schema, *schema.get("oneOf", [])] if "description" in part]
    return " ".join(texts[0].replace("[`", "`").replace("`]", "`").split()) if texts else ""


def docstring(paragraphs: list[str], indent: int) -> str:
    margin = " " * indent
    lines = [line for text in paragraphs for line in textwrap.wrap(text, 112 - indent) or [""]]
    text = f"\n{margin}".join(lines).replace("\\", "\\\\") + (f"\n{margin}" if len(lines) > 1 else "")
    return f'{margin}"""{text}"""' if text else ""


if __name__ == "__main__":
    generator, folder = Generator(json.loads(Path(sys.argv[1]).read_bytes())), Path(sys.argv[2])
    (folder / "_operations.py").write_text("\n".join(generator.operations()) + "\n", encoding="utf-8")
    (folder / "types.py").write_text("\n".join(generator.types()) + "\n", encoding="utf-8")
