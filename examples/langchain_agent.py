"""A LangChain agent whose tools keep notes in LangGraph's store, with Heirloom behind it."""

import os
import sys
from uuid import uuid4

from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_store

from heirloom import Client
from heirloom.langgraph import HeirloomStore

NOTES = ("users", "ada", "notes")


@tool
def remember(text: str) -> str:
    """Keep something that the user said about themselves."""
    get_store().put(NOTES, str(uuid4()), {"text": text})
    return "Kept."


@tool
def recall(query: str) -> list[str]:
    """Look up what the user said in earlier conversations."""
    return [item.value["text"] for item in get_store().search(NOTES, query=query, limit=5)]


def main() -> None:
    agent = create_agent(
        ChatOpenAI(model=os.environ.get("OPENAI_MODEL", "gpt-4.1-mini")),
        tools=[remember, recall],
        store=HeirloomStore(Client().space("example")),
        checkpointer=InMemorySaver(),
    )
    for prompt in filter(None, map(str.strip, sys.stdin)):
        state = agent.invoke({"messages": [{"role": "user", "content": prompt}]}, {"configurable": {"thread_id": "1"}})
        print(state["messages"][-1].text, flush=True)


if __name__ == "__main__":
    main()
