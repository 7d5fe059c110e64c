"""The scripted model: one HTTP server that speaks the API of every client."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.clients.rig import wires
from tests.clients.rig.script import SUMMARY, Request, Step, Transcript, strings

STREAMS = {
    "/v1/messages": wires.anthropic,
    "/v1/responses": wires.responses,
    "/v1/chat/completions": wires.chat,
    ":streamGenerateContent": wires.gemini,
}

# Words by which each client's request for a compaction summary is known.
SUMMARY_REQUESTS = (
    "create a detailed summary of",
    "CONTEXT CHECKPOINT COMPACTION",
    "<state_snapshot>",
    "Do not mention the summary process",
)
TITLE_REQUESTS = ("<session>", "You are a title generator", "single-line task title")


class Model(ThreadingHTTPServer):
    """Answers on `listener` with the steps given to `play`, and then with "Done."."""

    daemon_threads = True

    def __init__(self, listener):
        super().__init__(listener.getsockname(), Handler, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.url = "http://{}:{}".format(*listener.getsockname())
        self.lock = threading.Lock()
        self.replies = 0
        self.play([])
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def play(self, steps):
        """Start a new script. The returned transcript fills as the client runs."""
        self.steps = deque(steps)
        self.children = {step.child_prompt: deque(step.child) for step in steps if step.child_prompt}
        self.transcript = Transcript()
        return self.transcript

    def answer(self, body):
        with self.lock:
            thread, script = self.route(body)
            step = script.popleft() if script else Step()
            self.transcript.requests.append(Request(body, thread, step))
            self.replies += 1
            return step, self.replies

    def route(self, body):
        text = "\n".join(strings(body))
        if any(words in text for words in SUMMARY_REQUESTS):
            return "summary", deque([Step(text=SUMMARY)])
        for prompt, script in self.children.items():
            if prompt in text:
                return "subagent", script
        if any(words in text for words in TITLE_REQUESTS):
            return "side", None
        return "main", self.steps


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        wire = next((wire for ending, wire in STREAMS.items() if path.endswith(ending)), None)
        if wire:
            closing = "data: [DONE]\n\n" if wire is wires.chat else ""
            self.respond(wires.event_stream(wire(*self.server.answer(body))) + closing, "text/event-stream")
        elif path.endswith(":generateContent"):
            self.respond(json.dumps(wires.gemini(*self.server.answer(body))[0]), "application/json")
        elif path.endswith(":countTokens"):
            self.respond('{"totalTokens": 100}', "application/json")
        else:
            self.send_error(404)

    def do_GET(self):
        self.send_error(404)

    def respond(self, text, content_type):
        data = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format, *args):
        """The transcript is the log."""
