"""Compares the local model with onnxruntime, on one thread and in alternating rounds.

    cargo build --release -p heirloom-embed --example speed
    python scripts/embedding_speed.py target/release/examples/speed MODEL_DIR TEXT_FILE

The file has one text a line: a query, then a batch. Needs what reference_vectors.py needs, and onnx.
"""

import re
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import quantize_dynamic
from tokenizers import Tokenizer

ROUNDS = 3


def own(arguments: list[str], precision: str) -> tuple[float, float]:
    """Milliseconds for the query and texts a second, tokenizing included."""
    output = subprocess.check_output([*arguments, precision, "1"], text=True)
    figures = dict(re.findall(r"^(\w+): ([\d.]+)", output, re.MULTILINE))
    return float(figures["query"]), float(figures["batch"])


def onnx(model: str, texts: list[list[int]]) -> tuple[float, float]:
    """The same without tokenizing, with the batch sorted by length and cut to the size that runs fastest."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)

    def seconds(texts: list[list[int]], size: int, rounds: int) -> float:
        feeds = []
        for start in range(0, len(texts), size):
            group = texts[start : start + size]
            ids = np.array([text + [0] * (len(group[-1]) - len(text)) for text in group], dtype=np.int64)
            feeds.append({"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": np.zeros_like(ids)})
        return min(timeit.repeat(lambda: [session.run(None, feed) for feed in feeds], number=1, repeat=rounds))

    batch = sorted(texts[1:], key=len)
    return seconds(texts[:1], 1, 50) * 1e3, len(batch) / min(seconds(batch, size, 2) for size in (1, 4, 16))


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    texts = [tokenizer.encode(line).ids for line in Path(sys.argv[3]).read_text(encoding="utf-8").splitlines()]
    print(f"query of {len(texts[0])} tokens, {len(texts) - 1} texts of {np.mean([len(t) for t in texts[1:]]):.0f}")
    f32 = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    with tempfile.TemporaryDirectory() as folder:
        int8 = f"{folder}/int8.onnx"
        quantize_dynamic(f32, int8, per_channel=True, reduce_range=True)
        rounds = [
            [own(sys.argv[1:], "int8"), onnx(int8, texts), own(sys.argv[1:], "f32"), onnx(f32, texts)]
            for _ in range(ROUNDS)
        ]
    for name, results in zip(
        ["own int8", "onnxruntime int8", "own f32", "onnxruntime f32"], zip(*rounds, strict=True), strict=True
    ):
        queries, batches = zip(*results, strict=True)
        print(f"{name}: query {min(queries):.2f} ms, {max(batches):.0f} texts/s")


if __name__ == "__main__":
    main()
