"""Connections to a server, and the spaces on it."""

import asyncio
import os
from collections.abc import AsyncIterator
from typing import IO, Any, Self

import httpx

from ._calls import Awaiting, Blocking, Call, segment
from ._errors import HeirloomError, reaching, refusal
from ._operations import ServerOperations, SpaceOperations
from .types import Filter, Imported

USUAL_URL = "http://127.0.0.1:7411"
CHUNK_BYTES = 64 << 10
IMPORT = Call[Imported]("POST", "/import")


class Space(SpaceOperations, Blocking):
    """One owner's memory. `Client.space` gives it, and its first write creates it."""

    def __init__(self, client: "Client", name: str) -> None:
        self.name, self._http, self._prefix = name, client._http, f"/v1/spaces/{segment('space', name)}"

    def import_from(self, file: IO[bytes]) -> Imported:
        """Stream in messages, past chats or an export. Broken records are reported, and the others stored."""
        chunks = iter(lambda: _read(file), b"")
        with reaching(self._http.base_url):
            return IMPORT.reply(self._http.post(self._prefix + IMPORT.path, content=chunks))

    def export_to(self, file: IO[bytes], *, filter: Filter | None = None) -> None:
        """Write the space as JSON Lines that `import_from` restores. After an error, the file is not whole."""
        with reaching(self._http.base_url):
            response = self._http.send(_export(filter).request(self._http, self._prefix), stream=True)
            try:
                if not response.is_success:
                    response.read()
                    raise refusal(response)
                file.writelines(response.iter_bytes())
            finally:
                response.close()


class AsyncSpace(SpaceOperations, Awaiting):
    """`Space`, for asyncio."""

    def __init__(self, client: "AsyncClient", name: str) -> None:
        self.name, self._http, self._prefix = name, client._http, f"/v1/spaces/{segment('space', name)}"

    async def import_from(self, file: IO[bytes]) -> Imported:
        """As `Space.import_from`."""

        async def chunks() -> AsyncIterator[bytes]:
            while chunk := await asyncio.to_thread(_read, file):
                yield chunk

        with reaching(self._http.base_url):
            return IMPORT.reply(await self._http.post(self._prefix + IMPORT.path, content=chunks()))

    async def export_to(self, file: IO[bytes], *, filter: Filter | None = None) -> None:
        """As `Space.export_to`."""
        with reaching(self._http.base_url):
            response = await self._http.send(_export(filter).request(self._http, self._prefix), stream=True)
            try:
                if not response.is_success:
                    await response.aread()
                    raise refusal(response)
                async for chunk in response.aiter_bytes():
                    await asyncio.to_thread(file.write, chunk)
            finally:
                await response.aclose()


class Client(ServerOperations, Blocking):
    """A connection to `heirloom serve`, which threads may share.

    `url` defaults to HEIRLOOM_SERVER and then to this machine, and `token` to HEIRLOOM_TOKEN. `timeout` is the
    seconds to wait for the server at each step of a call.
    """

    def __init__(self, url: str | None = None, *, token: str | None = None, timeout: float | None = 120) -> None:
        self._http = httpx.Client(**_connection(url, token, timeout))

    def space(self, name: str = "default") -> Space:
        """The space of this name."""
        return Space(self, name)

    def close(self) -> None:
        """Close the connections."""
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


class AsyncClient(ServerOperations, Awaiting):
    """`Client`, for asyncio."""

    def __init__(self, url: str | None = None, *, token: str | None = None, timeout: float | None = 120) -> None:
        self._http = httpx.AsyncClient(**_connection(url, token, timeout))

    def space(self, name: str = "default") -> AsyncSpace:
        """The space of this name."""
        return AsyncSpace(self, name)

    async def aclose(self) -> None:
        """Close the connections."""
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self.aclose()


def _connection(url: str | None, token: str | None, timeout: float | None) -> dict[str, Any]:
    try:
        address = httpx.URL((url or os.environ.get("HEIRLOOM_SERVER") or USUAL_URL).strip())
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise HeirloomError("invalid_input", "`url` is not an HTTP address", "url", f"write it as {USUAL_URL}")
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


def _export(filter: Filter | None) -> Call[None]:
    return Call("POST", "/export", filter or {})


def _read(file: IO[bytes]) -> bytes:
    chunk = file.read(CHUNK_BYTES)
    if not isinstance(chunk, bytes):
        raise HeirloomError("invalid_input", "`file` is open as text", "file", "open it with mode 'rb'")
    return chunk
