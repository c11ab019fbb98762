#!/usr/bin/env python3
"""Builds an archive and a wheel that carry the binary, for this machine's platform, and prints their paths.

With --python it also builds the two wheels of the Python API, which takes `pip install hatchling maturin`.

HEIRLOOM_BIN names a binary to pack instead of building one. The same binary always gives the same bytes.
"""

import argparse
import base64
import gzip
import hashlib
import io
import json
import os
import platform
import re
import stat
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DASHBOARD_LICENCES = ROOT / "crates/server/dashboard/dist/vendor/licenses.txt"
PROGRAM = "heirloom.exe" if sys.platform == "win32" else "heirloom"


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def binary() -> Path:
    if named := os.environ.get("HEIRLOOM_BIN"):
        return Path(named).resolve()
    lines = output("cargo", "build", "--release", "--locked", "--package=heirloom-cli", "--message-format=json")
    return next(Path(path) for line in lines.splitlines() if (path := json.loads(line).get("executable")))


def notices(target: str, package: str = "heirloom-cli", features: str = "") -> bytes:
    """The licences of the libraries that are in the binary, most of which ask to be passed on with it."""
    flags = ["--locked", f"--features={features}"]
    metadata = json.loads(output("cargo", "metadata", *flags, "--format-version=1", "--filter-platform", target))
    tree = output("cargo", "tree", *flags, "--package", package, "--edges=normal", "--prefix=none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    users: dict[str, list[str]] = {}
    for crate in metadata["packages"]:
        if crate["source"] and (name := f"{crate['name']} v{crate['version']}") in linked:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            files = [
                file for file in files if re.match("licen[cs]e|copying|notice", file.name, re.I) and file.is_file()
            ]
            for text in [file.read_text("utf-8", "replace").strip() for file in files] or [str(crate["license"])]:
                users.setdefault(text, []).append(name)
    users[DASHBOARD_LICENCES.read_text("utf-8").strip()] = ["The dashboard's libraries and fonts"]
    return "".join(f"=== {', '.join(names)}\n\n{text}\n\n" for text, names in users.items()).encode()


def platform_tag(program: bytes) -> str:
    machine = platform.machine().lower()
    if sys.platform == "win32":
        return f"win_{machine}"
    if sys.platform == "darwin":
        return f"macosx_11_0_{machine}"
    # pip then refuses the wheel where the C library is too old to start it.
    minors = [int(minor) for minor in re.findall(rb"\0GLIBC_2\.(\d+)", program)]
    return f"manylinux_2_{max(17, *minors)}_{machine}" if minors else f"linux_{machine}"


def mode(name: str) -> int:
    return 0o755 if name.endswith(f"/{PROGRAM}") else 0o644


def write_archive(path: Path, files: dict[str, bytes]) -> None:
    with gzip.GzipFile(path, "wb", compresslevel=6, mtime=0) as zipped, tarfile.open(fileobj=zipped, mode="w") as tar:
        for name, contents in files.items():
            entry = tarfile.TarInfo(f"{path.name.removesuffix('.tar.gz')}/{name}")
            entry.size, entry.mode = len(contents), mode(entry.name)
            tar.addfile(entry, io.BytesIO(contents))


def write_wheel(path: Path, program: bytes, licences: dict[str, bytes]) -> None:
    name, version, tag = path.stem.split("-", 2)
    info = f"{name}-{version}.dist-info"
    metadata = [
        "Metadata-Version: 2.4",
        "Name: heirloom-cli",
        f"Version: {version}",
        "Summary: The heirloom command: long-term memory for AI agents",
        "License-Expression: Apache-2.0",
        *(f"License-File: {licence}" for licence in licences),
    ]
    files = {
        f"{name}-{version}.data/scripts/{PROGRAM}": program,
        **{f"{info}/licenses/{licence}": text for licence, text in licences.items()},
        f"{info}/METADATA": "\n".join([*metadata, ""]).encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: heirloom\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    record = "".join(f"{file},sha256={digest(contents)},{len(contents)}\n" for file, contents in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    with zipfile.ZipFile(path, "w") as wheel:
        for file, contents in files.items():
            entry = zipfile.ZipInfo(file)
            entry.external_attr = (stat.S_IFREG | mode(file)) << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)


def digest(contents: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")


def build(folder: Path) -> tuple[Path, Path]:
    path = binary()
    program, version = path.read_bytes(), output(path, "--version").split()[-1]
    target = output("rustc", "--print", "host-tuple").strip()
    licences = {"LICENSE": (ROOT / "LICENSE").read_bytes(), "THIRD-PARTY.txt": notices(target)}
    pages = [ROOT / "README.md", *sorted(page for page in (ROOT / "docs").rglob("*") if page.is_file())]
    manual = {page.relative_to(ROOT).as_posix(): page.read_bytes() for page in pages}

    folder.mkdir(parents=True, exist_ok=True)
    archive = folder / f"heirloom-{version}-{target}.tar.gz"
    wheel = folder / f"heirloom_cli-{version}-py3-none-{platform_tag(program)}.whl"
    write_archive(archive, {PROGRAM: program, **licences, **manual})
    write_wheel(wheel, program, licences)
    return archive, wheel


def build_python(folder: Path) -> list[Path]:
    target = output("rustc", "--print", "host-tuple").strip()
    licences = notices(target, "heirloom-python", "heirloom-python/module")
    (ROOT / "crates/python/licenses/THIRD-PARTY.txt").write_bytes(licences)
    client = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(client, cwd=ROOT / "clients/python", check=True, stdout=sys.stderr)
    output(sys.executable, "-m", "maturin", "build", "--release", "-m", "crates/python/Cargo.toml", "--out", folder)
    return [*folder.glob("heirloom_client-*.whl"), *folder.glob("heirloom_engine-*.whl")]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "target/dist")
    parser.add_argument("--python", action="store_true", help="also build heirloom-client and heirloom-engine")
    arguments = parser.parse_args()
    destination = arguments.folder.resolve()
    packages = [*build(destination), *(build_python(destination) if arguments.python else [])]
    sums = (f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in packages)
    (destination / "SHA256SUMS").write_text("".join(sums))
    print(*packages, sep="\n")
