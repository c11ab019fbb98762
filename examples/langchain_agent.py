"""The recommended loop as middleware of a LangChain agent. The model needs no tool to remember or recall."""

import os
import sys
from typing import Any
from uuid import uuid4

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import ModelRequest, after_agent, dynamic_prompt
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.runtime import Runtime

import heirloom


def main() -> None:
    memory = heirloom.open("example.db").space("example")
    thread = str(uuid4())
    profile = memory.profile()
    known = [fact["id"] for fact in profile["facts"]]

    @dynamic_prompt
    def with_memory(request: ModelRequest) -> str:
        prompt = next(message.text for message in reversed(request.messages) if message.type == "human")
        block = memory.context(prompt, thread=thread, exclude=known)
        return "\n".join(["Be helpful and brief.", profile["text"], block["text"]])

    @after_agent
    def record(state: AgentState[Any], runtime: Runtime) -> None:
        memory.record(state["messages"], thread=thread)

    agent = create_agent(
        ChatOpenAI(model=os.environ.get("OPENAI_MODEL", "gpt-4.1-mini")),
        middleware=[with_memory, record],
        checkpointer=InMemorySaver(),
    )
    for prompt in filter(None, map(str.strip, sys.stdin)):
        state = agent.invoke(
            {"messages": [{"role": "user", "content": prompt}]}, {"configurable": {"thread_id": thread}}
        )
        print(state["messages"][-1].text, flush=True)


if __name__ == "__main__":
    main()
