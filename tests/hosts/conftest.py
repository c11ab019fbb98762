from collections.abc import Iterator
from pathlib import Path

import pytest

from support.home import Home
from support.hosts import ClaudeCode, Codex, Host
from support.model import MockModel


@pytest.fixture
def home(tmp_path: Path) -> Home:
    return Home(tmp_path)


@pytest.fixture
def model() -> Iterator[MockModel]:
    model = MockModel()
    yield model
    model.close()


@pytest.fixture(params=[ClaudeCode, Codex], ids=lambda kind: kind.name)
def host(request: pytest.FixtureRequest, home: Home, model: MockModel) -> Host:
    """Each coding agent in turn, not yet set up."""
    host: Host = request.param(home, model)
    return host
