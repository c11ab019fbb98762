"""Makes calls on a store in this process, through the package `heirloom-engine`."""

import asyncio
import atexit
import json
import os
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import ModuleType
from typing import IO, TYPE_CHECKING, cast

from ._calls import Call, Reply, read_chunk
from ._errors import HeirloomError
from .types import Imported

if TYPE_CHECKING:
    from heirloom_engine import Store

# How long `close` waits for a background job. One that is cut off is done again later.
CLOSE_SECONDS = 2.0


class InProcess:
    """Neither threads nor database connections survive a fork. So the store is closed before one, and each process
    opens it again at its next call."""

    def __init__(self, location: str | os.PathLike[str], settings: Mapping[str, object]) -> None:
        self._engine = _import_engine()
        self._location = _absolute(location)
        self._settings = [(name, str(value)) for name, value in settings.items() if value is not None]
        self._store: Store | None = None
        self._is_closed = False
        self._calls = 0
        # Held to open or close the store, and by a thread that forks.
        self._gate = threading.RLock()
        self._idle = threading.Condition()
        with _registry_lock:
            _registry.add(self)
        with self._using():
            pass

    def call(self, space: str | None, call: Call[Reply]) -> Reply:
        request = call.body()
        with self._using() as store:
            return cast(Reply, json.loads(store.call(call.operation, space, request)))

    def import_from(self, space: str, file: IO[bytes]) -> Imported:
        with self._using() as store:
            return cast(Imported, json.loads(store.import_from(space, lambda: read_chunk(file))))

    def export_to(self, space: str, call: Call[None], file: IO[bytes]) -> None:
        request = call.body()
        with self._using() as store:
            store.export_to(space, request, file.write)

    def close(self) -> None:
        with self._gate:
            self._is_closed = True
            self._release(CLOSE_SECONDS)

    @contextmanager
    def _using(self) -> "Iterator[Store]":
        try:
            with self._gate:
                if self._is_closed:
                    raise HeirloomError("unavailable", "the store is closed", hint="open it again")
                if self._store is None:
                    self._store = self._engine.Store(self._location, self._settings)
                with self._idle:
                    self._calls += 1
                store = self._store
            try:
                yield store
            finally:
                with self._idle:
                    self._calls -= 1
                    self._idle.notify_all()
        except self._engine.Failure as failure:
            status, text = failure.args
            error = json.loads(text)
            raise HeirloomError(
                error["code"], error["message"], error.get("field"), error.get("hint"), status
            ) from None

    def _release(self, seconds: float | None) -> None:
        """Waits for the calls that are running, and closes the store. The caller holds the gate."""
        with self._idle:
            self._idle.wait_for(lambda: self._calls == 0, seconds)
        if self._store is not None:
            self._store.close(seconds)
            self._store = None


class AsyncInProcess:
    """Runs each call on a thread, where it releases the GIL."""

    def __init__(self, blocking: InProcess) -> None:
        self._blocking = blocking

    async def call(self, space: str | None, call: Call[Reply]) -> Reply:
        return await asyncio.to_thread(self._blocking.call, space, call)

    async def import_from(self, space: str, file: IO[bytes]) -> Imported:
        return await asyncio.to_thread(self._blocking.import_from, space, file)

    async def export_to(self, space: str, call: Call[None], file: IO[bytes]) -> None:
        await asyncio.to_thread(self._blocking.export_to, space, call, file)

    async def close(self) -> None:
        await asyncio.to_thread(self._blocking.close)


def _import_engine() -> ModuleType:
    try:
        import heirloom_engine
    except ModuleNotFoundError as cause:
        hint = "install its wheel, or run `pip install ./crates/python` in Heirloom's repository"
        raise HeirloomError("unavailable", "`heirloom.open` needs the package heirloom-engine", hint=hint) from cause
    return heirloom_engine


def _absolute(location: str | os.PathLike[str]) -> str:
    """The store is opened again after a fork, when the working directory may be another."""
    text = os.fspath(location)
    if text.startswith(("http://", "https://")):
        raise HeirloomError("invalid_input", "`location` is a server's URL", "location", "use `heirloom.Client`")
    if text.strip() in ("", ":memory:"):
        hint = "name a file, which for a test can be in a temporary folder"
        raise HeirloomError("invalid_input", f"`location` cannot be {text!r}", "location", hint)
    return text if "://" in text else os.path.abspath(os.path.expanduser(text))


_registry: "weakref.WeakSet[InProcess]" = weakref.WeakSet()
_registry_lock = threading.RLock()
_held_for_fork: list[InProcess] = []


def _before_fork() -> None:
    _registry_lock.acquire()
    for transport in list(_registry):
        transport._gate.acquire()
        _held_for_fork.append(transport)
        transport._release(None)


def _after_fork() -> None:
    while _held_for_fork:
        _held_for_fork.pop()._gate.release()
    _registry_lock.release()


@atexit.register
def _close_all() -> None:
    with _registry_lock:
        for transport in list(_registry):
            transport.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
