#!/usr/bin/env python3
"""Times mem0 or MemPalace, for `heirloom-eval speed peers`: peers.py mem0|mempalace HISTORIES.json

Both run in this process, with no LLM and with all-MiniLM-L6-v2 on onnxruntime. Each has its keyword search switched on,
which gives it its best recall.
"""

import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HITS = 10
ENCODER_BATCH = 16
WRITE_BATCH = 64
Message = dict[str, Any]


class Encoder:
    """The sentence model, under the two method names that mem0 calls."""

    def __init__(self) -> None:
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer

        settings = SessionOptions()
        settings.intra_op_num_threads = os.cpu_count() or 1
        self.session = InferenceSession(hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"), settings)
        vocabulary = hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json")
        self.splitter = Tokenizer.from_file(vocabulary)
        self.splitter.enable_padding()
        self.splitter.enable_truncation(max_length=256)

    def forward(self, texts: list[str]) -> list[list[float]]:
        import numpy

        encodings = self.splitter.encode_batch(texts)
        inputs = {
            "input_ids": numpy.array([encoding.ids for encoding in encodings]),
            "attention_mask": numpy.array([encoding.attention_mask for encoding in encodings]),
            "token_type_ids": numpy.array([encoding.type_ids for encoding in encodings]),
        }
        states = self.session.run(None, inputs)[0]
        sums = numpy.einsum("btd,bt->bd", states, inputs["attention_mask"].astype(states.dtype))
        return (sums / numpy.linalg.norm(sums, axis=-1, keepdims=True)).tolist()

    def embed_batch(self, texts: list[str], *_: object) -> list[list[float]]:
        # Texts of like length share a pass, so that little of it is padding.
        waiting = sorted(set(texts), key=len)
        vectors: dict[str, list[float]] = {}
        while waiting:
            batch, waiting = waiting[:ENCODER_BATCH], waiting[ENCODER_BATCH:]
            vectors.update(zip(batch, self.forward(batch), strict=True))
        return [vectors[text] for text in texts]

    def embed(self, text: str, *_: object) -> list[float]:
        return self.forward([text])[0]


class Mem0:
    def __init__(self, folder: Path, encoder: Encoder) -> None:
        from fastembed import SparseTextEmbedding
        from mem0 import Memory
        from spacy.lang.en.stop_words import STOP_WORDS

        qdrant = {"path": str(folder / "qdrant"), "on_disk": True, "embedding_model_dims": 384}
        settings = {"vector_store": {"provider": "qdrant", "config": qdrant}, "history_db_path": str(folder / "log.db")}
        self.memory = Memory.from_config(settings)
        self.memory.embedding_model = encoder
        # The BM25 "model" is only a list of stop words, so it need not be downloaded.
        (folder / "english.txt").write_text("\n".join(STOP_WORDS))
        self.memory.vector_store._bm25_encoder = SparseTextEmbedding("Qdrant/bm25", specific_model_path=str(folder))

    def add(self, messages: list[Message]) -> None:
        for position, message in enumerate(messages):
            self.memory.add(line_of(message), user_id="reader", infer=False, metadata={"position": position})

    def search(self, query: str) -> list[int]:
        found = self.memory.search(query, top_k=HITS, filters={"user_id": "reader"})
        return [hit["metadata"]["position"] for hit in found["results"]]


class MemPalace:
    def __init__(self, folder: Path, encoder: Encoder) -> None:
        from chromadb.utils import embedding_functions

        # Chroma checks the names of these parameters.
        def embed(self: object, input: list[str]) -> list[list[float]]:
            return encoder.embed_batch(list(input))

        embedding_functions.ONNXMiniLM_L6_V2.__call__ = embed
        from mempalace import palace, searcher

        self.path = str(folder)
        self.collection = palace.get_collection(self.path)
        self.searcher = searcher

    def add(self, messages: list[Message]) -> None:
        for first in range(0, len(messages), WRITE_BATCH):
            positions = range(first, min(first + WRITE_BATCH, len(messages)))
            labels = [
                {"wing": "chats", "room": "all", "source_file": str(at), "filed_at": messages[at]["time"]}
                for at in positions
            ]
            texts = [line_of(messages[at]) for at in positions]
            self.collection.add(ids=list(map(str, positions)), documents=texts, metadatas=labels)

    def search(self, query: str) -> list[int]:
        found = self.searcher.search_memories(query, self.path, n_results=HITS, candidate_strategy="union")
        return [int(hit["source_file"]) for hit in found["results"]]


def line_of(message: Message) -> str:
    return f"{message.get('speaker') or message.get('role')}: {message['text']}"


def measure(name: str, histories: list[dict[str, Any]], home: Path) -> dict[str, float]:
    encoder = Encoder()

    def loaded(messages: list[Message]) -> Mem0 | MemPalace:
        folder = Path(tempfile.mkdtemp(dir=home))
        store = Mem0(folder, encoder) if name == "mem0" else MemPalace(folder, encoder)
        store.add(messages)
        return store

    # Imports and models are loaded before the clock starts.
    loaded(histories[0]["messages"][:2]).search("anything")
    importing = 0.0
    latencies = []
    recalls = []
    for history in histories:
        began = time.perf_counter()
        store = loaded(history["messages"])
        importing += time.perf_counter() - began
        for asked in history["questions"]:
            began = time.perf_counter()
            positions = store.search(asked["question"])
            latencies.append(time.perf_counter() - began)
            ids = {history["messages"][at].get("id") for at in positions[:HITS]}
            recalls.append(statistics.mean(wanted in ids for wanted in asked["evidence"]))
    return {
        "recall_at_10": statistics.fmean(recalls),
        "search_p50_ms": 1000 * statistics.median(latencies),
        "messages_per_s": sum(len(history["messages"]) for history in histories) / importing,
    }


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in ("mem0", "mempalace"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        # Only the downloaded model is kept. The peers write nothing to the real home, and report to nobody.
        os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
        os.environ["HOME"] = os.environ["MEM0_DIR"] = home
        os.environ["MEM0_TELEMETRY"] = os.environ["ANONYMIZED_TELEMETRY"] = "False"
        # mem0 builds an OpenAI client, which is never called here.
        os.environ["OPENAI_API_KEY"] = "none"
        os.environ["OPENAI_BASE_URL"] = "http://localhost.invalid"
        print(json.dumps(measure(sys.argv[1], json.loads(Path(sys.argv[2]).read_text()), Path(home))))


if __name__ == "__main__":
    main()
