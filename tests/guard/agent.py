"""Plays Claude Code: calls the hooks that `init` installed, and really runs each tool in between."""

import itertools
import json
import sys

import pytest

_calls = itertools.count()


class Answer:
    """What the hooks of one step said, and the tool's output as the model would get it."""

    def __init__(self, *replies, output=""):
        specific = [reply.get("hookSpecificOutput", {}) for reply in replies]
        self.decision = next(
            (each["permissionDecision"] for each in specific if "permissionDecision" in each), None
        )
        self.reason = "".join(each.get("permissionDecisionReason", "") for each in specific)
        self.reason += "".join(reply.get("reason", "") for reply in replies)
        self.context = "\n".join(filter(None, (each.get("additionalContext") for each in specific)))
        self.notice = "\n".join(filter(None, (reply.get("systemMessage") for reply in replies)))
        replaced = specific[-1].get("updatedToolOutput")
        self.output = replaced["stdout"] + replaced["stderr"] if replaced and "stdout" in replaced else output
        self.replaced = replaced
        self.silent = not any(replies)
        self.denied = self.decision == "deny"


class Agent:
    def __init__(self, project, session="one", cwd=".", attended=True):
        self.project = project
        self.session = session
        self.cwd = project.root / cwd
        self.env = {"CLAUDE_CODE_SESSION_ID": session, "CLAUDE_CODE_SESSION_ATTENDED": str(int(attended))}

    def raw(self, event, stdin=None, process_cwd=None, **fields):
        hooks = json.loads(self.project.read(".claude/settings.json"))["hooks"][event]
        payload = {"session_id": self.session, "cwd": str(self.cwd), "hook_event_name": event, **fields}
        text = json.dumps(payload, ensure_ascii=False) if stdin is None else stdin
        command = hooks[0]["hooks"][0]["command"]
        return self.project.call("sh", "-c", command, stdin=text, cwd=process_cwd or self.cwd, env=self.env)

    def hook(self, event, **fields):
        done = self.raw(event, **fields)
        assert "skipped" not in done.stderr, done.stderr
        return json.loads(done.stdout or "{}")

    def start(self, source="startup"):
        return Answer(self.hook("SessionStart", source=source)).context

    def say(self, prompt):
        return Answer(self.hook("UserPromptSubmit", prompt=prompt))

    def stop(self):
        return Answer(self.hook("Stop", stop_hook_active=False))

    def before(self, tool, **given):
        return Answer(self.hook("PreToolUse", tool_name=tool, tool_input=given))

    def _tool(self, tool, given, act):
        call = {"tool_name": tool, "tool_input": given, "tool_use_id": f"call-{next(_calls)}"}
        first = self.hook("PreToolUse", **call)
        if Answer(first).denied:
            return Answer(first)
        event, result, output = act()
        return Answer(first, self.hook(event, **call, **result), output=output)

    def shell(self, command, meanwhile=None):
        def act():
            if sys.platform == "darwin" and "sed -i " in command:
                pytest.skip("needs GNU sed")
            done = self.project.call("bash", "-c", command, cwd=self.cwd, env=self.env, status=None)
            if meanwhile:
                meanwhile()
            output = done.stdout + done.stderr
            if done.returncode:
                return "PostToolUseFailure", {"error": output}, output
            return "PostToolUse", {"tool_response": {"stdout": done.stdout, "stderr": done.stderr}}, output

        return self._tool("Bash", {"command": command}, act)

    def read(self, path):
        def act():
            text = self.project.read(path)
            return "PostToolUse", {"tool_response": {"file": {"content": text}}}, text

        return self._tool("Read", {"file_path": str(self.project.root / path)}, act)

    def write(self, path, content):
        def act():
            old = self.project.read(path) if (self.project.root / path).exists() else None
            self.project.write(path, content)
            response = {"type": "create" if old is None else "update", "originalFile": old}
            return "PostToolUse", {"tool_response": response}, ""

        return self._tool("Write", {"file_path": str(self.project.root / path), "content": content}, act)

    def edit(self, path, old, new):
        def act():
            text = self.project.read(path)
            assert old in text
            self.project.write(path, text.replace(old, new, 1))
            return "PostToolUse", {"tool_response": {"originalFile": text}}, ""

        given = {"file_path": str(self.project.root / path), "old_string": old, "new_string": new}
        return self._tool("Edit", given, act)
