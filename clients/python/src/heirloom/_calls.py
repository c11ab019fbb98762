"""A call is described once, as a value. A transport then makes it, by blocking or by awaiting."""

import functools
from collections.abc import Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from types import MethodType
from typing import IO, Any, Concatenate, Generic, ParamSpec, Protocol, Self, TypeVar, overload

from ._errors import HeirloomError
from ._json import encode
from .types import Imported

Arguments = ParamSpec("Arguments")
Reply = TypeVar("Reply")

CHUNK_BYTES = 64 << 10


@dataclass(frozen=True)
class Call(Generic[Reply]):
    operation: str
    """Its id in the OpenAPI document."""
    method: str
    path: str
    fields: Mapping[str, object] = field(default_factory=dict)

    def given(self) -> dict[str, object]:
        """The fields that are None are left to the engine."""
        return {name: value for name, value in self.fields.items() if value is not None}

    def body(self) -> bytes:
        return encode(self.given())


class Transport(Protocol):
    def call(self, space: str | None, call: Call[Reply]) -> Reply: ...
    def import_from(self, space: str, file: IO[bytes]) -> Imported: ...
    def export_to(self, space: str, call: Call[None], file: IO[bytes]) -> None: ...
    def close(self) -> None: ...


class AsyncTransport(Protocol):
    async def call(self, space: str | None, call: Call[Reply]) -> Reply: ...
    async def import_from(self, space: str, file: IO[bytes]) -> Imported: ...
    async def export_to(self, space: str, call: Call[None], file: IO[bytes]) -> None: ...
    async def close(self) -> None: ...


class Blocking:
    _transport: Transport
    _space: str | None = None


class Awaiting:
    _transport: AsyncTransport
    _space: str | None = None


class operation(Generic[Arguments, Reply]):
    """Makes a method that describes a call into one that makes it."""

    def __init__(self, describe: Callable[Concatenate[Any, Arguments], Call[Reply]]) -> None:
        @functools.wraps(describe)
        def blocking(owner: Blocking, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Reply:
            return owner._transport.call(owner._space, describe(owner, *args, **kwargs))

        @functools.wraps(describe)
        async def awaiting(owner: Awaiting, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Reply:
            return await owner._transport.call(owner._space, describe(owner, *args, **kwargs))

        self._blocking = blocking
        self._awaiting = awaiting

    @overload
    def __get__(self, owner: Blocking, kind: type) -> Callable[Arguments, Reply]: ...
    @overload
    def __get__(self, owner: Awaiting, kind: type) -> Callable[Arguments, Coroutine[Any, Any, Reply]]: ...
    @overload
    def __get__(self, owner: None, kind: type) -> Self: ...
    def __get__(self, owner: object, kind: type) -> object:
        method = self._awaiting if issubclass(kind, Awaiting) else self._blocking
        return method if owner is None else MethodType(method, owner)


def checked_name(field: str, value: object) -> str:
    """Refuses what cannot be one part of a URL's path."""
    if not isinstance(value, str):
        raise HeirloomError("invalid_input", f"`{field}` must be a string, not {type(value).__name__}", field)
    if value in ("", ".", "..") or value != value.encode(errors="replace").decode():
        raise HeirloomError("invalid_input", f"`{field}` cannot be {value!r}", field)
    return value


def read_chunk(file: IO[bytes]) -> bytes:
    chunk = file.read(CHUNK_BYTES)
    if not isinstance(chunk, bytes):
        raise HeirloomError("invalid_input", "`file` is open as text", "file", "open it with mode 'rb'")
    return chunk
