"""How each agent CLI is made blind: no tools, hooks, instruction files, skills, MCP servers or `@file`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from warmstart.base import config_reader, files
from warmstart.base.text import fold

SYSTEM = "You are a careful reviewer with no tools. Judge only the text you are given, and answer in JSON."

_CODEX_FEATURES = (
    "hooks", "shell_tool", "view_image", "goals", "multi_agent", "apps", "plugins", "sleep_tool",
    "image_generation", "memories",
)  # fmt: skip
_CODEX_SETTINGS = (
    'web_search="disabled"',
    'developer_instructions=""',
    "notify=[]",
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "agents.enabled=false",
    "tools.experimental_request_user_input.enabled=false",
    "include_environment_context=false",
    "include_collaboration_mode_instructions=false",
    "include_permissions_instructions=false",
)
_GEMINI_SETTINGS = {
    "tools": {"core": []},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "context": {"fileName": "NO-INSTRUCTIONS.md", "includeDirectoryTree": False},
}


@dataclass
class Job:
    """`folder` is where the program runs, and is empty. `aside` is for the files that configure it."""

    prompt: str
    schema: dict[str, Any]
    folder: str
    aside: str

    def put(self, name: str, text: str) -> str:
        path = os.path.join(self.aside, name)
        files.write_text(path, text, durable=False)
        return path

    def mirror(self, home: str, name: str, without: tuple[str, ...]) -> bool:
        """Make `aside/NAME` a client's home less some entries. Links keep its sign-in, and copy no secret.

        False where links cannot be made, as on Windows outside developer mode.
        """
        os.makedirs(os.path.join(self.aside, name))
        try:
            for entry in os.listdir(home):
                if not fold(entry).startswith(without):
                    os.symlink(
                        os.path.abspath(os.path.join(home, entry)), os.path.join(self.aside, name, entry)
                    )
        except OSError:
            return False
        return True


@dataclass
class Call:
    """`envelope` is the key that holds the answer, where the program wraps it in JSON of its own."""

    arguments: list[str]
    stdin: str
    environment: dict[str, str] = field(default_factory=dict)
    envelope: str = ""


def claude(job: Job) -> Call:
    arguments = [
        *("-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--tools", ""),
        *("--system-prompt", SYSTEM, "--json-schema", json.dumps(job.schema), "--output-format", "json"),
    ]
    return Call(arguments, job.prompt, {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}, "structured_output")


def codex(job: Job) -> Call:
    home = os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")
    config = _codex_config(os.path.join(home, "config.toml"))
    system = job.put("system.md", SYSTEM + " Read each ＄ as a plain $.")
    # As settings, not `--disable`, which fails on a feature that another version does not have.
    settings = [
        *(f"features.{name}=false" for name in _CODEX_FEATURES),
        *_CODEX_SETTINGS,
        f"model_instructions_file={json.dumps(system, ensure_ascii=False)}",
        # `--ignore-user-config` would drop these too, but with them the user's model and provider.
        *(f"mcp_servers.{name}.enabled=false" for name in config.get("mcp_servers", ())),
    ]
    arguments = [
        *("exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "--color", "never"),
        *("--output-schema", job.put("schema.json", json.dumps(job.schema))),
        *(word for setting in settings for word in ("-c", setting)),
    ]
    # `$name` pulls in a skill's file, and no setting stops that.
    call = Call(arguments, job.prompt.replace("$", "＄"))
    # Nor does one keep the personal AGENTS.md out. A sign-in in the keyring is tied to the home's path.
    personal = any(os.path.exists(os.path.join(home, name)) for name in ("AGENTS.md", "AGENTS.override.md"))
    in_keyring = config.get("cli_auth_credentials_store", "file") != "file"
    if personal and not in_keyring and job.mirror(home, "codex", without=("agents.",)):
        call.environment["CODEX_HOME"] = os.path.join(job.aside, "codex")
    return call


def _codex_config(path: str) -> dict[str, Any]:
    try:
        return config_reader.parse_toml(files.read_text(path), path)
    except FileNotFoundError:
        return {}


def gemini(job: Job) -> Call:
    settings = os.path.join(job.folder, ".gemini", "settings.json")
    files.write_text(settings, json.dumps(_GEMINI_SETTINGS), durable=False)
    # Nothing switches `@path` off, but an escaped sign is left alone.
    system = job.put("system.md", SYSTEM + " Read each \\@ as a plain @.")
    call = Call(
        ["--extensions", "none", "--allowed-mcp-server-names", "none", "--output-format", "json"],
        re.sub(r"(?<!\\)@", r"\\@", job.prompt),
        {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": system},
        "response",
    )
    # Without the personal GEMINI.md, and without the folders where it would keep the conversation.
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    without = ("gemini.md", "tmp", "history", "projects.json")
    if job.mirror(os.path.join(home, ".gemini"), os.path.join("home", ".gemini"), without):
        os.symlink(os.path.join(home, ".env"), os.path.join(job.aside, "home", ".env"))  # it may hold the key
        call.environment["GEMINI_CLI_HOME"] = os.path.join(job.aside, "home")
    return call


# In the order of preference: how to call each, and the variable that it sets in its own shell.
CLIENTS: dict[str, tuple[Callable[[Job], Call], str]] = {
    "claude": (claude, "CLAUDECODE"),
    "codex": (codex, "CODEX_SESSION_ID"),
    "gemini": (gemini, "GEMINI_CLI"),
}
