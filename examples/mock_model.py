"""A stand-in for OpenAI's chat API, so that the examples run with no key: mock_model.py [PORT].

It answers a question by quoting the memories that it was given. If it has tools, it calls `recall` for a question
and `remember` for anything else.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


def reply_to(request: dict[str, Any]) -> dict[str, Any]:
    messages = request["messages"]
    prompt = [message["content"] for message in messages if message["role"] == "user"][-1]
    is_question = prompt.endswith("?")
    tool, arguments = ("recall", {"query": prompt}) if is_question else ("remember", {"text": prompt})
    if messages[-1]["role"] == "user" and any(one["function"]["name"] == tool for one in request.get("tools", [])):
        call = {"id": "call_1", "type": "function", "function": {"name": tool, "arguments": json.dumps(arguments)}}
        return {"role": "assistant", "content": None, "tool_calls": [call]}
    given = [str(message["content"]) for message in messages if message["role"] in ("system", "tool")]
    return {"role": "assistant", "content": "\n".join(["I was given:", *given]) if is_question else "Noted."}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        message = reply_to(request)
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}
        usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
        completion = {"id": "mock", "object": "chat.completion", "created": 0, "model": request["model"]}
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({**completion, "choices": [choice], "usage": usage}).encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 7412), Handler)
    print(f"Listening on http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()
