"""The client of a Heirloom server. `heirloom.types` describes its requests and replies."""

from ._client import AsyncClient, AsyncSpace, Client, Space
from ._errors import HeirloomError

__all__ = ["AsyncClient", "AsyncSpace", "Client", "HeirloomError", "Space"]
