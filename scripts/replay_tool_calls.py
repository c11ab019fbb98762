#!/usr/bin/env python3
"""Measures how often the hook before a tool call speaks, and how much processor time it takes.

It imports a folder of one project's Claude Code or Codex transcripts into a temporary home. It then sends their
commands and edits to the hook in order, each conversation under a session id of its own. Every rule is therefore known
from the first conversation on.
"""

import argparse
import json
import resource
import statistics
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from throwaway import variables_of_home

Json = dict[str, Any]
# The tools that `setup` has Claude Code call the hook for.
GOVERNED_TOOLS = {"Bash", "PowerShell", "Edit", "MultiEdit", "Write", "NotebookEdit"}


def call(tool: str, arguments: Json) -> Json:
    return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments}


def events_in(transcript: Path) -> Iterator[tuple[str, Json]]:
    """Each tool call and each compaction, with the host that would send it."""
    common: Json = {"session_id": str(uuid.uuid4()), "transcript_path": str(transcript)}
    compaction = {"hook_event_name": "SessionStart", "source": "compact"}
    for line in transcript.read_text(encoding="utf-8", errors="replace").split("\n"):
        row = json.loads(line or "{}")
        payload = row.get("payload", {})
        if folder := row.get("cwd") or payload.get("cwd"):
            common["cwd"] = folder
        if row.get("subtype") == "compact_boundary":
            yield "claude-code", common | compaction
        elif row.get("type") == "compacted":
            yield "codex", common | compaction
        elif row.get("type") == "assistant":
            for block in row["message"]["content"]:
                if block["type"] == "tool_use" and block["name"] in GOVERNED_TOOLS:
                    yield "claude-code", common | call(block["name"], block["input"])
        elif payload.get("name") == "exec_command":
            yield "codex", common | call("Bash", {"command": json.loads(payload["arguments"])["cmd"]})
        elif payload.get("name") == "apply_patch":
            yield "codex", common | call("apply_patch", {"command": payload["input"]})


def milliseconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1000


def replay(binary: str, transcripts: list[Path], variables: dict[str, str]) -> Iterator[Json]:
    for transcript in transcripts:
        for host, event in events_in(transcript):
            before = milliseconds_of_children()
            command = [binary, "hook", host]
            answer = subprocess.run(command, input=json.dumps(event).encode(), env=variables, stdout=subprocess.PIPE)
            if event["hook_event_name"] == "PreToolUse":
                yield event | {"answer": answer.stdout.decode(), "milliseconds": milliseconds_of_children() - before}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcripts", type=Path, help="a folder of .jsonl files")
    parser.add_argument("--binary", default="target/release/heirloom")
    parser.add_argument("--log", type=Path, help="write each call here, with its answer")
    arguments = parser.parse_args()
    transcripts = sorted(arguments.transcripts.glob("*.jsonl"))
    with tempfile.TemporaryDirectory() as home:
        # A hook that ran out of time would count as silent.
        variables = variables_of_home(Path(home)) | {"HEIRLOOM_HOOK_DEADLINE": "60s"}
        subprocess.run([arguments.binary, "import", arguments.transcripts], env=variables, check=True)
        calls = list(replay(arguments.binary, transcripts, variables))
    if arguments.log:
        arguments.log.write_text("".join(json.dumps(each) + "\n" for each in calls))
    spoken = sum(bool(each["answer"]) for each in calls)
    times = [each["milliseconds"] for each in calls]
    slow = statistics.quantiles(times, n=100)[-1]
    print(f"it spoke at {spoken} of {len(calls)} calls ({spoken / len(calls):.1%}) in {len(transcripts)} conversations")
    print(f"processor time: mean {statistics.mean(times):.1f} ms, 99th percentile {slow:.1f} ms")


if __name__ == "__main__":
    main()
