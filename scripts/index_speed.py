#!/usr/bin/env python3
"""Times `heirloom index` on a new tree of small Markdown files, and then on the same tree unchanged."""

import argparse
import random
import subprocess
import tempfile
import time
from pathlib import Path

WORDS = "anchor berth chart deck ebb fathom galley hull inlet jetty keel lee mast north oar port quay reef sail tide"
# A file written within two seconds of a run is read again by the next.
SETTLING_SECONDS = 2.5


def write_tree(root: Path, files: int) -> None:
    choose = random.Random(1).choices
    for number in range(files):
        path = root / f"folder{number % 100}" / f"note{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# Note {number}\n\n{' '.join(choose(WORDS.split(), k=30))}\n")


def seconds_to_index(binary: str, folder: Path) -> float:
    started = time.perf_counter()
    subprocess.run([binary, "--db", folder / "memory.db", "index", folder / "tree"], check=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/heirloom")
    parser.add_argument("--files", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_tree(Path(scratch, "tree"), arguments.files)
        time.sleep(SETTLING_SECONDS)
        first, again = (seconds_to_index(arguments.binary, Path(scratch)) for _ in range(2))
    print(f"first {first:.1f} s, unchanged {again:.3f} s: {again / first:.2%}")
