#!/usr/bin/env python3
"""Times `recall` from Python on one store: in process, and over HTTP on loopback. It fails if in process is slower.

It needs `pip install ./clients/python ./crates/python`, and a binary of the same profile.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import heirloom
from throwaway import variables_of_home

WORDS = "anchor berth chart deck ebb fathom galley hull inlet jetty keel lee mast north oar port quay reef sail tide"
WARM_UP = 20


def sentence(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(WORDS.split(), k=words))


def fill(space: heirloom.Space, messages: int) -> None:
    chance = random.Random(1)
    for start in range(0, messages, 1000):
        numbers = range(start, min(start + 1000, messages))
        space.record([{"id": n, "thread": n // 20, "role": "assistant", "text": sentence(chance, 15)} for n in numbers])
    space.sleep()


def measure(spaces: dict[str, heirloom.Space], queries: int) -> dict[str, list[float]]:
    """Each query goes to both, in a random order, so that a busy machine slows them alike."""
    chance = random.Random(2)
    milliseconds: dict[str, list[float]] = {name: [] for name in spaces}
    for _ in range(WARM_UP + queries):
        query = sentence(chance, 6)
        found = []
        for name in chance.sample(list(spaces), len(spaces)):
            started = time.perf_counter()
            hits = spaces[name].recall(query, peek=True)["hits"]
            milliseconds[name].append((time.perf_counter() - started) * 1000)
            found.append([hit["id"] for hit in hits])
        if not found[0] or found[0] != found[1]:
            sys.exit(f"the two did not find the same hits for {query!r}")
    return {name: times[WARM_UP:] for name, times in milliseconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/heirloom")
    parser.add_argument("--messages", type=int, default=1000)
    parser.add_argument("--queries", type=int, default=300)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = Path(folder, "memory.db")
        variables = variables_of_home(Path(folder)) | {"HEIRLOOM_LOG_REQUESTS": "false"}
        command = [arguments.binary, "--db", db, "serve", "--json", "--listen", "127.0.0.1:0"]
        with heirloom.open(db, model_dir=variables["HEIRLOOM_MODEL_DIR"]) as store:
            fill(store.space(), arguments.messages)
            with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
                try:
                    assert server.stdout
                    client = heirloom.Client(json.loads(server.stdout.readline())["url"], token="")
                    times = measure({"in process": store.space(), "over HTTP": client.space()}, arguments.queries)
                finally:
                    server.terminate()
    for name, milliseconds in times.items():
        slow = statistics.quantiles(milliseconds, n=20)[-1]
        print(f"{name}: median {statistics.median(milliseconds):.2f} ms, 95th percentile {slow:.2f} ms")
    if statistics.median(times["in process"]) > statistics.median(times["over HTTP"]):
        sys.exit("recall is slower in process")


if __name__ == "__main__":
    main()
