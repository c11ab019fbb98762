"""What only `heirloom.open` does. The other suites run on it too."""

import io
import multiprocessing
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import heirloom
from heirloom import HeirloomError

# Only ends a test that would otherwise hang.
PATIENCE = 120


def test_a_script_that_exits_at_once_leaves_its_facts_for_the_next(location, tmp_path):
    def script(code):
        program = f"import heirloom\nmemory = heirloom.open({location!r}).space('dana')\n{code}"
        ran = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, timeout=PATIENCE)
        assert (ran.returncode, ran.stderr) == (0, b"")
        return ran.stdout.decode()

    script("memory.record([{'role': 'user', 'content': 'I am allergic to shellfish.'}])")
    assert "shellfish" in script("print(memory.context('Suggest a dinner for tonight.')['text'])")


def test_a_call_releases_the_gil(location):
    """The engine waits for an embedding service, which is a thread of this interpreter and needs the GIL to answer."""

    class Embeddings(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"data": [{"index": 0, "embedding": [1, 0, 0, 0, 0, 0, 0, 0]}]}')

    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as service:
        threading.Thread(target=service.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{service.server_port}/v1"
        with heirloom.open(location, model="openai:mock", embedding_url=address) as store:
            store.space().record([{"role": "assistant", "text": "The kiln cools overnight."}])
            store.space().sleep()
            recalled = store.space().recall("zebra", method="vector")
        service.shutdown()
    assert recalled["warnings"] == [] and len(recalled["hits"]) == 1


def test_threads_share_a_store(location):
    with heirloom.open(location, model="none") as store, ThreadPoolExecutor(8) as pool:
        space = store.space()
        replies = pool.map(
            lambda n: space.record([{"id": n % 20, "role": "tool", "text": f"tick {n % 20}"}]), range(80)
        )
        assert sum(reply["stored"] for reply in replies) == 20


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system does not fork")
def test_a_store_that_was_opened_before_a_fork_works_on_both_sides(location):
    with heirloom.open(location) as store:
        space = store.space()
        space.remember("The parent keeps bees")
        children = [
            multiprocessing.get_context("fork").Process(target=space.remember, args=[text], daemon=True)
            for text in ["The ferry leaves at nine", "The oboe needs a reed"]
        ]
        for child in children:
            child.start()
            space.stats()
        for child in children:
            child.join(PATIENCE)
        assert [child.exitcode for child in children] == [0, 0]
        assert len(space.facts()["facts"]) == 3


def test_a_files_exception_reaches_the_caller(location):
    class Broken(io.BytesIO):
        def read(self, size):
            raise OSError("the tape snapped")

        def write(self, data):
            raise OSError("the disk is full")

    with heirloom.open(location, model="none") as store:
        store.space().remember("I like tea")
        with pytest.raises(OSError, match="tape"):
            store.space().import_from(Broken())
        with pytest.raises(OSError, match="disk"):
            store.space().export_to(Broken())


def test_tokens_are_managed_and_never_asked_for(location):
    with heirloom.open(location, model="none") as store:
        issued = store.create_token("dana", "write", spaces=["dana"])
        store.space("dana").remember("I like tea")
        assert store.whoami() == {"token": None}
        assert store.revoke_token(issued["id"])["owns"] == ["dana"]
        assert store.erase_account("dana")["spaces"] == ["dana"]
        assert [token["person"] for token in store.tokens(limit=5)["tokens"]] == [""]


@pytest.mark.parametrize(
    ("name", "settings", "code", "words"),
    [
        ("letter.txt", {}, "not_a_store", "letter.txt"),
        ("new.db", {"modle": "none"}, "invalid_input", "`modle`"),
        ("new.db", {"threads": 0}, "invalid_input", "`threads`"),
        ("new.db", {"token": "heirloom_x"}, "invalid_input", "`token`"),
    ],
)
def test_what_cannot_be_opened_is_named_and_left_alone(tmp_path, name, settings, code, words):
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear Ilka, the key is under the pot. " * 10)
    with pytest.raises(HeirloomError, match=words) as caught:
        heirloom.open(tmp_path / name, **settings)
    assert caught.value.code == code
    assert letter.read_text().startswith("Dear") and not (tmp_path / "new.db").exists()


def test_a_closed_store_says_so(location):
    with heirloom.open(location, model="none") as store:
        space = store.space()
    store.close()
    with pytest.raises(HeirloomError, match="closed"):
        space.stats()


def test_without_the_engine_the_error_says_what_to_install(location, monkeypatch):
    monkeypatch.setitem(sys.modules, "heirloom_engine", None)
    with pytest.raises(HeirloomError, match="heirloom-engine"):
        heirloom.open(location)
