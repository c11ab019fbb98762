"""Drives the real OpenClaw gateway, on loopback and against the mock model."""

import json
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .home import PATIENCE_SECONDS, Home
from .model import Json, MockModel

TOKEN = "not-a-secret"


def wait_until(is_so: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 2 * PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.25)


class OpenClaw:
    def __init__(self, home: Home, model: MockModel) -> None:
        self.home = home
        node = home.package_file("node-*/bin/node")
        (home.path / "bin/node").symlink_to(node)
        self.command = [str(node), str(home.package_file("openclaw/openclaw.mjs"))]
        self.variables = {"OPENCLAW_NO_AUTO_UPDATE": "1", "OPENCLAW_DISABLE_BONJOUR": "1", "OPENCLAW_NO_RESPAWN": "1"}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        provider = {"baseUrl": f"{model.url}/v1", "apiKey": "not-a-key", "api": "openai-completions"}
        settings = {
            "update": {"checkOnStart": False},
            "telemetry": {"enabled": False},
            "discovery": {"mdns": {"mode": "off"}},
            "cron": {"enabled": False},
            "browser": {"enabled": False},
            "logging": {"file": str(home.path / "openclaw.log")},
            "gateway": {
                "mode": "local",
                "bind": "loopback",
                "port": self.port,
                "auth": {"mode": "token", "token": TOKEN},
                "http": {"endpoints": {"chatCompletions": {"enabled": True}}},
            },
            "models": {
                "catalogRefresh": {"enabled": False},
                "providers": {"mock": {**provider, "models": [{"id": "m", "name": "m", "contextWindow": 128000}]}},
            },
            "agents": {
                "defaults": {"model": {"primary": "mock/m"}, "skipBootstrap": True, "heartbeat": {"every": "0m"}}
            },
            "tools": {"profile": "coding"},
            # A build without optimisation on a busy machine may need more than the usual time.
            "plugins": {"entries": {"heirloom": {"config": {"timeoutMs": 14000, "debug": True}}}},
        }
        home.write(".openclaw/openclaw.json", json.dumps(settings, indent=2))

    def run(self, *arguments: str) -> str:
        return self.home.run([*self.command, *arguments], None, **self.variables)

    @contextmanager
    def gateway(self) -> Iterator[None]:
        command, environment = [*self.command, "gateway", "run"], self.home.environment | self.variables
        with subprocess.Popen(command, cwd=self.home.path, env=environment, stdin=subprocess.DEVNULL) as gateway:
            try:
                wait_until(lambda: gateway.poll() is not None or self._is_ready(), "the gateway")
                assert gateway.poll() is None, "the gateway ended"
                yield
            finally:
                gateway.terminate()
                try:
                    gateway.wait(30)
                except subprocess.TimeoutExpired:
                    gateway.kill()

    def say(self, prompt: str, session: str) -> None:
        body = {"model": "openclaw/default", "messages": [{"role": "user", "content": prompt}]}
        self._request("/v1/chat/completions", body, {"x-openclaw-session-key": f"agent:main:{session}"})

    def send(self, message: str, session: str) -> None:
        """As the web chat does, where slash commands work. It does not wait for the answer."""
        parameters = {"sessionKey": f"agent:main:{session}", "message": message, "idempotencyKey": message}
        self.run("gateway", "call", "chat.send", "--timeout", "120000", "--params", json.dumps(parameters))

    def _is_ready(self) -> bool:
        try:
            self._request("/readyz", None, {})
        except OSError:
            return False
        return True

    def _request(self, path: str, body: Json | None, headers: dict[str, str]) -> None:
        headers |= {"authorization": f"Bearer {TOKEN}", "content-type": "application/json"}
        data = json.dumps(body).encode() if body else None
        request = urllib.request.Request(f"http://127.0.0.1:{self.port}{path}", data, headers)
        with urllib.request.urlopen(request, timeout=PATIENCE_SECONDS) as response:
            response.read()
