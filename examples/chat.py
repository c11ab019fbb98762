"""The recommended loop, with no server: the profile once, `context` before each answer, and `record` after it."""

import os
import sys
from typing import Any
from uuid import uuid4

from openai import OpenAI

import heirloom

MODEL = os.environ.get("OPENAI_MODEL", "gpt-4.1-mini")


def main() -> None:
    model = OpenAI()
    memory = heirloom.open("example.db").space("example")
    thread = str(uuid4())
    # Health, standing rules and the strongest facts, whatever the user goes on to ask.
    profile = memory.profile()
    known = [fact["id"] for fact in profile["facts"]]
    history: list[Any] = []
    for prompt in filter(None, map(str.strip, sys.stdin)):
        # What else bears on this prompt. It is usually empty.
        block = memory.context(prompt, thread=thread, exclude=known)
        system = "\n".join(["Be helpful and brief.", profile["text"], block["text"]])
        history.append({"role": "user", "content": prompt})
        completion = model.chat.completions.create(
            model=MODEL, messages=[{"role": "system", "content": system}, *history]
        )
        history.append(completion.choices[0].message)
        print(history[-1].content, flush=True)
        # With a thread, only the messages that are new are stored.
        memory.record(history, thread=thread)


if __name__ == "__main__":
    main()
