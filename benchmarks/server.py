"""Each MCP tool, as a round trip to a running `warmstart mcp`."""

import json
import subprocess
import time
from functools import partial
from pathlib import Path

from benchmarks.content import COMMON_WORD, GOVERNED, Content
from benchmarks.corpus import cache_of, restore
from benchmarks.measure import Case, Run, Timer
from tests.project import Project


class Server:
    """Spoken to in plain JSON-RPC, so that no client library's time is counted."""

    def __init__(self, timer: Timer, project: Project) -> None:
        self._process = subprocess.Popen(
            [*timer.offline, "warmstart", "mcp"],
            cwd=project.root,
            env=project.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        client = {"name": "benchmark", "version": "1"}
        self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")
        self.tools = self._ask("tools/list")["tools"]

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def call(self, tool: str, arguments: dict) -> Run:
        Path(f"/proc/{self._process.pid}/clear_refs").write_text("5")  # the peak starts again from here
        started = time.perf_counter()
        result = self._ask("tools/call", name=tool, arguments=arguments)
        return self.run_since(started, result["content"][0]["text"], failed=result["isError"])

    def run_since(self, started: float, text: str, *, failed: bool = False) -> Run:
        wall = time.perf_counter() - started
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return Run(int(failed), wall, wall, int(status.partition("VmHWM:")[2].split()[0]) / 1024, text, "")

    def _ask(self, method: str, **params: object) -> dict:
        self._send(id=1, method=method, params=params)
        return json.loads(self._process.stdout.readline())["result"]

    def _send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)


def cases(timer: Timer, project: Project, content: Content, server: Server) -> list[Case]:
    def start() -> Run:
        started = time.perf_counter()
        with Server(timer, project) as fresh:
            return fresh.run_since(started, json.dumps(fresh.tools))

    def tool(name: str, expect: str, undo=None, /, **arguments: object) -> Case:
        title = f"{name} {arguments.get('action', '')}".strip()
        return Case(title, partial(server.call, name, arguments), expect, undo=undo, cache=cache_of(project))

    issue, decision, undo = content.issues[0], content.decision, partial(restore, project)
    return [
        Case("start, and list the tools", start, "inputSchema"),
        tool("brief", "Decided"),
        tool("search", COMMON_WORD, query=COMMON_WORD),
        tool("why", decision.id, path=content.source(GOVERNED)),
        tool("check", "No "),
        tool("read", decision.title, action="doc", id=decision.id),
        tool("read", "ws-", action="issues"),
        tool("read", issue.title, action="issue", id=issue.id),
        tool("task", "Noted", undo, action="note", name="task 1", decision=["Round each line"]),
        tool("doc", "ADR-", undo, action="new", type="adr", title="Round each line"),
        tool("issue", "ws-", undo, action="new", title="Round each line", background="A cent is lost."),
    ]
