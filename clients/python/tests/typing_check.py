"""For mypy. In strict mode, an ignore that is not needed is an error too."""

from typing import assert_type

from langchain_core.messages import BaseMessage
from openai.types.chat import ChatCompletionMessage, ChatCompletionMessageParam

import heirloom
from heirloom import AsyncClient, Client, types


async def check() -> None:
    assert_type(Client().space().recall("tea", k=3), types.Recalled)
    assert_type(await AsyncClient().space().recall("tea", k=3), types.Recalled)
    assert_type(Client().space().recall("tea")["hits"][0]["score"], float)
    Client().space().recall("tea", k="3")  # type: ignore[arg-type]
    Client().space().recall("tea", method="guess")  # type: ignore[arg-type]
    Client().space().recall("tea", filter={"tag": "a"})  # type: ignore[arg-type]
    await Client().spaces()  # type: ignore[misc]
    assert_type(heirloom.open("memory.db", model="none"), Client)
    assert_type(heirloom.open_async("memory.db"), AsyncClient)


def check_messages(chat: list[ChatCompletionMessageParam | ChatCompletionMessage], chain: list[BaseMessage]) -> None:
    Client().space().record(chat, thread="t")
    Client().space().record([*chain, ("human", "Hello"), {"text": "Hello"}])
    Client().space().record("Hello")  # type: ignore[arg-type]
