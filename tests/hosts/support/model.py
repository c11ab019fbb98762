"""A model on loopback that keeps every request, and answers from a script."""

import json
import threading
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Reply:
    """One answer: some text, a call of a tool, or both. Input that is text goes to a free-form tool."""

    text: str = ""
    tool: str = ""
    input: Json | str = field(default_factory=dict)
    namespace: str = ""


def anthropic_events(reply: Reply, number: int) -> Iterator[Json]:
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock", "usage": usage}
    yield {"type": "message_start", "message": {**message, "content": []}}
    blocks: list[tuple[Json, Json]] = []
    if reply.text:
        blocks.append(({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}))
    if reply.tool:
        call: Json = {"type": "tool_use", "id": f"toolu_{number}", "name": reply.tool, "input": {}}
        blocks.append((call, {"type": "input_json_delta", "partial_json": json.dumps(reply.input)}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if reply.tool else "end_turn"}, "usage": usage}
    yield {"type": "message_stop"}


def responses_events(reply: Reply, number: int) -> Iterator[Json]:
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    items: list[Json] = []
    if reply.text:
        content = [{"type": "output_text", "text": reply.text}]
        items.append({"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content})
    if reply.tool:
        call = {"call_id": f"call_{number}", "name": reply.tool}
        if reply.namespace:
            call["namespace"] = reply.namespace
        if isinstance(reply.input, str):
            items.append({"type": "custom_tool_call", "input": reply.input, **call})
        else:
            items.append({"type": "function_call", "arguments": json.dumps(reply.input), **call})
    for item in items:
        yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}}


def completions_events(reply: Reply, number: int) -> Iterator[Json]:
    delta: Json = {"role": "assistant", "content": reply.text}
    if reply.tool:
        function = {"name": reply.tool, "arguments": json.dumps(reply.input)}
        delta["tool_calls"] = [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]
    choice = {"index": 0, "delta": delta, "finish_reason": "tool_calls" if reply.tool else "stop"}
    yield {"type": "message", "id": f"chat_{number}", "choices": [choice]}


DIALECTS: dict[str, Callable[[Reply, int], Iterator[Json]]] = {
    "/v1/chat/completions": completions_events,
    "/v1/messages": anthropic_events,
    "/v1/responses": responses_events,
}


class MockModel:
    """Answers with what `script` holds, and then with "Noted."."""

    def __init__(self) -> None:
        self.requests: list[Json] = []
        self.script: deque[Reply] = deque()
        self._numbers = count(1)
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                dialect = DIALECTS.get(self.path.split("?")[0])
                if dialect is None:
                    self.send_error(404)
                    return
                events = dialect(model._reply_to(json.loads(body)), next(model._numbers))
                self.send_response(200)
                self.send_header("content-type", "text/event-stream")
                self.end_headers()
                for event in events:
                    self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

            def log_message(self, format: str, *args: object) -> None:
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def _reply_to(self, request: Json) -> Reply:
        # Hosts also ask for titles and the like, without offering tools.
        if not request.get("tools"):
            return Reply("A title")
        self.requests.append(request)
        return self.script.popleft() if self.script else Reply("Noted.")

    def last_request(self) -> str:
        """All the text of the last request for a turn."""
        return "\n".join(texts_in(self.requests[-1]))

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner)
