"""Long-term memory for AI agents.

`open` gives a store in this process, and `Client` one behind a server. `heirloom.types` describes requests and replies.
"""

from ._client import AsyncClient, AsyncSpace, Client, Space, open, open_async
from ._errors import HeirloomError

__all__ = ["AsyncClient", "AsyncSpace", "Client", "HeirloomError", "Space", "open", "open_async"]
