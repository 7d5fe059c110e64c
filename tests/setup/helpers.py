"""What the set-up tests share."""

import json
import os
import shutil

import pytest

HOSTS = ("claude", "codex", "gemini", "copilot", "cursor", "opencode")
EVERY_HOST = ("--host", ",".join(HOSTS))
SETTINGS, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
RETIRED = "docs/99-archive/old.md"

posix_only = pytest.mark.posix


def tree(project):
    """Every file, link and folder, with git's config and its list of tracked files."""
    found = {"config": (project.root / ".git/config").read_bytes(), "index": project.git("ls-files", "-s")}
    for path in project.root.rglob("*"):
        name = path.relative_to(project.root).as_posix()
        if name.split("/")[0] != ".git":
            found[name] = os.readlink(path) if path.is_symlink() else path.is_dir() or path.read_bytes()
    return found


def installed_command(project, event, file=SETTINGS):
    return json.loads(project.read(file))["hooks"][event][-1]["hooks"][0]["command"]


def fire(project, event, *, start=".", env=None, shell="sh", **fields):
    """Run the command that `init` wrote, as Claude Code started in `start` would."""
    folder = str(project.root / start)
    payload = {"session_id": "s1", "cwd": folder, "hook_event_name": event, **fields}
    return project.call(
        shutil.which(shell) or pytest.skip(f"needs {shell}"),
        "-c",
        installed_command(project, event),
        stdin=json.dumps(payload, ensure_ascii=False),
        cwd=start,
        env={"CLAUDE_PROJECT_DIR": folder, **(env or {})},
    )


def archive_write(project, **options):
    given = {"file_path": str(project.root / RETIRED), "content": "rewritten"}
    return fire(project, "PreToolUse", tool_name="Write", tool_input=given, **options)


def with_archive(project):
    project.doc(RETIRED, "ADR-0001", "Old design", "archived")
    project.write("src/api/main.py", "")


def only_programs(folder, **programs):
    """An environment whose PATH holds git and these programs, and no warmstart."""
    folder.mkdir(exist_ok=True)
    for name, target in {"git": shutil.which("git"), **programs}.items():
        (folder / name).symlink_to(target)
    return {"PATH": str(folder)}
