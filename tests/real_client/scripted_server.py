"""Runs one command against a scripted model, inside the network namespace that both share.

Reads `{"command", "replies"}` on stdin, and prints the command's outcome with every request.
A reply is a text, or a tool's name with its input. Each function below streams one in an API's
own events, as pairs of a name and its data.
"""

import json
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATIENCE_SECONDS = 300
# The namespace is new, so nothing else has it.
PORT = 8642


def new_id(kind):
    return f"{kind}_{uuid.uuid4().hex}"


def typed(name, **data):
    return name, {"type": name, **data}


def anthropic_messages(reply, model):
    if isinstance(reply, str):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
    else:
        tool, given = reply
        block = {"type": "tool_use", "id": new_id("toolu"), "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": model}
    yield typed("message_start", message=message | {"content": [], "usage": usage})
    yield typed("content_block_start", index=0, content_block=block)
    yield typed("content_block_delta", index=0, delta=delta)
    yield typed("content_block_stop", index=0)
    reason = "end_turn" if isinstance(reply, str) else "tool_use"
    yield typed("message_delta", delta={"stop_reason": reason}, usage=usage)
    yield typed("message_stop")


def openai_chat(reply, model):
    def chunk(delta, reason=None):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        return None, header | {"choices": [choice]}

    header = {"id": new_id("chat"), "object": "chat.completion.chunk", "created": 0, "model": model}
    if isinstance(reply, str):
        yield chunk({"role": "assistant", "content": reply})
        yield chunk({}, "stop")
    else:
        function = {"name": reply[0], "arguments": json.dumps(reply[1])}
        call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
        yield chunk({"role": "assistant", "tool_calls": [call]})
        yield chunk({}, "tool_calls")
    yield None, "[DONE]"


def openai_responses(reply, _):
    """A tool's name may follow its namespace and a dot. One that takes bare text is custom."""
    if isinstance(reply, str):
        content = [{"type": "output_text", "text": reply}]
        item = {"type": "message", "role": "assistant", "content": content}
    else:
        (namespace, _, name), given = reply[0].rpartition("."), reply[1]
        item = {"name": name, "call_id": new_id("call"), "namespace": namespace or None}
        if isinstance(given, str):
            item |= {"type": "custom_tool_call", "input": given}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(given)}
    response = {"id": new_id("resp")}
    yield typed("response.created", response=response)
    yield typed("response.output_item.done", item=item | {"id": new_id("item")})
    yield typed("response.completed", response=response)


def gemini_content(reply, _):
    is_text = isinstance(reply, str)
    part = {"text": reply} if is_text else {"functionCall": {"name": reply[0], "args": reply[1]}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    yield None, {"candidates": [candidate]}


# By the end of the path.
APIS = {
    "/messages": anthropic_messages,
    "/chat/completions": openai_chat,
    "/responses": openai_responses,
    ":streamGenerateContent": gemini_content,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        api = next((api for end, api in APIS.items() if path.endswith(end)), None)
        if not api:
            self.send_error(404)
            return
        self.server.requests.append(request)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, data in api(next(self.server.replies, "Done."), request.get("model")):
            line = data if isinstance(data, str) else json.dumps(data)
            named = f"event: {name}\n" if name else ""
            self.wfile.write(f"{named}data: {line}\n\n".encode())


def main():
    script = json.load(sys.stdin)
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    server.requests, server.replies = [], iter(script["replies"])
    threading.Thread(target=server.serve_forever, daemon=True).start()
    done = subprocess.run(
        script["command"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    outcome = {"code": done.returncode, "out": done.stdout, "err": done.stderr}
    json.dump(outcome | {"requests": server.requests}, sys.stdout)


if __name__ == "__main__":
    main()
