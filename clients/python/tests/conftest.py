import json
import os
import subprocess
import uuid
from contextlib import contextmanager

import pytest

from heirloom import Client

BINARY = os.environ["HEIRLOOM_BIN"]


@contextmanager
def serving(home, *flags):
    """A real server with a store of its own. It gives the URL."""
    variables = {"HOME": str(home), "HEIRLOOM_MODEL_DIR": os.environ["HEIRLOOM_MODEL_DIR"], "HEIRLOOM_OFFLINE": "1"}
    command = [BINARY, "serve", "--json", "--listen", "127.0.0.1:0", *flags]
    with (home / "log").open("w") as log:
        with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, stderr=log) as server:
            try:
                yield json.loads(server.stdout.readline())["url"]
            finally:
                server.terminate()


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    postgres = os.environ.get("HEIRLOOM_TEST_BACKEND") == "postgres" and os.environ["HEIRLOOM_TEST_POSTGRES"]
    store = ["--db", f"{postgres}{'&' if '?' in postgres else '?'}schema=py_{uuid.uuid4().hex}"] if postgres else []
    with serving(tmp_path_factory.mktemp("server"), *store) as address:
        yield address


@pytest.fixture
def private_url(tmp_path):
    with serving(tmp_path, "--model", "none") as address:
        yield address


@pytest.fixture(scope="session")
def client(url):
    with Client(url) as connected:
        yield connected


@pytest.fixture
def space(client):
    return client.space(uuid.uuid4().hex)
