"""A user with an empty home folder. Programs that run in it inherit nothing from this machine's environment."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from .model import Json

PATIENCE_SECONDS = 180


def given(name: str) -> Path:
    """A path that scripts/test-hosts has prepared."""
    if name not in os.environ:
        raise RuntimeError(f"{name} is not set; run these tests with scripts/test-hosts")
    return Path(os.environ[name])


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.binary = given("HEIRLOOM_BIN")
        self.packages = given("HEIRLOOM_TEST_PACKAGES")
        # Only these programs are on the path, so the machine's own hosts cannot be started by mistake.
        tools = self.folder("bin")
        for name in ["sh", "bash", "env", "git", "cat", "touch"]:
            if found := shutil.which(name, path=os.defpath):
                (tools / name).symlink_to(found)
        self.environment = {
            "HOME": str(self.path),
            "PATH": str(tools),
            "SHELL": str(tools / "bash"),
            "TMPDIR": str(self.folder("tmp")),
            "LANG": "C.UTF-8",
            "DO_NOT_TRACK": "1",
        }
        # A build without optimisation on a busy machine may need more than a hook's usual second.
        models = json.dumps(str(given("HEIRLOOM_MODEL_DIR")))
        self.write(".config/heirloom/config.toml", f'model_dir = {models}\noffline = true\nhook_deadline = "20s"\n')

    def folder(self, name: str) -> Path:
        (self.path / name).mkdir(parents=True, exist_ok=True)
        return self.path / name

    def write(self, name: str, text: str) -> Path:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def project(self, name: str, remote: str | None = None) -> Path:
        folder = self.folder(name)
        self.run(["git", "init", "--quiet"], folder)
        if remote:
            self.run(["git", "remote", "add", "origin", remote], folder)
        return folder

    def run(self, command: list[str], folder: Path | None = None, **variables: str) -> str:
        """The output of a command that must succeed."""
        ran = subprocess.run(
            command,
            cwd=folder or self.path,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        assert ran.returncode == 0, f"{command} ended with {ran.returncode}:\n{ran.stdout}\n{ran.stderr}"
        return ran.stdout

    def heirloom(self, *arguments: str, folder: Path | None = None) -> Json:
        answer: Json = json.loads(self.run([str(self.binary), "--json", *arguments], folder))
        return answer

    def package_file(self, pattern: str) -> Path:
        """A file of the pinned npm packages."""
        found = sorted(file for file in self.packages.glob(pattern) if file.is_file())
        assert found, f"nothing in {self.packages} matches {pattern}"
        return found[0]
