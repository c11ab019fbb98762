#!/usr/bin/env python3
"""Runs the shell examples of the README and docs/, each page in an empty home, and checks the pages' links.

check_docs.toml marks the commands that cannot run, and gives pages the files that they assume. On a page with
`compare_output`, each command of a `console` block must print the lines that follow it, apart from ids and scores.
HEIRLOOM_BIN names a binary to use instead of building one.
"""

import argparse
import difflib
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import textwrap
import tomllib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import package
from package import ROOT
from throwaway import expect, variables_of_home

RULES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)
# A loop, a command with a here-document, or a single line.
SHELL_COMMAND = re.compile(r"^for .*?^done$|^[^\n]*<<'END'\n.*?^END$|^[^#\n][^\n]*", re.M | re.S)
CONSOLE_COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.M)
ID_OR_SCORE = re.compile(r"\b[0-9a-f]{8}\b|^[01]\.\d\d\b", re.M)
USUAL_ADDRESS = "127.0.0.1:7411"
PRELUDE = """set -euo pipefail
curl() { command curl --fail-with-body --silent --show-error --noproxy '*' "$@"; }
started() { until [ -s "$1" ] || ! kill -0 $!; do sleep 0.05; done; cat "$1"; kill -0 $!; }
"""


class Example(NamedTuple):
    command: str
    output: str | None = None


def examples(page: Path) -> Iterator[Example]:
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        lines = textwrap.dedent(block).replace("\\\n", " ")
        if language == "console":
            yield from (Example(command, output) for command, output in CONSOLE_COMMAND.findall(lines))
        elif language in ("sh", "bash", "shell"):
            yield from map(Example, SHELL_COMMAND.findall(lines))


def matches(patterns: list[str], command: str) -> bool:
    return any(re.search(pattern, command) for pattern in patterns)


def only_parsed(command: str) -> str:
    """Heirloom still refuses an unknown command or flag when `--help` comes last."""
    words = shlex.shlex(command, posix=True, punctuation_chars=True)
    words.whitespace_split = True
    listed = list(words)
    end = next((at for at, word in enumerate(listed) if word in ("|", ">", "<", "&&", "&", ";", "--")), len(listed))
    return shlex.join([*listed[:end], "--help"]) + " >/dev/null"


def script(page: Path, address: str, counts: Counter[str]) -> Iterator[str]:
    rules = RULES["pages"].get(page.relative_to(ROOT).as_posix(), {})
    listed = list(examples(page))
    for pattern in rules.get("not_run", []):
        expect(any(re.search(pattern, command) for command, _ in listed), f"{page} no longer has {pattern}")
    yield PRELUDE + rules.get("before", "")
    for number, (command, output) in enumerate(listed):
        yield f"echo {shlex.quote('$ ' + command)}"
        if matches(RULES["not_run"] + rules.get("not_run", []), command):
            is_ours = command.startswith("heirloom ")
            counts["only parsed" if is_ours else "not run"] += 1
            yield only_parsed(command) if is_ours else ""
            continue
        expect(matches(RULES["run"], command), f"{page}: say in check_docs.toml whether this can run: {command}")
        counts["run"] += 1
        for placeholder, value in {USUAL_ADDRESS: address, **rules.get("placeholders", {})}.items():
            command = re.sub(rf"\b{re.escape(placeholder)}\b", value, command)
        if matches(RULES["keeps_running"], command):
            yield f"{{ {command.removesuffix('&')}\n}} >.log{number} 2>&1 &\nstarted .log{number}"
        elif output is not None and rules.get("compare_output"):
            counts["compared"] += 1
            yield f"{{ {command}\n}} >~/.output{number}"
        else:
            yield command


def wrong_outputs(page: Path, home: Path) -> Iterator[str]:
    for number, (command, output) in enumerate(examples(page)):
        file = home / f".output{number}"
        if output is None or not file.exists():
            continue
        documented = ID_OR_SCORE.sub("*", output).splitlines()
        printed = ID_OR_SCORE.sub("*", file.read_text("utf-8")).splitlines()
        if printed != documented:
            difference = "\n".join(difflib.unified_diff(documented, printed, "documented", "printed", lineterm=""))
            yield f"{page}: the output of `{command}` differs:\n{difference}"


def check_commands(page: Path, binary: Path) -> tuple[Counter[str], list[str]]:
    # The usual port may be that of the developer's own server.
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    counts: Counter[str] = Counter()
    text = "\n".join(script(page, address, counts))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, tempfile.TemporaryFile("w+") as log:
        home = Path(folder)
        (home / ".local/bin").mkdir(parents=True)
        (home / ".local/bin/heirloom").symlink_to(binary)
        variables = variables_of_home(home) | {"HEIRLOOM_LISTEN": address, "BROWSER": "true"}
        variables["PATH"] = f"{home}/.local/bin:{os.defpath}"
        shell = subprocess.Popen(
            ["bash", "-c", text],
            cwd=home,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,
        )
        with suppress(subprocess.TimeoutExpired):
            shell.wait(300)
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
        log.seek(0)
        if shell.wait() != 0:
            return counts, [f"{page}: the last of these failed:\n{log.read()[-2000:]}"]
        return counts, list(wrong_outputs(page, home))


def broken_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: the link to {path}#{anchor} leads nowhere"


def anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    every = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/**/*.md")), ROOT / "examples/README.md"]
    parser.add_argument("pages", nargs="*", type=lambda name: Path(name).resolve(), default=every)
    pages, binary = parser.parse_args().pages, package.binary()
    faults, total = [fault for page in pages for fault in broken_links(page)], Counter[str]()
    with ThreadPoolExecutor(2) as threads:
        for counts, failed in threads.map(lambda page: check_commands(page, binary), pages):
            total += counts
            faults += failed
    print(f"Commands in {len(pages)} pages:", ", ".join(f"{count} {fate}" for fate, count in sorted(total.items())))
    sys.exit("\n\n".join(faults) or None)


if __name__ == "__main__":
    main()
