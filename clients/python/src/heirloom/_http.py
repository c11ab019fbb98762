"""Makes calls on a server."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import IO, Any, cast
from urllib.parse import quote

import httpx

from ._calls import Call, Reply, checked_name, read_chunk
from ._errors import HeirloomError
from .types import Imported

DEFAULT_URL = "http://127.0.0.1:7411"


class Http:
    def __init__(self, url: str | None, token: str | None, timeout: float | None) -> None:
        self._http = httpx.Client(**_options(url, token, timeout))

    def call(self, space: str | None, call: Call[Reply]) -> Reply:
        with _reaching(self._http.base_url):
            return cast(Reply, _reply(self._http.send(_request(self._http, space, call))))

    def import_from(self, space: str, file: IO[bytes]) -> Imported:
        chunks = iter(lambda: read_chunk(file), b"")
        with _reaching(self._http.base_url):
            return cast(Imported, _reply(self._http.post(_prefix(space) + "/import", content=chunks)))

    def export_to(self, space: str, call: Call[None], file: IO[bytes]) -> None:
        with _reaching(self._http.base_url):
            response = self._http.send(_request(self._http, space, call), stream=True)
            try:
                if not response.is_success:
                    response.read()
                    raise _refusal(response)
                file.writelines(response.iter_bytes())
            finally:
                response.close()

    def close(self) -> None:
        self._http.close()


class AsyncHttp:
    def __init__(self, url: str | None, token: str | None, timeout: float | None) -> None:
        self._http = httpx.AsyncClient(**_options(url, token, timeout))

    async def call(self, space: str | None, call: Call[Reply]) -> Reply:
        with _reaching(self._http.base_url):
            return cast(Reply, _reply(await self._http.send(_request(self._http, space, call))))

    async def import_from(self, space: str, file: IO[bytes]) -> Imported:
        async def chunks() -> AsyncIterator[bytes]:
            while chunk := await asyncio.to_thread(read_chunk, file):
                yield chunk

        with _reaching(self._http.base_url):
            return cast(Imported, _reply(await self._http.post(_prefix(space) + "/import", content=chunks())))

    async def export_to(self, space: str, call: Call[None], file: IO[bytes]) -> None:
        with _reaching(self._http.base_url):
            response = await self._http.send(_request(self._http, space, call), stream=True)
            try:
                if not response.is_success:
                    await response.aread()
                    raise _refusal(response)
                async for chunk in response.aiter_bytes():
                    await asyncio.to_thread(file.write, chunk)
            finally:
                await response.aclose()

    async def close(self) -> None:
        await self._http.aclose()


def _options(url: str | None, token: str | None, timeout: float | None) -> dict[str, Any]:
    try:
        address = httpx.URL((url or os.environ.get("HEIRLOOM_SERVER") or DEFAULT_URL).strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        hint = f"write it as {DEFAULT_URL}, or open a file or a database with `heirloom.open`"
        raise HeirloomError("invalid_input", "`url` is not an HTTP address", "url", hint)
    token = (os.environ.get("HEIRLOOM_TOKEN", "") if token is None else token).strip()
    if not (token.isascii() and token.isprintable()):
        raise HeirloomError("invalid_input", "`token` holds a character that no token has", "token")
    return {
        "base_url": address,
        "headers": {"authorization": f"Bearer {token}"} if token else {},
        "timeout": timeout,
        # Memories meant for this machine must not go to the proxy in HTTP_PROXY.
        "mounts": dict.fromkeys(["all://localhost", "all://127.0.0.1", "all://[::1]"]),
    }


def _prefix(space: str | None) -> str:
    return "" if space is None else f"/v1/spaces/{quote(space, safe='')}"


def _request(http: httpx.Client | httpx.AsyncClient, space: str | None, call: Call[Any]) -> httpx.Request:
    path = _prefix(space) + call.path
    if call.method == "POST":
        return http.build_request("POST", path, content=call.body(), headers={"content-type": "application/json"})
    query = {}
    for name, value in call.given().items():
        if f"{{{name}}}" in path:
            path = path.replace(f"{{{name}}}", quote(checked_name(name, value), safe=""))
        else:
            query[name] = str(value)
    return http.build_request(call.method, path, params=query)


def _reply(response: httpx.Response) -> object:
    if not response.is_success or not response.headers.get("content-type", "").startswith("application/json"):
        raise _refusal(response)
    return response.json()


def _refusal(response: httpx.Response) -> HeirloomError:
    """The error in an answer, which may be a proxy's or another program's."""
    status = response.status_code
    wait = response.headers.get("retry-after", "")
    seconds = int(wait) if wait.isdecimal() else None
    try:
        error = response.json()["error"]
        return HeirloomError(error["code"], error["message"], error.get("field"), error.get("hint"), status, seconds)
    except (ValueError, LookupError, TypeError):
        message = f"{response.url.netloc.decode()} answered with status {status}, and not as Heirloom does"
        return HeirloomError("unavailable", message, None, "check the URL and any proxy", status, seconds)


@contextmanager
def _reaching(url: httpx.URL) -> Iterator[None]:
    try:
        yield
    except httpx.RequestError as cause:
        message = f"no answer from {url.netloc.decode()}: {str(cause) or type(cause).__name__}"
        raise HeirloomError("unavailable", message, hint="check that `heirloom serve` runs there") from cause
