"""Writes requests as JSON, with the message objects of chat SDKs as dictionaries."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import Any, Protocol, TypeAlias
from uuid import UUID

from ._errors import HeirloomError
from .types import Message

# LangChain lets these hold any object, and the engine keeps none of them.
UNKEPT_FIELDS = {"additional_kwargs", "artifact", "response_metadata"}


class Model(Protocol):
    """A pydantic model, as the messages of OpenAI, Anthropic and LangChain are."""

    def model_dump(self) -> dict[str, Any]: ...


ChatMessage: TypeAlias = Message | Mapping[str, object] | Model | tuple[str, object]


def encode(fields: Mapping[str, object]) -> bytes:
    try:
        return _dumps(fields).encode()
    except (TypeError, ValueError, RecursionError) as cause:
        field = _faulty_field(fields).removeprefix(".")
        raise HeirloomError("invalid_input", f"`{field}` cannot be written as JSON: {cause}", field) from cause


def chat_messages(messages: Iterable[ChatMessage]) -> object:
    """Turns LangChain's `(role, content)` pairs into messages. What is no list is left for the engine to refuse."""
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        return messages
    if hasattr(messages, "model_dump"):
        return [messages]
    return [_without_pair(message) for message in messages]


def as_json(value: object) -> object:
    match value:
        case datetime():
            # As elsewhere in Python, a time without a zone is local.
            return (value if value.tzinfo else value.astimezone()).isoformat()
        case date() | UUID():
            return str(value)
        case Mapping():
            return dict(value)
        case Sequence() if not isinstance(value, bytes | bytearray):
            return list(value)
    if hasattr(value, "model_dump") and not isinstance(value, type):
        return value.model_dump(exclude=UNKEPT_FIELDS, warnings=False)
    raise TypeError(f"it holds a {type(value).__name__}")


def _without_pair(message: object) -> object:
    if isinstance(message, tuple) and len(message) == 2:
        return {"role": message[0], "content": message[1]}
    return message


def _dumps(value: object) -> str:
    return json.dumps(value, default=as_json, allow_nan=False)


def _faulty_field(value: object, depth: int = 4) -> str:
    """The path to the first part that cannot be written, such as `.messages[1].content`."""
    parts: list[tuple[str, object]] = []
    if isinstance(value, Mapping):
        parts = [(f".{name}", inner) for name, inner in value.items()]
    elif isinstance(value, list | tuple):
        parts = [(f"[{index}]", inner) for index, inner in enumerate(value)]
    for step, inner in parts if depth else []:
        try:
            _dumps(inner)
        except (TypeError, ValueError, RecursionError):
            return step + _faulty_field(inner, depth - 1)
    return ""
