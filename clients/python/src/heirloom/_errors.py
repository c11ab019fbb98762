"""The one error type."""

from dataclasses import dataclass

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
    """The HTTP status that a server gave, or would give."""
    retry_after: int | None = None
    """The seconds that the server asks you to wait."""

    def __post_init__(self) -> None:
        # Pickling calls the constructor with these.
        self.args = (self.code, self.message)

    def __str__(self) -> str:
        return f"{self.message}; {self.hint}" if self.hint else self.message
