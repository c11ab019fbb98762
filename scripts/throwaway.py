"""What the checks that run Heirloom as a new user share."""

import os
import sys
from pathlib import Path

MODELS = os.environ.get("HEIRLOOM_MODEL_DIR") or Path(__file__).resolve().parent.parent / "target/models"
FOR_DOWNLOADS = ["SSL_CERT_FILE", "SSL_CERT_DIR", "HTTPS_PROXY", "https_proxy", "HF_ENDPOINT"]


def variables_of_home(home: Path) -> dict[str, str]:
    """An environment with none of the developer's own settings, but with the models already downloaded."""
    kept = {name: os.environ[name] for name in ["PATH", *FOR_DOWNLOADS] if name in os.environ}
    return kept | {"HOME": str(home), "HEIRLOOM_MODEL_DIR": os.path.abspath(MODELS)}


def expect(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(fault)
