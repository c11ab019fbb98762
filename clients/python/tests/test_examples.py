"""Each example is told something in one run, and must put it in front of the model in another."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
EXAMPLES = {
    "chat": [sys.executable, ROOT / "examples/chat.py"],
    "langchain": [sys.executable, ROOT / "examples/langchain_agent.py"],
    "autogen": [sys.executable, ROOT / "examples/autogen_agent.py"],
    "typescript": ["node", os.environ["HEIRLOOM_TYPESCRIPT_EXAMPLE"]],
}


@pytest.fixture(scope="module")
def model_url():
    with subprocess.Popen([sys.executable, ROOT / "examples/mock_model.py", "0"], stdout=subprocess.PIPE) as model:
        yield model.stdout.readline().split()[-1].decode()
        model.terminate()


def run(command, home, input="", **variables):
    path = os.pathsep.join([str(Path(os.environ["HEIRLOOM_BIN"]).parent), os.environ["PATH"]])
    variables |= {"HOME": str(home), "PATH": path, "HEIRLOOM_MODEL": "none"}
    ran = subprocess.run(command, input=input, env=variables, cwd=home, capture_output=True, text=True, timeout=300)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_remembers_across_runs(name, private_url, model_url, tmp_path):
    variables = {"HEIRLOOM_SERVER": private_url, "OPENAI_BASE_URL": model_url, "OPENAI_API_KEY": "none"}
    told = run(EXAMPLES[name], tmp_path, "My dog is called Biscuit.\n", **variables)
    assert "Noted" in told
    assert "Biscuit" in run(EXAMPLES[name], tmp_path, "What is my dog called?\n", **variables)


def test_the_manuals_code_runs(url, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    printed = run([sys.executable, "-c", "\n".join(blocks)], tmp_path, HEIRLOOM_SERVER=url)
    promised = re.findall(r"print\(.*\)  # (.*)", "\n".join(blocks))
    assert promised and printed.splitlines() == promised
