"""Drives the real Claude Code and Codex, without a terminal and against the mock model."""

import json
import subprocess
import threading
from abc import ABC, abstractmethod
from pathlib import Path

from .home import PATIENCE_SECONDS, Home
from .model import Json, MockModel, Reply


class Host(ABC):
    name: str

    def __init__(self, home: Home, model: MockModel) -> None:
        self.home = home
        self.model = model

    def set_up(self, *flags: str) -> Json:
        """Runs `heirloom setup`, and does what it leaves to the user."""
        return self.home.heirloom("setup", self.name, *flags)

    @abstractmethod
    def say(self, prompt: str, folder: Path, conversation: str | None = None) -> str:
        """Takes one turn in a new conversation, or in the given one. Returns the conversation's id."""

    @abstractmethod
    def compact(self, folder: Path, conversation: str) -> None:
        """Has the host put a summary in place of a conversation, and then takes one more turn in it."""

    @abstractmethod
    def transcripts(self) -> Path:
        """The folder in which the host keeps its conversations."""

    @abstractmethod
    def writing(self, file: Path, text: str) -> Reply:
        """What a model answers to have this host write a file."""

    @abstractmethod
    def running(self, command: str) -> Reply:
        """What a model answers to have this host run a command."""

    @abstractmethod
    def delegating(self, task: str) -> list[Reply]:
        """What a model answers to have this host give a task to a subagent, and wait for it."""


class ClaudeCode(Host):
    name = "claude-code"

    def run(self, arguments: list[str], folder: Path) -> str:
        return self.home.run(
            [str(self.home.package_file("@anthropic-ai/claude-code-*/claude")), *arguments],
            folder,
            ANTHROPIC_BASE_URL=self.model.url,
            ANTHROPIC_API_KEY="not-a-key",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
            DISABLE_TELEMETRY="1",
            DISABLE_AUTOUPDATER="1",
        )

    def say(self, prompt: str, folder: Path, conversation: str | None = None) -> str:
        resume = ["--resume", conversation] if conversation else []
        flags = ["--allowedTools", "Write,Bash(touch:*)", "--permission-mode", "default", "--output-format", "json"]
        return str(json.loads(self.run(["-p", prompt, *flags, *resume], folder))["session_id"])

    def compact(self, folder: Path, conversation: str) -> None:
        self.say("/compact", folder, conversation)
        self.say("Go on.", folder, conversation)

    def transcripts(self) -> Path:
        return self.home.path / ".claude/projects"

    def writing(self, file: Path, text: str) -> Reply:
        return Reply(tool="Write", input={"file_path": str(file), "content": text})

    def running(self, command: str) -> Reply:
        return Reply(tool="Bash", input={"command": command})

    def delegating(self, task: str) -> list[Reply]:
        return [
            Reply(tool="Agent", input={"description": "A task", "prompt": task, "subagent_type": "general-purpose"})
        ]


class Codex(Host):
    name = "codex"

    def __init__(self, home: Home, model: MockModel) -> None:
        super().__init__(home, model)
        self.program = str(home.package_file("@openai/codex-*/vendor/*/*/codex"))
        self.settings = home.write(
            ".codex/config.toml",
            f"""model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
sandbox_mode = "danger-full-access" # The script's commands are the test's own, and containers lack a sandbox.

[analytics]
enabled = false

[features]
plugins = false

[model_providers.mock]
name = "mock"
base_url = "{model.url}/v1"
wire_api = "responses"
""",
        )

    def set_up(self, *flags: str) -> Json:
        report = super().set_up(*flags)
        self.trust_hooks()
        return report

    def trust_hooks(self) -> None:
        """What approving them in `/hooks` does."""
        listed = self.ask_app_server("hooks/list", {"cwds": [str(self.home.path)]})
        with self.settings.open("a") as settings:
            for hook in listed["data"][0]["hooks"]:
                if json.dumps(hook["key"]) not in self.settings.read_text():
                    settings.write(f"\n[hooks.state.{json.dumps(hook['key'])}]\n")
                    settings.write(f'trusted_hash = "{hook["currentHash"]}"\n')

    def ask_app_server(self, method: str, parameters: Json) -> Json:
        messages: list[Json] = [
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "tests", "version": "1"}}},
            {"method": "initialized"},
            {"id": 2, "method": method, "params": parameters},
        ]
        pipe, home = subprocess.PIPE, self.home
        command = [self.program, "app-server"]
        with subprocess.Popen(command, cwd=home.path, env=home.environment, stdin=pipe, stdout=pipe) as server:
            assert server.stdin and server.stdout
            watchdog = threading.Timer(PATIENCE_SECONDS, server.kill)
            watchdog.start()
            try:
                server.stdin.write("".join(json.dumps(message) + "\n" for message in messages).encode())
                server.stdin.flush()
                result: Json = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)["result"]
                return result
            finally:
                watchdog.cancel()
                server.kill()

    def say(self, prompt: str, folder: Path, conversation: str | None = None) -> str:
        resume = ["resume", conversation] if conversation else []
        events = self.home.run([self.program, "exec", "--skip-git-repo-check", "--json", *resume, prompt], folder)
        return str(json.loads(events.splitlines()[0])["thread_id"])

    def compact(self, folder: Path, conversation: str) -> None:
        # The mock says that each answer took more tokens than this.
        limit = ["--config", "model_auto_compact_token_limit=5"]
        self.home.run([self.program, *limit, "exec", "--skip-git-repo-check", "resume", conversation, "Go on."], folder)
        assert any('"type":"compacted"' in file.read_text() for file in self.transcripts().rglob("*.jsonl"))

    def transcripts(self) -> Path:
        return self.home.path / ".codex/sessions"

    def writing(self, file: Path, text: str) -> Reply:
        patch = f"*** Begin Patch\n*** Add File: {file}\n+{text}\n*** End Patch"
        return self.running(f"apply_patch <<'PATCH'\n{patch}\nPATCH")

    def running(self, command: str) -> Reply:
        return Reply(tool="exec_command", input={"cmd": command, "login": False})

    def delegating(self, task: str) -> list[Reply]:
        spawn = Reply(tool="spawn_agent", namespace="multi_agent_v1", input={"message": task})
        # The script cannot wait for the subagent by its id, so whichever of the two asks next is given a pause.
        return [spawn, self.running("sleep 8"), self.running("sleep 8")]
