"""A call is described once, as a value. Its owner then makes it by blocking or by awaiting."""

import functools
import json
from collections.abc import Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from types import MethodType
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, cast, overload
from urllib.parse import quote
from uuid import UUID

import httpx

from ._errors import HeirloomError, reaching, refusal

Arguments = ParamSpec("Arguments")
Reply = TypeVar("Reply")


@dataclass(frozen=True)
class Call(Generic[Reply]):
    method: str
    path: str
    fields: Mapping[str, object] = field(default_factory=dict)
    """Those that are None are left to the server."""

    def request(self, http: httpx.Client | httpx.AsyncClient, prefix: str) -> httpx.Request:
        given = {name: value for name, value in self.fields.items() if value is not None}
        if self.method != "POST":
            query = {name: str(value) for name, value in given.items()}
            return http.build_request(self.method, prefix + self.path, params=query)
        try:
            body = json.dumps(given, default=as_json, allow_nan=False)
        except (TypeError, ValueError) as cause:
            raise HeirloomError("invalid_input", f"the request cannot be written as JSON: {cause}") from cause
        return http.build_request(
            "POST", prefix + self.path, content=body, headers={"content-type": "application/json"}
        )

    def reply(self, response: httpx.Response) -> Reply:
        if not response.is_success or not response.headers.get("content-type", "").startswith("application/json"):
            raise refusal(response)
        return cast(Reply, response.json())


class Blocking:
    _http: httpx.Client
    _prefix = ""

    def _make(self, call: Call[Reply]) -> Reply:
        with reaching(self._http.base_url):
            return call.reply(self._http.send(call.request(self._http, self._prefix)))


class Awaiting:
    _http: httpx.AsyncClient
    _prefix = ""

    async def _make(self, call: Call[Reply]) -> Reply:
        with reaching(self._http.base_url):
            return call.reply(await self._http.send(call.request(self._http, self._prefix)))


class operation(Generic[Arguments, Reply]):
    """Makes a method that describes a call into one that makes it."""

    def __init__(self, describe: Callable[Concatenate[Any, Arguments], Call[Reply]]) -> None:
        @functools.wraps(describe)
        def blocking(owner: Blocking, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Reply:
            return owner._make(describe(owner, *args, **kwargs))

        @functools.wraps(describe)
        async def awaiting(owner: Awaiting, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Reply:
            return await owner._make(describe(owner, *args, **kwargs))

        self._blocking, self._awaiting = blocking, awaiting

    @overload
    def __get__(self, owner: Blocking, kind: type) -> Callable[Arguments, Reply]: ...
    @overload
    def __get__(self, owner: Awaiting, kind: type) -> Callable[Arguments, Coroutine[Any, Any, Reply]]: ...
    @overload
    def __get__(self, owner: None, kind: type) -> Self: ...
    def __get__(self, owner: object, kind: type) -> object:
        method = self._awaiting if issubclass(kind, Awaiting) else self._blocking
        return method if owner is None else MethodType(method, owner)


def segment(name: str, value: str) -> str:
    """A value as one part of a path."""
    if value in ("", ".", ".."):
        raise HeirloomError("invalid_input", f"`{name}` cannot be {value!r}", name)
    return quote(value, safe="", errors="surrogatepass")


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
    raise TypeError(f"it holds a {type(value).__name__}")
