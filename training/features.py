"""The inputs of the heads."""

import json
import os
import subprocess

import numpy as np
from corpus import FOLDER
from network import Floats

ROOT = FOLDER.parent
# A sentence's inputs end with its vector.
VECTOR_WIDTH = 384


class Features:
    """The product's own code for a head's inputs, in a process that embeds each text once."""

    def __init__(self, kind: str) -> None:
        models = os.environ.get("HEIRLOOM_MODEL_DIR", str(ROOT / "target/models"))
        command = [str(ROOT / "target/debug/examples/features"), models, kind]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def of(self, examples: list[list[str]]) -> list[Floats]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(examples).encode() + b"\n")
        self.process.stdin.flush()
        rows = []
        for _ in examples:
            count = int(np.frombuffer(self.process.stdout.read(4), np.float32)[0])
            rows.append(np.frombuffer(self.process.stdout.read(4 * count), np.float32))
        return rows
