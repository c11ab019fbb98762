"""Makes the vectors that the local model's forward pass is tested against, with onnxruntime.

Needs numpy, onnxruntime, huggingface_hub and tokenizers 0.23. Run it from anywhere.
"""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

FIXTURE = Path(__file__).resolve().parent.parent / "crates/embed/tests/embed/reference.jsonl"
TEXTS = [
    "Where did I leave the spare key?",
    "",
    "Zoë's café in São Paulo serves crème brûlée until 22:30 — bring cash.",
    "The retry loop in src/net/backoff.rs panics when MAX_DELAY_MS is 0.",
    "我的猫叫小白 🐈 and she hates the vacuum cleaner",
    " ".join(f"On day {day} we walked along the river and counted the herons." for day in range(40)),
]


def rounded(vector: np.ndarray) -> list[float]:
    """The vector at length 1, to six decimals."""
    return [round(float(value), 6) for value in vector / np.linalg.norm(vector)]


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    session = onnxruntime.InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"))
    with FIXTURE.open("w", encoding="utf-8", newline="\n") as fixture:
        for text in TEXTS:
            ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            states = session.run(None, inputs)[0][0]
            own = states[1:-1]
            case = {
                "text": text,
                "tokens": len(own),
                "vector": rounded(states.mean(axis=0)),
                "last_token": rounded(own[-1]) if len(own) else None,
            }
            print(json.dumps(case, ensure_ascii=False, separators=(",", ":")), file=fixture)


if __name__ == "__main__":
    main()
