"""Says which tool call stands for each command that a result recommends.

The result itself is never rewritten: it may be somebody's document.
"""

from __future__ import annotations

import re
from collections.abc import Collection

from warmstart.base.messages import say
from warmstart.mcp.tools import TOOLS

_CALLS = {
    action.command: f"{tool.name}({', '.join(filter(None, [name and f'action={name}', *positional]))})"
    for tool in TOOLS.values()
    for name, action in tool.actions.items()
    for positional in [action.positional.replace("?", "").split()]
}


def for_text(text: str, commands: Collection[str]) -> str:
    """A line or two to add to the text; "" if it names none of `commands`."""
    named: dict[str, None] = {}
    for first, second in re.findall(r"(?<![\w./-])warmstart ([a-z]+)(?: ([a-z-]+))?", text):
        known = (name for name in (f"{first} {second}", first) if name in _CALLS or name in commands)
        if name := next(known, None):
            named[name] = None
    calls = "; ".join(f"`{name}` = {_CALLS[name]}" for name in named if name in _CALLS)
    others = ", ".join(f"`{name}`" for name in named if name not in _CALLS)
    lines = [calls and say("mcp.as_tools", calls=calls), others and say("mcp.no_tool", commands=others)]
    return "\n".join(filter(None, lines))
