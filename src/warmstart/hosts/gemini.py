"""Gemini CLI. It has no event for a subagent's start or for a finished compression, so both are inferred."""

from __future__ import annotations

import os

from warmstart.guard.event import replacing, writing
from warmstart.hosts.claude import common_event
from warmstart.hosts.shared import as_grep, printed, replacement, session_of, texts_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from warmstart.base.sessions import Session
    from warmstart.guard.event import Event, Reply

# Claude Code's name for each event. PreCompress is left out: it fires before every model request.
EVENTS = {
    "SessionStart": "SessionStart",
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterAgent": "Stop",
    "SessionEnd": "SessionEnd",
}
_SUBAGENT_TOOL = "invoke_agent"
_OUR_CONTEXT, _OUR_CONTEXT_END = "<hook_context>", "</hook_context>"
_ATTACHMENTS = "\n--- Content from referenced files ---"
# The reply that the client puts in the model's mouth after a summary, as the transcript stores it.
_AFTER_SUMMARY = b'"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]'
_ID_AND_TIME_BYTES = 80
_REREAD_BYTES = 64 * 1024


def read(payload: Mapping[str, Any]) -> Event | None:
    name = EVENTS.get(payload["hook_event_name"])
    event = common_event("gemini", {**payload, "hook_event_name": name}) if name else None
    if event is None:
        return None
    event.payload = payload
    # Only a headless run puts the brief in front of the prompt. It is not something the person said.
    event.attended = not event.prompt.startswith(_OUR_CONTEXT)
    typed = event.prompt if event.attended else event.prompt.partition(_OUR_CONTEXT_END)[2]
    event.prompt = typed.partition(_ATTACHMENTS)[0].strip()
    tool = payload.get("tool_name")
    if tool == _SUBAGENT_TOOL and event.kind == "before_tool":
        event.kind, event.agent = "subagent_start", payload["timestamp"]
    elif tool:
        event.hears = event.kind == "after_tool"
        _read_tool(event, tool, payload["tool_input"], payload.get("tool_response") or {})
    if event.kind in ("subagent_start", "prompt", "after_tool") and (session := session_of(event)):
        event.rebrief = _lost_brief(event, session)
    return event


def _read_tool(event: Event, tool: str, given: Mapping[str, Any], response: Mapping[str, Any]) -> None:
    texts = texts_of(response.get("llmContent"))
    if tool in ("write_file", "replace"):
        if not response.get("error"):
            _read_edit(event, tool, given, response.get("returnDisplay"))
        return
    if tool == "read_file":
        event.reads = [given["file_path"]]
    elif tool == "run_shell_command":
        event.command = given["command"]
        event.project, event.cwd = event.cwd, os.path.join(event.cwd, given.get("dir_path") or "")
        # The output's first line has to start a line, or the path on it would go unrecognised.
        texts = [text.replace("Output: ", "Output:\n", 1) for text in texts]
    elif tool == "grep_search":
        event.output_folder = given.get("dir_path") or ""
        texts = [as_grep(text, r"File: (.+)", r"L(\d+)[:-] ?(.*)") for text in texts]
    elif server := event.payload.get("mcp_context"):
        event.mcp_tool = f"mcp__{server['server_name']}__{server['tool_name']}"
        event.mcp_arguments = given
    event.outputs = texts


def _read_edit(event: Event, tool: str, given: Mapping[str, Any], display: object) -> None:
    path = given["file_path"]
    before = display.get("originalContent") if isinstance(display, dict) else None
    if tool == "write_file":
        event.changes = [writing(path, given["content"], before)]
    else:
        every = bool(given.get("allow_multiple"))
        event.changes = [replacing(path, given["old_string"], given["new_string"], every, before)]


def _lost_brief(event: Event, session: Session) -> bool:
    """Whether the history was compressed since we last looked. Only the transcript's new part is read."""
    seen = session.get("transcript") or [0, ""]
    if event.payload.get("tool_name") == _SUBAGENT_TOOL:
        # A subagent's calls look like its parent's, and may take a brief that was meant for the parent.
        if event.kind == "subagent_start":
            session.put("transcript-before-subagent", seen)
            return False
        seen = session.get("transcript-before-subagent") or seen
    offset, summary = seen
    try:
        with open(event.payload.get("transcript_path") or "", "rb") as transcript:
            transcript.seek(offset)
            new = transcript.read()
    except OSError:
        return False  # recording is off, or the disk is full
    found = new.rfind(_AFTER_SUMMARY)
    # Each rewrite of the history repeats the message, so it is told apart by the id and time before it.
    latest = new[max(found - _ID_AND_TIME_BYTES, 0) : found].hex() if found >= 0 else summary
    if latest != summary or len(new) > _REREAD_BYTES:
        session.put("transcript", [offset + new.rfind(b"\n") + 1, latest])
    return bool(latest != summary)


def write(event: Event, reply: Reply) -> str:
    answer: dict[str, Any] = {"systemMessage": "\n".join(reply.notices)}
    specific: dict[str, Any] = {}
    if reply.deny or reply.outputs is not None or (event.kind == "stop" and reply.context):
        answer.update(decision="block", reason=reply.deny or replacement(reply))
    elif reply.context and event.kind == "subagent_start":
        given = event.payload["tool_input"]
        specific = {"tool_input": {**given, "prompt": f"{reply.text}\n\n{given['prompt']}"}}
    elif reply.context:
        specific = {"additionalContext": reply.text}
    if specific:
        answer["hookSpecificOutput"] = {"hookEventName": event.payload["hook_event_name"], **specific}
    return printed(answer)
