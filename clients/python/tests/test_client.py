import asyncio
import inspect
import io
import pickle
import socket
import threading
import uuid
from datetime import UTC, date, datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import get_type_hints

import pytest

from heirloom import AsyncClient, AsyncSpace, Client, HeirloomError, Space, types
from heirloom._operations import SpaceOperations


class Awaited:
    """An async space behind blocking calls, so that one test serves both."""

    def __init__(self, space, runner):
        self.space, self.runner = space, runner

    def __getattr__(self, name):
        return lambda *args, **kwargs: self.runner.run(getattr(self.space, name)(*args, **kwargs))


@pytest.fixture(params=["sync", "async"])
def new_space(request, client, connect):
    if request.param == "sync":
        yield lambda name=None: client.space(name or uuid.uuid4().hex)
        return
    with asyncio.Runner() as runner:
        awaiting = connect[1]()
        yield lambda name=None: Awaited(awaiting.space(name or uuid.uuid4().hex), runner)
        runner.run(awaiting.aclose())


def refused(call, *args, **kwargs):
    with pytest.raises(HeirloomError) as caught:
        call(*args, **kwargs)
    return caught.value


def texts(memories):
    return [memory["text"] for memory in memories]


def test_every_call_works_and_answers_as_its_type_says(new_space):
    space, called = new_space(), set()

    def call(name, *args, **kwargs):
        reply = getattr(space, name)(*args, **kwargs)
        declared = get_type_hints(getattr(Space, name))["return"].__args__[0]
        assert declared.__required_keys__ <= reply.keys() <= declared.__annotations__.keys(), name
        called.add(name)
        return reply

    assert call("record", [{"id": "m1", "text": "I leave my kiln to cool overnight."}])["stored"] == 1
    old = call("remember", "I work at Norvale", at=date(2025, 3, 1))["id"]
    assert call("remember", "I now work at Quillon", at="2025-06-01")["replaced"] == [old]
    call("sleep")
    assert call("jobs")["pending_jobs"] == 0
    assert call("recall", "when is the pottery oven cold?", k=1)["hits"][0]["ref"] == "m1"
    assert "Quillon" in call("context", "Where do I work?")["text"]
    assert texts(call("facts", as_of=datetime(2025, 4, 1, tzinfo=UTC))["facts"]) == ["I work at Norvale"]
    assert len(call("history", old)["versions"]) == 2
    assert call("show", old)["status"] == "replaced"
    assert call("stats")["total"] >= 2

    tea = space.remember("I like green tea")["id"]
    assert "green tea" in call("profile")["text"]
    for name in ["pin", "unpin", "forget", "restore"]:
        assert call(name, ids=[tea])["ids"] == [tea]
    mint = call("supersede", tea, "I like mint tea")["id"]
    call("settle", tea, "both", other=mint)
    assert space.show(tea)["status"] == "current"
    call("review")
    call("prune", dry_run=True)
    assert call("erase", about="kiln")["erased"] == 2, "the message and its fact"
    assert call("memories", filter={"kinds": ["episode"]})["memories"] == []

    assert call("set_owner", person="dana") == call("owner") == {"personal": True, "person": "dana", "settled": True}

    call("relate", "Noor", "speaks", "Dutch")
    assert call("paths", "Noor", "Dutch")["paths"]
    call("merge_entities", "Noor", "Noortje")
    assert "Dutch" in str(call("graph"))
    call("split_entity", "Noortje")
    call("end_relation", "Noor", "speaks", "Dutch")
    assert "LLM" in refused(space.reflect, "Where do I work?").message
    assert called | {"reflect"} == {name for name in vars(SpaceOperations) if not name.startswith("_")}


def test_an_export_is_restored_whole(new_space):
    first, second, backup = new_space(), new_space(), io.BytesIO()
    lines = "".join(f'{{"id": {n}, "role": "tool", "text": "Reading {n}", "pad": "{"x" * 9000}"}}\n' for n in range(20))
    assert first.import_from(io.BytesIO(lines.encode()))["stored"] == 20
    first.export_to(backup)
    backup.seek(0)
    assert second.import_from(backup)["stored"] == 20
    page = second.memories(limit=15)
    assert len({*texts(page["memories"]), *texts(second.memories(cursor=page["next"])["memories"])}) == 20
    assert refused(first.export_to, io.BytesIO(), filter={"since": "someday"}).field == "since"
    assert refused(first.import_from, io.StringIO(lines)).field == "file"


@pytest.mark.parametrize("name", ["project:github.com/mill/wheel", "a?b#c%2F", "家", "../x"])
def test_a_space_can_have_any_name(client, name):
    client.space(name).remember("I like tea")
    assert name in [space["name"] for space in client.spaces()["spaces"]]


def test_a_time_keeps_its_offset(space):
    said = datetime(2026, 3, 1, 9, 30, tzinfo=timezone(timedelta(hours=2)))
    assert space.show(space.remember("I like tea", at=said)["id"])["time"] == "2026-03-01T09:30:00+02:00"


def test_errors_carry_the_servers_code(new_space):
    space = new_space()
    error = refused(space.record, [{"text": "Fine"}, {"text": 7}])
    assert (error.code, error.field, error.status) == ("invalid_input", "messages[1].text", 400)
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)
    assert refused(space.show, "abcdef").code == "not_found"
    assert refused(space.remember, "x" * 2_000_000).code == "too_large"
    assert refused(space.remember, "Tea", importance=float("nan")).code == "invalid_input"
    assert refused(space.remember, "Tea", metadata={"raw": b"bytes"}).code == "invalid_input"
    assert refused(space.forget, ids="abcdef").field == "ids"


def test_bad_settings_are_refused_without_showing_the_token(client):
    assert refused(Client, "localhost:7411").field == "url"
    assert "tangerine" not in repr(refused(Client, token="tange\nrine tangerine"))
    assert refused(client.space, "..").field == "space"


def test_tokens(private_url, monkeypatch):
    with Client(private_url) as anyone:
        assert anyone.whoami()["token"] is None
        admin = anyone.create_token("ada", "admin", all_spaces=True)
        assert refused(anyone.spaces).code == "unauthorized"
    monkeypatch.setenv("HEIRLOOM_SERVER", private_url + "/")
    monkeypatch.setenv("HEIRLOOM_TOKEN", admin["token"] + "\n")
    with Client() as ada:
        reader = ada.create_token("ben", "read", spaces=["team"])
        with Client(token=reader["token"]) as ben:
            assert ben.space("team").recall("tea")["hits"] == []
            assert refused(ben.space("team").remember, "I like tea").code == "forbidden"
            ada.revoke_token(ben.whoami()["token"]["id"])
            assert refused(ben.whoami).code == "unauthorized"
        assert len(ada.tokens()["tokens"]) == 2


def test_a_server_that_is_away_is_unavailable():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        away = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        assert refused(Client(away).whoami).code == "unavailable"
        assert refused(asyncio.run, AsyncClient(away).whoami()).code == "unavailable"


def test_a_proxy_is_not_asked_for_this_machine_and_its_errors_are_understood(url, monkeypatch):
    class Gateway(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(502)
            self.send_header("retry-after", "3")
            self.end_headers()
            self.wfile.write(b"<h1>Bad gateway</h1>")

    with HTTPServer(("127.0.0.1", 0), Gateway) as gateway:
        threading.Thread(target=gateway.serve_forever, args=[0.01], daemon=True).start()
        proxy = f"http://127.0.0.1:{gateway.server_port}"
        error = refused(Client(proxy).whoami)
        monkeypatch.setenv("http_proxy", proxy)
        assert Client(url).whoami() == {"token": None}
        gateway.shutdown()
    assert (error.code, error.status, error.retry_after) == ("unavailable", 502, 3)


def test_methods_look_like_methods(space):
    assert list(inspect.signature(space.show).parameters) == ["id"]
    assert space.recall.__doc__.startswith("Find the memories")
    assert inspect.iscoroutinefunction(AsyncSpace.recall) and not inspect.iscoroutinefunction(Space.recall)
    assert "text" in types.Hit.__required_keys__
