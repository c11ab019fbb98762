"""Stores, in this process or behind a server, and the spaces in them."""

import os
from typing import IO, Self, TypeAlias

from ._calls import Awaiting, Blocking, Call, checked_name
from ._http import AsyncHttp, Http
from ._in_process import AsyncInProcess, InProcess
from ._operations import ServerOperations, SpaceOperations
from .types import Filter, Imported

Setting: TypeAlias = str | int | float | bool | os.PathLike[str] | None


class Space(SpaceOperations, Blocking):
    """One person's or one team's memory. `Client.space` gives it, and its first write creates it."""

    def __init__(self, client: "Client", name: str) -> None:
        self.name = checked_name("space", name)
        self._space = name
        self._transport = client._transport

    def import_from(self, file: IO[bytes]) -> Imported:
        """Stream in messages, past chats or an export. Broken records are reported, and the others stored."""
        return self._transport.import_from(self.name, file)

    def export_to(self, file: IO[bytes], *, filter: Filter | None = None) -> None:
        """Write the space as JSON Lines that `import_from` restores. After an error, the file is not whole."""
        self._transport.export_to(self.name, _export(filter), file)


class AsyncSpace(SpaceOperations, Awaiting):
    """`Space`, for asyncio."""

    def __init__(self, client: "AsyncClient", name: str) -> None:
        self.name = checked_name("space", name)
        self._space = name
        self._transport = client._transport

    async def import_from(self, file: IO[bytes]) -> Imported:
        """As `Space.import_from`."""
        return await self._transport.import_from(self.name, file)

    async def export_to(self, file: IO[bytes], *, filter: Filter | None = None) -> None:
        """As `Space.export_to`."""
        await self._transport.export_to(self.name, _export(filter), file)


class Client(ServerOperations, Blocking):
    """A connection to `heirloom serve`, or a store from `open`. Threads may share it.

    `url` defaults to HEIRLOOM_SERVER and then to this machine, and `token` to HEIRLOOM_TOKEN. `timeout` is the
    seconds to wait for the server at each step of a call.
    """

    def __init__(self, url: str | None = None, *, token: str | None = None, timeout: float | None = 120) -> None:
        self._transport = Http(url, token, timeout)

    def space(self, name: str = "default") -> Space:
        """The space of this name."""
        return Space(self, name)

    def close(self) -> None:
        """Close the connections, or the store."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()


class AsyncClient(ServerOperations, Awaiting):
    """`Client`, for asyncio."""

    def __init__(self, url: str | None = None, *, token: str | None = None, timeout: float | None = 120) -> None:
        self._transport = AsyncHttp(url, token, timeout)

    def space(self, name: str = "default") -> AsyncSpace:
        """The space of this name."""
        return AsyncSpace(self, name)

    async def aclose(self) -> None:
        """Close the connections, or the store."""
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *failure: object) -> None:
        await self.aclose()


def open(location: str | os.PathLike[str], **settings: Setting) -> Client:
    """Open a SQLite file or a `postgres://` URL in this process, and create the store if need be.

    It needs the package `heirloom-engine`, and no server. `settings` are those of the settings file, such as `model`
    and `llm`. They win over the HEIRLOOM_* variables, and the file itself is not read.
    """
    client = Client.__new__(Client)
    client._transport = InProcess(location, settings)
    return client


def open_async(location: str | os.PathLike[str], **settings: Setting) -> AsyncClient:
    """`open`, for asyncio. Opening blocks, and the calls are awaited."""
    client = AsyncClient.__new__(AsyncClient)
    client._transport = AsyncInProcess(InProcess(location, settings))
    return client


def _export(filter: Filter | None) -> Call[None]:
    return Call("export", "POST", "/export", filter or {})
