import json
import os
import subprocess
import uuid
from contextlib import contextmanager

import pytest

import heirloom
from heirloom import AsyncClient, Client

BINARY = os.environ["HEIRLOOM_BIN"]


def clean_environment(home):
    """None of the developer's settings, and no downloads."""
    kept = {name: os.environ[name] for name in ["HEIRLOOM_MODEL_DIR", "SYSTEMROOT"] if name in os.environ}
    folders = dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], str(home))
    return kept | folders | {"HEIRLOOM_OFFLINE": "1"}


def new_location(folder):
    """A new store, on the database that the suite is being run for."""
    if os.environ.get("HEIRLOOM_TEST_BACKEND") != "postgres":
        return str(folder / "memory.db")
    server = os.environ["HEIRLOOM_TEST_POSTGRES"]
    return f"{server}{'&' if '?' in server else '?'}schema=py_{uuid.uuid4().hex}"


@contextmanager
def serving(home, *flags):
    """A real server with a store of its own. It gives the URL."""
    command = [BINARY, "serve", "--json", "--listen", "127.0.0.1:0", *flags]
    if os.name == "nt":
        # Windows does not tell a server which user is asking.
        command.append("--allow-unauthenticated")
    with (home / "log").open("w") as log:
        with subprocess.Popen(command, env=clean_environment(home), stdout=subprocess.PIPE, stderr=log) as server:
            try:
                yield json.loads(server.stdout.readline())["url"]
            finally:
                server.terminate()


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """The engine in this process reads the environment, as a server does."""
    with pytest.MonkeyPatch.context() as patch:
        variables = clean_environment(tmp_path_factory.mktemp("home"))
        for name in [name for name in os.environ if name.startswith(("HEIRLOOM_", "XDG_"))]:
            if name != "HEIRLOOM_BIN" and not name.startswith(("HEIRLOOM_TEST_", "HEIRLOOM_TYPESCRIPT_")):
                patch.delenv(name)
        for name, value in variables.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    home = tmp_path_factory.mktemp("server")
    with serving(home, "--db", new_location(home)) as address:
        yield address


@pytest.fixture
def private_url(tmp_path):
    with serving(tmp_path, "--model", "none") as address:
        yield address


@pytest.fixture
def location(tmp_path):
    return new_location(tmp_path)


@pytest.fixture(scope="session", params=["http", "in_process"])
def connect(request, tmp_path_factory):
    """The functions that give a blocking client and an async one, both of one store."""
    if request.param == "http":
        address = request.getfixturevalue("url")
        return lambda: Client(address), lambda: AsyncClient(address)
    store = new_location(tmp_path_factory.mktemp("store"))
    return lambda: heirloom.open(store), lambda: heirloom.open_async(store)


@pytest.fixture(scope="session")
def client(connect):
    with connect[0]() as connected:
        yield connected


@pytest.fixture
def space(client):
    return client.space(uuid.uuid4().hex)
