"""Claude Code."""

import json

from tests.clients.rig.client import FAKE_KEY, Client
from tests.clients.rig.script import Step

# As root the client refuses bypassPermissions, so the tools are allowed by name.
# Naming Grep and Glob is also what makes the client offer them.
ALLOW_ALL = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Edit,Write,Grep,Glob,Agent")
DEFAULT_MODE = ("--permission-mode", "default")
SWITCHED_OFF = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
)


class Claude(Client):
    name = "claude"
    full_context = 995_000

    def configure(self, url):
        return dict.fromkeys(SWITCHED_OFF, "1") | {
            "ANTHROPIC_API_KEY": FAKE_KEY,
            "ANTHROPIC_BASE_URL": url,
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "CLAUDE_CODE_TMPDIR": str(self.sandbox.tmp),
        }

    def run(self, *steps, prompt="Carry on.", then=(), permissions=ALLOW_ALL, cwd="", flags=(), env=None):
        """As for any client. `then` are further prompts, such as "/compact", each sent when a turn ends."""
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]

        def talk(process):
            lines = []
            for text in (prompt, *then):
                turn = {"type": "user", "message": {"role": "user", "content": text}}
                print(json.dumps(turn), file=process.stdin, flush=True)
                for line in process.stdout:
                    lines.append(line)
                    if line.startswith("{") and json.loads(line)["type"] == "result":
                        break
            return "".join(lines) + process.communicate()[0]

        return self.session(steps, ["--print", *streams, *permissions, *flags], talk, cwd, env)

    def interactive_arguments(self, prompt):
        answered = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [FAKE_KEY[-20:]]},
            "projects": {str(self.sandbox.repo): {"hasTrustDialogAccepted": True}},
        }
        self.sandbox.write(self.sandbox.home / ".claude.json", answered)
        return [prompt, *ALLOW_ALL]

    def shell(self, command):
        return Step("Bash", {"command": command})

    def read(self, path, **options):
        return Step("Read", {"file_path": self.absolute(path), **options})

    def write(self, path, text):
        return Step("Write", {"file_path": self.absolute(path), "content": text})

    def edit(self, path, old, new):
        return Step("Edit", {"file_path": self.absolute(path), "old_string": old, "new_string": new})

    def grep(self, pattern, path, **options):
        arguments = {"pattern": pattern, "path": self.absolute(path), "output_mode": "content"}
        return Step("Grep", arguments | options)

    def add_server(self, name, argv):
        server = {"command": argv[0], "args": argv[1:], "alwaysLoad": True}
        self.sandbox.write(".mcp.json", {"mcpServers": {name: server}})
        allowed = {"permissions": {"allow": [f"mcp__{name}"]}}
        self.sandbox.write(self.sandbox.home / ".claude/settings.json", allowed)

    def mcp(self, server, tool, arguments):
        return Step(f"mcp__{server}__{tool}", arguments)

    def subagent(self, prompt, *steps):
        arguments = {"description": "Look around", "prompt": prompt, "run_in_background": False}
        return Step("Agent", arguments, child_prompt=prompt, child=steps)
