#!/usr/bin/env python3
"""Loads the same histories into SQLite and PostgreSQL, and compares the answers to their questions.

Each line of the file is {"messages": [...], "questions": [{"question": "...", "evidence": ["message id", ...]}]},
with messages as `heirloom import` reads them. Exits with 1 if the overlap is under 95% or the recalls differ by
more than 0.01. The spaces that it adds to PostgreSQL are erased again.
"""

import argparse
import json
import os
import subprocess
import tempfile
import uuid
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

TOP = 10
LEAST_OVERLAP = 0.95
LARGEST_GAP = 0.01

Json = dict[str, Any]
Hits = list[Json]


def answers(binary: str, db: str, history: Json) -> list[Hits]:
    environment = {**os.environ, "HEIRLOOM_DB": db, "HEIRLOOM_SPACE": f"compare-{uuid.uuid4().hex[:12]}"}

    def call(*args: str, stdin: str = "") -> Json:
        done = subprocess.run([binary, "--json", *args], input=stdin, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(f"heirloom {args[0]} failed: {done.stderr.strip() or done.stdout.strip()}")
        return json.loads(done.stdout)

    call("import", "-", stdin="".join(json.dumps(message) + "\n" for message in history["messages"]))
    try:
        call("sleep")
        return [call("recall", "--peek", "-k", str(TOP), "--", q["question"])["hits"] for q in history["questions"]]
    finally:
        call("erase", "--all", "--yes")


def keys(hits: Hits) -> list[tuple[str | None, str]]:
    """What names a hit in both stores, even if it was derived and has an id of its own in each."""
    return [(hit.get("ref"), hit["text"]) for hit in hits]


def overlap(ours: Hits, theirs: Hits) -> float:
    longest = max(len(ours), len(theirs))
    return (Counter(keys(ours)) & Counter(keys(theirs))).total() / longest if longest else 1.0


def recall(hits: Hits, question: Json) -> float:
    evidence = set(question["evidence"])
    return len(evidence & {hit.get("ref") for hit in hits}) / len(evidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("histories", type=Path)
    parser.add_argument("--postgres", default=os.environ.get("HEIRLOOM_MEASURE_DB"), help="or HEIRLOOM_MEASURE_DB")
    parser.add_argument("--binary", default=os.environ.get("HEIRLOOM_BIN", "target/release/heirloom"))
    args = parser.parse_args()
    if not (args.postgres or "").startswith(("postgres://", "postgresql://")):
        parser.error("give a postgres:// URL with --postgres; `scripts/postgres start FOLDER` prints one")

    questions: list[Json] = []
    sqlite: list[Hits] = []
    postgres: list[Hits] = []
    with tempfile.TemporaryDirectory() as folder, args.histories.open(encoding="utf-8-sig") as lines:
        for history in map(json.loads, filter(str.strip, lines)):
            questions += history["questions"]
            postgres += answers(args.binary, args.postgres, history)
            sqlite += answers(args.binary, f"{folder}/memory.db", history)
    if not any(sqlite):
        raise SystemExit("no question has a hit, so there is nothing to compare")

    shared = mean(map(overlap, sqlite, postgres))
    same = sum(keys(ours) == keys(theirs) for ours, theirs in zip(sqlite, postgres, strict=True))
    recalls = [mean(map(recall, hits, questions)) for hits in (sqlite, postgres)]
    print(f"top-{TOP} overlap  {shared:.4f}  ({same} of {len(questions)} questions in the same order)")
    print(f"recall@{TOP}  SQLite {recalls[0]:.4f}  PostgreSQL {recalls[1]:.4f}")
    raise SystemExit(shared < LEAST_OVERLAP or abs(recalls[0] - recalls[1]) > LARGEST_GAP)


if __name__ == "__main__":
    main()
