"""A chat loop with memory: recall before each answer, and record after it."""

import os
import sys
from uuid import uuid4

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

from heirloom import Client

MODEL = os.environ.get("OPENAI_MODEL", "gpt-4.1-mini")


def main() -> None:
    memory, model, thread = Client().space("example"), OpenAI(), str(uuid4())
    history: list[ChatCompletionMessageParam] = []
    for turn, prompt in enumerate(filter(None, map(str.strip, sys.stdin))):
        # The block is empty when no memory bears on the prompt.
        block = memory.context(prompt, thread=thread)["text"]
        history.append({"role": "user", "content": prompt})
        system: ChatCompletionMessageParam = {"role": "system", "content": f"Be helpful and brief.\n{block}"}
        completion = model.chat.completions.create(model=MODEL, messages=[system, *history])
        answer = completion.choices[0].message.content or ""
        history.append({"role": "assistant", "content": answer})
        print(answer, flush=True)
        # With ids, sending a turn again stores nothing twice.
        memory.record(
            [
                {"id": f"{turn}-user", "thread": thread, "role": "user", "text": prompt},
                {"id": f"{turn}-assistant", "thread": thread, "role": "assistant", "text": answer},
            ]
        )


if __name__ == "__main__":
    main()
