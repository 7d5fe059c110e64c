"""What each host sends to a hook, and the command line that `init` installed for it."""

import json

from tests.project import Project


class Claude:
    name = "claude"
    hook_file, shell_program = ".claude/settings.json", "sh"
    # Claude Code's name for an event, to this host's: None where it has no such event.
    renamed: tuple[tuple[str, str | None], ...] = ()
    withholds = True
    to_summariser = "In the summary"  # what our answer before a compaction holds

    def __init__(self, project: Project) -> None:
        self.root = str(project.root)
        self._project = project

    def event(self, name: str) -> str | None:
        return dict(self.renamed).get(name, name)

    def argv(self, event: str) -> list[str]:
        entry = json.loads(self._project.read(self.hook_file))["hooks"][self.event(event)][0]
        hook = entry.get("hooks", [entry])[0]
        return [self.shell_program, "-c", hook.get("bash") or hook["command"]]

    def payload(self, event: str, session: str, fields: dict) -> dict:
        return {"session_id": session, "cwd": self.root, "hook_event_name": self.event(event), **fields}

    def shell(self, command: str, output: str | None = None) -> dict:
        return self._call("Bash", {"command": command}, output, {"stdout": output, "stderr": ""})

    def edit(self, path: str, old: str, new: str, before: str | None = None) -> dict:
        """With the file's text `before`, the call has been made."""
        given = {"file_path": f"{self.root}/{path}", "old_string": old, "new_string": new}
        return self._call("Edit", given, before, {"originalFile": before})

    def read(self, path: str, text: str | None = None) -> dict:
        return self._call("Read", {"file_path": f"{self.root}/{path}"}, text, {"file": {"content": text}})

    def _call(self, tool: str, given: dict, done: str | None, response: object, key: str = "tool_response"):
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": "call"}
        return call if done is None else {**call, key: response}


class Codex(Claude):
    name, hook_file = "codex", ".codex/hooks.json"
    renamed = (("PostToolUseFailure", None), ("PreCompact", None))

    def shell(self, command, output=None):
        return self._call("Bash", {"command": command}, output, output)

    def edit(self, path, old, new, before=None):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"
        return self._call("apply_patch", {"command": patch}, before, f"Success. Updated:\nM {path}\n")


class Gemini(Claude):
    name, hook_file, shell_program = "gemini", ".gemini/settings.json", "bash"
    renamed = (
        ("SubagentStart", "BeforeTool"),
        ("UserPromptSubmit", "BeforeAgent"),
        ("PreToolUse", "BeforeTool"),
        ("PostToolUse", "AfterTool"),
        ("PostToolUseFailure", None),
        ("PreCompact", None),
        ("Stop", "AfterAgent"),
    )

    def payload(self, event, session, fields):
        if event == "SubagentStart":
            fields = {"tool_name": "invoke_agent", "tool_input": {"prompt": "Look."}, "timestamp": "now"}
        return super().payload(event, session, fields)

    def shell(self, command, output=None):
        return self._call(
            "run_shell_command", {"command": command}, output, {"llmContent": f"Output: {output}"}
        )

    def edit(self, path, old, new, before=None):
        given = {"file_path": f"{self.root}/{path}", "old_string": old, "new_string": new}
        return self._call("replace", given, before, {"returnDisplay": {"originalContent": before}})


class Copilot(Claude):
    name, hook_file, shell_program = "copilot", ".github/hooks/warmstart.json", "bash"
    renamed = (
        ("SessionStart", "sessionStart"),
        ("SubagentStart", "subagentStart"),
        ("UserPromptSubmit", "userPromptSubmitted"),
        ("PreToolUse", "preToolUse"),
        ("PostToolUse", "postToolUse"),
        ("PostToolUseFailure", None),
        ("PreCompact", "preCompact"),
        ("Stop", "agentStop"),
        ("SessionEnd", "sessionEnd"),
    )
    to_summariser = ""

    def payload(self, event, session, fields):
        telltale = {"SubagentStart": {"agentName": "explore"}, "Stop": {"stopReason": "end_turn"}}
        return {"sessionId": session, "cwd": self.root, **telltale.get(event, {}), **fields}

    def shell(self, command, output=None):
        return self._tool("bash", {"command": command}, output)

    def edit(self, path, old, new, before=None):
        given = {"path": f"{self.root}/{path}", "old_str": old, "new_str": new}
        return self._tool("edit", given, before and "File updated.")

    def _tool(self, tool, given, output):
        result = {} if output is None else {"toolResult": {"textResultForLlm": output}}
        return {"toolName": tool, "toolArgs": given, **result}


class Cursor(Claude):
    name, hook_file = "cursor", ".cursor/hooks.json"
    renamed = (
        *Copilot.renamed,
        ("SubagentStart", None),
        ("UserPromptSubmit", "beforeSubmitPrompt"),
        ("PostToolUseFailure", "postToolUseFailure"),
        ("Stop", "stop"),
    )
    withholds = False  # it lets no hook replace a shell's output
    to_summariser = ""

    def payload(self, event, session, fields):
        return {
            **super().payload(event, session, fields),
            "cursor_version": "0",
            "workspace_roots": [self.root],
        }

    def shell(self, command, output=None):
        return self._call(
            "Shell", {"command": command}, output, json.dumps({"stdout": output}), "tool_output"
        )

    def edit(self, path, old, new, before=None):
        given = {"file_path": f"{self.root}/{path}", "old_string": old, "new_string": new}
        return self._call("StrReplace", given, before, "{}", "tool_output")


class OpenCode(Claude):
    name = "opencode"
    renamed = (("PostToolUseFailure", None),)

    def argv(self, event):
        return ["warmstart", "hook", "opencode"]  # its plugin starts the program without a shell

    def shell(self, command, output=None):
        return self._call("bash", {"command": command}, output, [output], "tool_outputs")

    def edit(self, path, old, new, before=None):
        given = {"filePath": f"{self.root}/{path}", "oldString": old, "newString": new}
        return self._call("edit", given, before, ["Edit applied."], "tool_outputs")


HOSTS = {host.name: host for host in (Claude, Codex, Gemini, Copilot, Cursor, OpenCode)}
