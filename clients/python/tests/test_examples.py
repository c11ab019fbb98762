"""Each example is told something in one run, and must put it in front of the model in another."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from conftest import BINARY, clean_environment, serving

from heirloom import Client

ROOT = Path(__file__).parents[3]
EXAMPLES = {
    "chat": [sys.executable, ROOT / "examples/chat.py"],
    "langchain": [sys.executable, ROOT / "examples/langchain_agent.py"],
    "autogen": [sys.executable, ROOT / "examples/autogen_agent.py"],
    "typescript": ["node", os.environ["HEIRLOOM_TYPESCRIPT_EXAMPLE"]],
}
# Only ends a test that would otherwise hang.
PATIENCE = 300


@pytest.fixture(scope="module")
def model_url():
    with subprocess.Popen([sys.executable, ROOT / "examples/mock_model.py", "0"], stdout=subprocess.PIPE) as model:
        yield model.stdout.readline().split()[-1].decode()
        model.terminate()


def run(command, home, input="", **variables):
    variables |= clean_environment(home) | {"PATH": os.pathsep.join([str(Path(BINARY).parent), os.environ["PATH"]])}
    ran = subprocess.run(
        command, input=input, env=variables, cwd=home, capture_output=True, text=True, timeout=PATIENCE
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def wait_for_jobs(url):
    """A server finds facts a moment after it answers a write."""
    deadline = time.monotonic() + PATIENCE
    with Client(url) as client:
        while client.space("example").jobs()["pending_jobs"]:
            assert time.monotonic() < deadline
            time.sleep(0.05)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_allergy_from_one_conversation_reaches_the_model_with_a_request_for_dinner(name, model_url, tmp_path):
    (tmp_path / "server").mkdir()
    with serving(tmp_path / "server") as url:
        variables = {"HEIRLOOM_SERVER": url} if name == "typescript" else {}
        variables |= {"OPENAI_BASE_URL": model_url, "OPENAI_API_KEY": "none"}
        told = run(EXAMPLES[name], tmp_path, "Good morning.\nI'm allergic to shellfish, by the way.\n", **variables)
        assert told.split() == ["Noted.", "Noted."]
        wait_for_jobs(url)
        # The mock answers a question with what it was given beside the conversation.
        given = run(EXAMPLES[name], tmp_path, "What should I cook for dinner tonight?\n", **variables)
    assert "allergic to shellfish" in given


@pytest.mark.parametrize("page", ["python.md", "conversations.md"])
def test_the_manuals_code_runs(page, private_url, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    printed = run([sys.executable, "-c", "\n".join(blocks)], tmp_path, HEIRLOOM_SERVER=private_url)
    promised = re.findall(r"print\(.*\)  # (.*)", "\n".join(blocks))
    assert promised and printed.splitlines() == promised
