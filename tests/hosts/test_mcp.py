"""The official MCP client, on both transports and in both generations of the protocol."""

import asyncio
import json
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import Literal

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from support.home import Home
from support.hosts import ClaudeCode
from support.model import Json, MockModel, Reply

Mode = Literal["auto", "legacy"]
VERSIONS: dict[Mode, str] = {"auto": "2026-07-28", "legacy": "2025-11-25"}
READING = {"recall", "conversation", "history", "profile", "graph"}


@pytest.fixture
def url(home: Home) -> Iterator[str]:
    command = [str(home.binary), "--json", "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=home.environment, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield json.loads(server.stdout.readline())["url"] + "/mcp"
        finally:
            server.kill()


def token(home: Home, access: str) -> str:
    return str(home.heirloom("token", "create", "oda", "--access", access, "--space", "mill")["token"])


@asynccontextmanager
async def over_http(url: str, secret: str, mode: Mode) -> AsyncIterator[Client]:
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


async def use_every_tool(client: Client, mode: Mode) -> None:
    called = set()

    async def call(tool: str, **arguments: object) -> Json:
        called.add(tool)
        result = await client.call_tool(tool, arguments)
        assert not result.is_error, result
        answer: Json = result.structured_content
        assert [json.loads(block.text) for block in result.content if block.type == "text"] == [answer]
        return answer

    async def found(query: str) -> list[str]:
        return [hit["text"] for hit in (await call("recall", query=query))["hits"]]

    assert client.protocol_version == VERSIONS[mode]
    tools = (await client.list_tools()).tools
    hints = {tool.name: tool.annotations for tool in tools if tool.annotations and tool.description}
    assert {name for name, hint in hints.items() if hint.read_only_hint} == READING
    assert {name for name, hint in hints.items() if hint.destructive_hint} == {"forget", "settle"}

    old = await call("remember", text="I live in Tartu.")
    new = await call("remember", text="I live in Ghent.", replaces=old["id"], pin=True)
    assert await found("Where do I live?") == ["I live in Ghent."]
    assert (await call("recall", query="Ghent", until="2001-01-01"))["hits"] == []
    assert (await call("conversation", id=new["id"]))["memory"]["text"] == "I live in Ghent."
    assert [fact["text"] for fact in (await call("profile"))["facts"]] == ["I live in Ghent."]
    assert [edge["predicate"] for edge in (await call("graph", entity="Ghent"))["relations"]] == ["lives_in"]
    versions = (await call("history", id=new["id"]))["versions"]
    assert [(version["id"], version["status"]) for version in versions] == [
        (old["id"], "replaced"),
        (new["id"], "current"),
    ]

    doubted = await call("remember", text="Maybe I live in Porto.")
    assert [pair["later"]["id"] for pair in (await call("history"))["disputed"]] == [doubted["id"]]
    await call("settle", id=new["id"], other=doubted["id"], decision="keep")
    assert (await call("history"))["disputed"] == []

    assert (await call("forget", ids=[new["id"]]))["forgotten"] == [new["id"]]
    assert "I live in Ghent." not in await found("Ghent")
    assert (await client.call_tool("recall", {"limit": 3})).is_error
    assert called == {tool.name for tool in tools}


@pytest.mark.parametrize("mode", VERSIONS)
def test_every_tool_on_stdio(home: Home, mode: Mode) -> None:
    entry = home.heirloom("setup", "mcp")["mcpServers"]["heirloom"]

    async def run() -> None:
        server = StdioServerParameters(**entry, env=home.environment, cwd=home.project("shop"))
        async with Client(server, mode=mode) as client:
            await use_every_tool(client, mode)

    asyncio.run(run())


@pytest.mark.parametrize("mode", VERSIONS)
def test_every_tool_over_http(home: Home, url: str, mode: Mode) -> None:
    async def run() -> None:
        async with over_http(url, token(home, "write"), mode) as client:
            await use_every_tool(client, mode)

    asyncio.run(run())
    assert {fact["author"] for fact in home.heirloom("facts", "--all", "--space", "mill")["facts"]} == {"oda"}


def test_http_keeps_to_the_servers_permissions(home: Home, url: str) -> None:
    def status(address: str, **headers: str) -> int:
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        headers["accept"] = "application/json, text/event-stream"
        return httpx2.post(address, json=request, headers=headers).status_code

    assert status(url) == 200
    assert status(url, origin="https://pages.example") == 403
    secret = token(home, "read")
    assert status(url) == 401
    assert status(f"{url}?space=mill", authorization=f"Bearer {secret}") == 200
    assert status(f"{url}?space=other", authorization=f"Bearer {secret}") == 403

    async def run() -> None:
        async with over_http(url, secret, "auto") as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == READING
            refused = await client.call_tool("remember", {"text": "I live in Tartu."})
            assert refused.structured_content["error"]["code"] == "forbidden"

    asyncio.run(run())
    assert home.heirloom("stats", "--space", "mill")["total"] == 0


def test_claude_code_may_remember_through_the_tool_unasked(home: Home, model: MockModel) -> None:
    claude, project = ClaudeCode(home, model), home.project("shop")
    claude.set_up()
    model.script.append(Reply(tool="mcp__heirloom__remember", input={"text": "The till runs on Alpine."}))
    claude.say("Go ahead.", project)
    assert "Alpine" in str(home.heirloom("facts", "--project", folder=project))
