"""A LangGraph store that keeps its items in a space. It needs the extra `heirloom-client[langgraph]`."""

import asyncio
import json
import time
import uuid
import warnings
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from itertools import chain, islice
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
    validate_op_namespace,
)

from ._client import Space
from ._errors import HeirloomError
from ._json import as_json
from ._matching import has_namespace, meets
from .types import Filter, Hit, Memory, Message

__all__ = ["HeirloomStore"]

SOURCE = "langgraph"
INDEXED = "langgraph:indexed"
ADDRESS_BYTES = 512
DEEPEST_NAMESPACE = 60
# So many of the largest values fit in one request.
WRITES_AT_ONCE = 10
PAGE = 200
FEW_HITS, MOST_HITS = 100, 1000
EMBEDDING_PATIENCE_SECONDS = 2


class HeirloomStore(BaseStore):
    """Each version of an item is a pinned tool message, in a thread that is named by its namespace and key.

    No fact is drawn from a tool's message, and none is merged with another, so items stay as they were put.
    """

    def __init__(self, space: Space) -> None:
        if not isinstance(space, Space):
            raise TypeError("HeirloomStore takes a Space from `open` or `Client`, and serves async graphs with it too")
        self._space = space
        self._has_unembedded = False

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, a batch's reads come before its writes, and the last write of a key wins."""
        ops = list(ops)
        for op in ops:
            _check(op)
        results = [self._read(op) for op in ops]
        writes = list({(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values())
        for start in range(0, len(writes), WRITES_AT_ONCE):
            self._write(writes[start : start + WRITES_AT_ONCE])
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _read(self, op: Op) -> Result:
        match op:
            case GetOp():
                return next((Item(**_fields(memory)) for memory in self._versions(op)), None)
            case SearchOp():
                return list(islice(self._search(op), op.offset, op.offset + op.limit))
            case ListNamespacesOp():
                every = {item.namespace for item in self._search(SearchOp(()))}
                kept = (path for path in every if all(has_namespace(path, rule) for rule in op.match_conditions or ()))
                return sorted({path[: op.max_depth] for path in kept})[op.offset : op.offset + op.limit]
        return None

    def _write(self, ops: list[PutOp]) -> None:
        """New versions go in before old ones are hidden, so a reader never finds an item missing."""
        before = [self._versions(op) for op in ops]
        puts = [(op, _message(op, old)) for op, old in zip(ops, before, strict=True) if op.value is not None]
        outdated = {memory["id"] for old in before for memory in old}
        changed = []
        if puts:
            self._space.pin(ids=[id for id in self._space.record([message for _, message in puts])["ids"] if id])
            self._has_unembedded = True
        for op, message in puts:
            fresh = [memory for memory in self._versions(op) if memory["id"] not in outdated]
            # Writers that overlap all spare the same newest version, so one is left.
            outdated.update(memory["id"] for memory in fresh[1:])
            stored = [memory["metadata"]["value"] for memory in fresh if memory.get("ref") == message["id"]]
            if stored and stored[0] != json.loads(json.dumps(op.value, default=as_json)):
                changed.append(op)
        if outdated:
            self._space.forget(ids=list(outdated))
        for op in changed:
            warnings.warn(f"{_address(op)} was stored with changes, such as a masked secret", stacklevel=4)

    def _versions(self, op: GetOp | PutOp) -> list[Memory]:
        """The newest first. There are several only while a write is under way, or after one broke off."""
        return list(self._memories({"thread": _address(op), "tags": [SOURCE]})) if _fits(op) else []

    def _memories(self, filter: Filter) -> Iterator[Memory]:
        cursor = None
        while True:
            page = self._space.memories(filter=filter, limit=PAGE, cursor=cursor)
            yield from page["memories"]
            if not (cursor := page["next"]):
                return

    def _search(self, op: SearchOp) -> Iterator[SearchItem]:
        """What the query ranks, and then the rest with no score, the last written first."""
        tag = _tag(op.namespace_prefix)
        ranked = ((hit, hit["score"]) for hit in self._hits(op, tag))
        rest = ((memory, None) for memory in self._memories({"tags": [tag]}))
        seen = set()
        for found, score in chain[tuple[Hit | Memory, float | None]](ranked, rest):
            if found["thread"] not in seen:
                seen.add(found["thread"])
                if meets(found["metadata"]["value"], op.filter or {}):
                    yield SearchItem(**_fields(found), score=score)

    def _hits(self, op: SearchOp, tag: str) -> list[Hit]:
        if not (op.query or "").strip():
            return []
        self._wait_for_embeddings()
        k = MOST_HITS if op.filter or op.offset + op.limit > FEW_HITS else FEW_HITS
        # A read that reinforced would reorder the next page.
        return self._space.recall(op.query or "", k=k, filter={"tags": [tag, INDEXED]}, peek=True)["hits"]

    def _wait_for_embeddings(self) -> None:
        """The server embeds after it answers a write, and a graph expects to find by meaning what it just put."""
        if self._has_unembedded:
            self._has_unembedded = False
            deadline = time.monotonic() + EMBEDDING_PATIENCE_SECONDS
            while (jobs := self._space.jobs())["pending_jobs"] and not jobs["failing_jobs"]:
                if time.monotonic() > deadline:
                    return
                time.sleep(0.02)


def _check(op: Op) -> None:
    validate_op_namespace(op)
    if isinstance(op, PutOp) and op.value is not None:
        if op.ttl is not None:
            raise NotImplementedError("TTL is not supported by HeirloomStore")
        if not _fits(op) or len(op.namespace) > DEEPEST_NAMESPACE:
            message = f"a namespace and key may have {ADDRESS_BYTES} bytes as JSON, and {DEEPEST_NAMESPACE} levels"
            raise HeirloomError("too_large", message, "key")


def _address(op: GetOp | PutOp) -> str:
    """It goes in the thread's name, which unlike tags and metadata is never masked."""
    return json.dumps([*op.namespace, op.key], ensure_ascii=False, separators=(",", ":"))


def _fits(op: GetOp | PutOp) -> bool:
    return len(_address(op).encode()) <= ADDRESS_BYTES


def _tag(prefix: tuple[str, ...]) -> str:
    return f"{SOURCE}:n{sha256(json.dumps(prefix).encode()).hexdigest()[:24]}" if prefix else SOURCE


def _message(op: PutOp, earlier: list[Memory]) -> Message:
    value, created_at = op.value or {}, _fields(earlier[0])["created_at"] if earlier else None
    lines = [] if op.index is False else list(_lines(value, op.index))
    tags = [_tag(op.namespace[:depth]) for depth in range(len(op.namespace) + 1)]
    return {
        "id": str(uuid.uuid4()),
        "thread": _address(op),
        "role": "tool",
        "source": SOURCE,
        # The first line keeps the text from being empty, which would not be stored.
        "text": "\n".join(["Item", *lines]),
        "tags": [*tags, INDEXED] if lines else tags,
        "metadata": {"value": value, "created_at": created_at},
    }


def _lines(value: Mapping[str, Any], paths: list[str] | None) -> Iterator[str]:
    for path in paths or ["$"]:
        if path == "$":
            yield from _leaves("", value)
        else:
            yield from _leaves(path, get_text_at_path(value, path))


def _leaves(name: str, value: object) -> Iterator[str]:
    """Each value keeps its name and quotes, by which the server knows a secret."""
    if isinstance(value, Mapping):
        for inner_name, inner in value.items():
            yield from _leaves(inner_name, inner)
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _leaves(name, inner)
    elif value is not None:
        yield f'{name}: "{value}"'.replace("\0", " ")


def _fields(found: Hit | Memory) -> dict[str, Any]:
    *namespace, key = json.loads(found["thread"] or "")
    value, created_at = found["metadata"]["value"], found["metadata"].get("created_at") or found["time"]
    return dict(namespace=tuple(namespace), key=key, value=value, created_at=created_at, updated_at=found["time"])
