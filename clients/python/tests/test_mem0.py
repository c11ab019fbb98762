"""Imports what the real mem0 returns. Its embedder and its LLM are stand-ins, so it makes no request."""

import json
import re
import subprocess
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace

import pytest
from conftest import BINARY

import heirloom

PAGE = Path(__file__).parents[3] / "docs/switching/mem0.md"
USERS = ["ilse", "teo@example.org"]
INFERRED = [
    {"id": "0", "text": "User is allergic to shellfish", "attributed_to": "user"},
    {"id": "1", "text": "User was recommended the ferry to Vlieland", "attributed_to": "assistant"},
]


def vector(text, *_):
    return [byte - 128.0 for byte in sha256(text.encode()).digest()]


@pytest.fixture
def exported(tmp_path, monkeypatch):
    """The file that the manual's code writes."""
    monkeypatch.setenv("MEM0_TELEMETRY", "False")
    monkeypatch.setenv("MEM0_DIR", str(tmp_path / "mem0"))
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.chdir(tmp_path)
    from mem0 import Memory

    vectors = {"provider": "qdrant", "config": {"path": str(tmp_path / "qdrant"), "embedding_model_dims": 32}}
    memory = Memory.from_config({"vector_store": vectors, "history_db_path": str(tmp_path / "history.db")})
    memory.embedding_model = SimpleNamespace(embed=vector, embed_batch=lambda texts, *_: [*map(vector, texts)])
    memory.llm = SimpleNamespace(generate_response=lambda **_: json.dumps({"memory": INFERRED}))

    memory.add("Shellfish makes me ill. Where could I go?", user_id="ilse", metadata={"channel": "web"})
    home = memory.add("Lives in Graz", user_id="ilse", infer=False)["results"][0]["id"]
    memory.update(home, "Lives in Linz")
    for number in range(25):
        memory.add(f"Owns stamp number {number}", user_id="teo@example.org", run_id="album", infer=False)
    exec(re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[0], {"memory": memory, "user_ids": USERS})
    return tmp_path / "mem0.jsonl"


def test_each_user_gets_a_space_and_goes_on_where_they_were(exported):
    db = exported.with_name("memory.db")
    subprocess.run([BINARY, "--db", db, "import", exported], check=True)
    rows = {row["memory"]: row for row in json.loads(exported.read_text().splitlines()[0])["results"]}
    with heirloom.open(db) as store:
        assert store.spaces()["spaces"] == [{"name": "ilse", "memories": 3}, {"name": USERS[1], "memories": 25}]
        ilse = store.space("ilse")
        [allergy] = ilse.facts(filter={"metadata": {"channel": "web"}})["facts"]
        assert (allergy["text"], allergy["fact"]["category"]) == ("User is allergic to shellfish", "health")
        assert allergy["time"][:19] == rows[allergy["text"]]["created_at"][:19]
        assert "shellfish" in ilse.context("Suggest a dinner for tonight.")["text"]
        assert ilse.recall("ferry")["hits"][0]["role"] == "assistant"

        ilse.record([{"role": "user", "content": "I moved to Porto."}])
        profile = ilse.profile()["text"]
        assert "Porto" in profile and "shellfish" in profile and "Linz" not in profile and "ferry" not in profile


def test_one_users_rows_can_be_imported_into_their_space(exported):
    exported.write_text(exported.read_text().splitlines()[0])
    with heirloom.open(exported.with_name("memory.db"), model="none") as store, exported.open("rb") as file:
        space = store.space("user:ilse")
        assert space.import_from(file)["stored"] == 3
        space.remember("I play the oboe")
        assert len(space.profile()["facts"]) == 3
