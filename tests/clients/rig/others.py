"""Codex, Gemini CLI, Copilot CLI and OpenCode, each with its trust step taken in the scratch HOME."""

import json

import tomlkit

from tests.clients.rig import install
from tests.clients.rig.client import FAKE_KEY, Client
from tests.clients.rig.script import Step


def patch_text(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])


def marked(sign, text):
    return [sign + line for line in text.splitlines()]


class Codex(Client):
    name = "codex"
    full_context = 260_000
    # This model calls tools directly. The default one calls them from JavaScript: see `from_javascript`.
    model = "gpt-5.5"

    def configure(self, url):
        provider = {"name": "scripted", "base_url": f"{url}/v1", "env_key": "MODEL_KEY"}
        config = {
            "model_provider": "scripted",
            "model_providers": {"scripted": provider | {"wire_api": "responses"}},
            "check_for_update_on_startup": False,
            "notice": {"model_migrations": {self.model: "gpt-6-sol"}},
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "otel": {"metrics_exporter": "none"},
            "features": {"plugins": False, "apps": False, "daemon_auto_start": False},
            "projects": {str(self.sandbox.repo): {"trust_level": "trusted"}},
        }
        self.sandbox.write(self.sandbox.home / ".codex/config.toml", tomlkit.dumps(config))
        return {"MODEL_KEY": FAKE_KEY}

    def arguments(self, prompt):
        model = ["--model", self.model] if self.model else []
        return ["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", *model, prompt]

    def interactive_arguments(self, prompt):
        return ["--no-daemon", *self.arguments(prompt)[1:]]

    def shell(self, command):
        return Step("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000})

    def patch(self, *lines):
        return Step("apply_patch", patch_text(*lines))

    def read(self, path):
        return self.shell(f"sed -n 1,200p '{path}'")

    def write(self, path, text):
        return self.patch(f"*** Add File: {path}", *marked("+", text))

    def edit(self, path, old, new):
        return self.patch(f"*** Update File: {path}", "@@", *marked("-", old), *marked("+", new))

    def grep(self, pattern, path):
        return self.shell(f"rg -n '{pattern}' '{path}'")

    def subagent(self, prompt, *steps):
        """The subagent runs in the background, so the script has to keep the session open for it."""
        arguments = {"message": prompt}
        return Step("spawn_agent", arguments, namespace="multi_agent_v1", child_prompt=prompt, child=steps)

    def add_server(self, name, argv):
        server = {"command": argv[0], "args": argv[1:], "default_tools_approval_mode": "approve"}
        config = {"mcp_servers": {name: server | {"required": True}}}
        self.sandbox.write(".codex/config.toml", tomlkit.dumps(config))

    def mcp(self, server, tool, arguments):
        return Step(tool, arguments, namespace=f"mcp__{server}")

    def from_javascript(self, step):
        return Step("exec", f"text(await tools.{step.tool}({json.dumps(step.arguments)}))")


class Gemini(Client):
    name = "gemini"
    full_context = 700_000

    def configure(self, url):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        folder = self.sandbox.home / ".gemini"
        self.sandbox.write(folder / "settings.json", settings)
        self.sandbox.write(folder / "trustedFolders.json", {str(self.sandbox.repo): "TRUST_FOLDER"})
        return {"GEMINI_API_KEY": FAKE_KEY, "GOOGLE_GEMINI_BASE_URL": url}

    def arguments(self, prompt):
        return ["--model", "gemini-2.5-pro", "--yolo", "--prompt", prompt]

    def interactive_arguments(self, prompt):
        return ["--model", "gemini-2.5-pro", "--yolo", "--prompt-interactive", prompt]

    def shell(self, command):
        return Step("run_shell_command", {"command": command})

    def read(self, path):
        return Step("read_file", {"file_path": path})

    def write(self, path, text):
        return Step("write_file", {"file_path": path, "content": text})

    def edit(self, path, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "Reword."}
        return Step("replace", {"file_path": path, **change})

    def grep(self, pattern, path):
        return Step("grep_search", {"pattern": pattern, "dir_path": path})

    def add_server(self, name, argv):
        servers = {"mcpServers": {name: {"command": argv[0], "args": argv[1:]}}}
        file = self.sandbox.home / ".gemini/settings.json"
        self.sandbox.write(file, json.loads(self.sandbox.read(file)) | servers)

    def mcp(self, server, tool, arguments):
        return Step(f"mcp_{server}_{tool}", arguments)

    def subagent(self, prompt, *steps):
        ending = Step("complete_task", {"result": {"response": "Done."}})
        arguments = {"agent_name": "generalist", "prompt": prompt}
        return Step("invoke_agent", arguments, child_prompt=prompt, child=(*steps, ending))


class Copilot(Client):
    name = "copilot"
    full_context = 125_000

    def configure(self, url):
        trust = {"trustedFolders": [str(self.sandbox.repo)]}
        self.sandbox.write(self.sandbox.home / ".copilot/config.json", trust)
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "scripted",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": FAKE_KEY,
            # The program unpacks itself here, which is too slow to repeat for each test.
            "XDG_CACHE_HOME": str(install.FOLDER / "cache"),
        }

    def arguments(self, prompt):
        return ["--disable-client-telemetry", "--allow-all-tools", "--prompt", prompt]

    def interactive_arguments(self, prompt):
        return ["--disable-client-telemetry", "--allow-all-tools", "--interactive", prompt]

    def shell(self, command):
        return Step("bash", {"command": command, "description": "Run a command"})

    def read(self, path):
        return Step("view", {"path": self.absolute(path)})

    def write(self, path, text):
        return Step("create", {"path": self.absolute(path), "file_text": text})

    def edit(self, path, old, new):
        return Step("edit", {"path": self.absolute(path), "old_str": old, "new_str": new})

    def grep(self, pattern, path):
        return Step("grep", {"pattern": pattern, "paths": self.absolute(path), "output_mode": "content"})

    def add_server(self, name, argv):
        self.sandbox.write(".mcp.json", {"mcpServers": {name: {"command": argv[0], "args": argv[1:]}}})

    def mcp(self, server, tool, arguments):
        return Step(f"{server}-{tool}", arguments)

    def subagent(self, prompt, *steps):
        kind = {"name": "look", "description": "Look around", "agent_type": "general-purpose", "mode": "sync"}
        return Step("task", {"prompt": prompt, **kind}, child_prompt=prompt, child=steps)


class OpenCode(Client):
    name = "opencode"
    full_context = 199_000

    def configure(self, url):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": FAKE_KEY},
            "models": {name: {"limit": {"context": 200_000, "output": 8_000}} for name in ("model", "gpt-5")},
        }
        config = {
            "model": "scripted/model",
            "provider": {"scripted": provider},
            "enabled_providers": ["scripted"],
            "share": "disabled",
        }
        self.sandbox.write(self.sandbox.home / ".config/opencode/opencode.json", config)
        self.sandbox.add_ripgrep()  # or it would try to download one
        switches = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        return {f"OPENCODE_DISABLE_{name}": "1" for name in switches} | {"npm_config_offline": "true"}

    def arguments(self, prompt):
        return ["run", "--title", "Test", prompt]

    def interactive_arguments(self, prompt):
        return ["--prompt", prompt]

    def shell(self, command):
        return Step("bash", {"command": command, "description": "Run a command"})

    def read(self, path):
        return Step("read", {"filePath": self.absolute(path)})

    def write(self, path, text):
        return Step("write", {"filePath": self.absolute(path), "content": text})

    def edit(self, path, old, new):
        return Step("edit", {"filePath": self.absolute(path), "oldString": old, "newString": new})

    def grep(self, pattern, path):
        return Step("grep", {"pattern": pattern, "path": self.absolute(path)})

    def subagent(self, prompt, *steps):
        arguments = {"description": "Look around", "prompt": prompt, "subagent_type": "general"}
        return Step("task", arguments, child_prompt=prompt, child=steps)

    def add_server(self, name, argv):
        self.sandbox.write("opencode.json", {"mcp": {name: {"type": "local", "command": argv}}})

    def mcp(self, server, tool, arguments):
        return Step(f"{server}_{tool}", arguments)
