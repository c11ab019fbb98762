"""The one error type."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from .types import ErrorCode


@dataclass(eq=False)
class HeirloomError(Exception):
    """What went wrong. `code` is stable, and the same on every interface; `message` is not."""

    code: ErrorCode
    message: str
    field: str | None = None
    """The field of the request that is at fault."""
    hint: str | None = None
    """The next step."""
    status: int | None = None
    """The HTTP status, if there was an answer."""
    retry_after: int | None = None
    """The seconds that the server asks you to wait."""

    def __post_init__(self) -> None:
        # Pickling calls the constructor with these.
        self.args = (self.code, self.message)

    def __str__(self) -> str:
        return f"{self.message}; {self.hint}" if self.hint else self.message


def refusal(response: httpx.Response) -> HeirloomError:
    """The error in an answer, which may be a proxy's or another program's."""
    status, wait = response.status_code, response.headers.get("retry-after", "")
    seconds = int(wait) if wait.isdecimal() else None
    try:
        error = response.json()["error"]
        return HeirloomError(error["code"], error["message"], error.get("field"), error.get("hint"), status, seconds)
    except (ValueError, LookupError, TypeError):
        message = f"{response.url.netloc.decode()} answered with status {status}, and not as Heirloom does"
        return HeirloomError("unavailable", message, None, "check the URL and any proxy", status, seconds)


@contextmanager
def reaching(url: httpx.URL) -> Iterator[None]:
    try:
        yield
    except httpx.RequestError as cause:
        message = f"no answer from {url.netloc.decode()}: {str(cause) or type(cause).__name__}"
        raise HeirloomError("unavailable", message, hint="check that `heirloom serve` runs there") from cause
