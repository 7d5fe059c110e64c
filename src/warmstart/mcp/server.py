"""The protocol, on the official SDK."""

from __future__ import annotations

import logging
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from warmstart import __version__
from warmstart.mcp.calls import Caller
from warmstart.mcp.tools import TOOLS, Tool

INSTRUCTIONS = (
    "This repository's memory. Call brief first, why before changing a file, and check afterwards. "
    "Note decisions with task. A retired document is only a label: do not revive it. "
    "Accept or retire one only if the user said so. "
    "Give `directory` (absolute) when you work in another worktree or repository. "
    "Where a text shows a `warmstart` command, call its tool: `--done-when` is the argument done_when."
)


def serve(caller: Caller) -> None:
    """Until the client closes stdin."""
    logging.basicConfig()  # binds the real stderr, so that the SDK's log never lands in a call's result
    try:
        anyio.run(_serve, caller)
    finally:
        caller.close()


async def _serve(caller: Caller) -> None:
    one_at_a_time = anyio.CapacityLimiter(1)

    async def list_tools(*_: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in TOOLS.values()])

    async def call_tool(_: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        # In a thread, so that pings are answered while a tracker is slow. No write is left half done.
        text, failed = await anyio.to_thread.run_sync(
            caller.call, params.name, params.arguments or {}, limiter=one_at_a_time
        )
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    server = Server(
        "warmstart",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _described(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.read_only)
    return types.Tool(
        name=tool.name, description=tool.description, input_schema=tool.schema, annotations=hints
    )
