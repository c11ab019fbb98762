#!/usr/bin/env python3
"""Installs Heirloom in each way that docs/install.md gives, outside the checkout and in an empty home.

archive, wheel  build the package, install it and run `demo`
service         have systemd-analyze and plistlib read what `service install` writes
cargo           `cargo install --git` of HEAD, then `demo`; a whole build, unless CARGO_TARGET_DIR or
                CARGO_BUILD_BUILD_DIR names one to reuse
deploy          have dockerfile-utils and docker-compose read deploy/

The first three are the default. HEIRLOOM_BIN names a binary for them instead of building one.
"""

import argparse
import functools
import json
import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import package
from package import ROOT
from throwaway import expect, variables_of_home


def run(home: Path, *command: str | Path, **variables: str) -> str:
    ran = subprocess.run(command, cwd=home, env=variables_of_home(home) | variables, capture_output=True, text=True)
    expect(ran.returncode == 0, f"{command} failed:\n{ran.stdout}{ran.stderr}")
    return ran.stdout


def demo(home: Path, program: Path) -> None:
    shown = json.loads(run(home, program, "--json", "demo"))
    expect(all(answer["hits"] for answer in shown["answers"]) and shown["change"], f"the demo found nothing: {shown}")


@functools.cache
def built(folder: Path) -> tuple[Path, Path]:
    return package.build(folder / "dist")


def archive(home: Path) -> None:
    run(home, "tar", "-xzf", built(home.parent)[0])
    demo(home, next(home.glob("heirloom-*/heirloom")))


def wheel(home: Path) -> None:
    run(home, sys.executable, "-m", "venv", "--without-pip", "venv")
    pip = [sys.executable, "-m", "pip", "--python", "venv/bin/python", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", "--no-index", built(home.parent)[1]], cwd=home, check=True)
    demo(home, home / "venv/bin/heirloom")


def cargo(home: Path, debug: bool) -> None:
    folders = ["CARGO_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"]
    variables = os.environ | {name: os.path.abspath(os.environ[name]) for name in folders if os.environ.get(name)}
    source = ["--git", ROOT.as_uri(), "--rev", package.output("git", "rev-parse", "HEAD").strip()]
    command = ["cargo", "install", "--locked", *source, "--root", str(home), *["--debug"] * debug, "heirloom-cli"]
    subprocess.run(command, cwd=home, env=variables, check=True)
    demo(home, home / "bin/heirloom")


def service(home: Path) -> None:
    awkward = """a b%h$HOME;&<é>"""
    for name in [awkward, awkward + "'\"\\n"]:
        program, db, data = home / name / "heirloom", f"{home}/{awkward}'\"\\.db", f"{home}/{name}/data"
        program.parent.mkdir()
        shutil.copy(package.binary(), program)
        install = functools.partial(run, home, program, "--json", "--db", db, "service", "install", XDG_DATA_HOME=data)
        command = [str(program), "serve", f"--db={db}"]

        agent = plistlib.loads(Path(json.loads(install("--manager=launchd"))["file"]).read_bytes())
        expect(agent["ProgramArguments"] == command, f"launchd would run {agent['ProgramArguments']}")
        # The service also keeps this machine's certificate settings, if it has any.
        given = {key: value for key, value in agent["EnvironmentVariables"].items() if not key.startswith("SSL_CERT_")}
        expect(given == {"XDG_DATA_HOME": data}, f"launchd would be given {agent}")

        unit = json.loads(install("--manager=systemd"))["file"]
        verify = ["systemd-analyze", "--user", "verify", "--man=no", "--generators=no", unit]
        # At this level it prints the unit as it understood it, with the command quoted for a shell.
        understood = run(home, *verify, XDG_RUNTIME_DIR=str(home), SYSTEMD_LOG_LEVEL="debug")
        lines = re.findall(r"Command Line: (.*)", understood)
        words = shlex.split(lines[0].replace("\\$", "$"))
        expect(words[-len(command) :] == command, f"systemd would run {words}")
        expect(f"Environment: XDG_DATA_HOME={data}\n" in understood, f"systemd would be given:\n{understood}")


def deploy(home: Path) -> None:
    subprocess.run(
        ["npx", "--yes", "dockerfile-utils@0.16.3", "lint", ROOT / "deploy/Dockerfile"], cwd=home, check=True
    )
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    run(home, *compose, "--file", ROOT / "deploy/compose.yaml", "config", POSTGRES_PASSWORD="example")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["archive", "wheel", "service"])
    parser.add_argument("--debug", action="store_true", help="for `cargo`: build without optimisation")
    arguments = parser.parse_args()
    checks = {check.__name__: check for check in [archive, wheel, service, deploy]}
    checks["cargo"] = lambda home: cargo(home, arguments.debug)
    if unknown := set(arguments.parts) - set(checks):
        parser.error(f"there is no part {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        for part in dict.fromkeys(arguments.parts):
            home = Path(folder, part).resolve()
            home.mkdir()
            try:
                checks[part](home)
            except FileNotFoundError as missing:
                sys.exit(f"{part}: {missing.filename} is missing; install it, or name only the other parts")
            print(f"{part}: passed", flush=True)


if __name__ == "__main__":
    main()
