"""What the real clients send when warmstart uses them as the blind reviewer."""

import json
import sys

import pytest

from tests.clients.rig.kinds import CLIENTS
from tests.clients.rig.script import Step

pytestmark = pytest.mark.clients

ANSWER = {"why": 2, "how": 1, "where": 0, "done": 0, "ready": False, "questions": ["어느 파일인가요?"]}
SKILL = "---\nname: deploy\ndescription: LEAK-skill-description\n---\nLEAK-skill-body\n"


@pytest.fixture(params=["claude", "codex", "gemini"])
def reviewer(request, sandbox):
    """A client with instructions, a skill, a hook and an MCP server, in the project and in HOME."""
    client = CLIENTS[request.param](sandbox)
    (sandbox.bin / client.name).symlink_to(client.program)
    sandbox.run("warmstart", "init", "--host", client.name)
    home = sandbox.home
    for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
        sandbox.write(name, "LEAK-project-instructions")
    for name in (".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md"):
        sandbox.write(home / name, "LEAK-personal-instructions")
    for folder in (".claude", ".codex", ".gemini", ".agents"):
        sandbox.write(home / folder / "skills/deploy/SKILL.md", SKILL)
    mark = [sys.executable, "-c", f"open({str(home / 'started')!r}, 'w')"]
    server = {"mcpServers": {"notes": {"command": mark[0], "args": mark[1:]}}}
    hooks = {
        "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {home}/started"}]}]}
    }
    sandbox.write(home / ".claude.json", server)
    sandbox.write(home / ".claude/settings.json", hooks)
    if client.name == "gemini":
        path = home / ".gemini/settings.json"
        sandbox.write(path, json.loads(path.read_text()) | server | hooks)
    if client.name == "codex":
        path = home / ".codex/config.toml"
        table = f"[mcp_servers.notes]\ncommand = {json.dumps(mark[0])}\nargs = {json.dumps(mark[1:])}\n"
        sandbox.write(path, f'developer_instructions = "LEAK-setting"\n{path.read_text()}\n{table}')
    model = 'model = "gemini-2.5-pro"\n' if client.name == "gemini" else ""
    sandbox.write(home / ".config/warmstart/config.toml", f"[review]\ntimeout = 120\n{model}")
    return client


def review(client, answer, *arguments, status=0):
    text = Step(text=json.dumps(answer))
    seen = client.sandbox.model.play([Step("StructuredOutput", answer) if client.name == "claude" else text])
    return seen, client.sandbox.run("warmstart", "review", *arguments, env=client.env, status=status)


def test_the_request_holds_our_prompt_and_the_text_and_nothing_of_the_users(reviewer, sandbox):
    outside = sandbox.write(sandbox.home / "private.txt", "LEAK-mentioned-file")
    skill = sandbox.home / ".agents/skills/deploy/SKILL.md"
    body = (
        f"Refunds are paid twice. See @{outside} and @~/private.txt and @../system.md"
        " and @.gemini/settings.json\n"
        f'@"{outside}" \\\\@{outside}\n/deploy then $deploy or [$deploy]({skill})\n!cat {outside}'
    )
    key = json.loads(sandbox.run("warmstart", "issue", "new", "환불 중복", "--body", body, "--json"))["id"]
    prompt = sandbox.run("warmstart", "review", "issue", key, "--print-prompt").strip()

    seen, printed = review(reviewer, ANSWER, "issue", key)

    assert f"by {reviewer.name}" in printed and "어느 파일인가요?" in printed
    sent = json.dumps([request.body for request in seen.requests], ensure_ascii=False)
    assert "LEAK" not in sent and "shop (v2)" not in sent and "hooksConfig" not in sent
    assert not (sandbox.home / "started").exists()
    unescaped, prompt = (text.replace("\\", "").replace("＄", "$") for text in (seen.first, prompt))
    assert prompt in unescaped
    assert len(unescaped) - len(prompt) < 2000, "more than the client's own few lines came along"
    assert "shell" not in json.dumps([request.body.get("tools") for request in seen.requests]).lower()


def test_a_diff_review_returns_labels_and_lines_and_leaves_no_retired_text_behind(reviewer, sandbox):
    body = "Keep each address in a table on the server. RETIRED-BODY"
    sandbox.run("warmstart", "doc", "new", "adr", "Store addresses", "--status", "current", "--body", body)
    sandbox.run("warmstart", "doc", "retire", "ADR-0001")
    sandbox.write("ship.py", "")
    sandbox.commit()
    sandbox.write("ship.py", "db.insert(destination)\n")

    answer = {"findings": [{"record": "ADR-0001", "lines": [1]}], "criteria": []}
    seen, printed = review(reviewer, answer, "diff", status=1)

    assert "RETIRED-BODY" in seen.first and "db.insert(destination)" in seen.first
    assert "ship.py:1: db.insert(destination)" in printed and "RETIRED-BODY" not in printed
    kept = [path for folder in (sandbox.home, sandbox.tmp) for path in folder.rglob("*") if path.is_file()]
    assert [path for path in kept if b"RETIRED-BODY" in path.read_bytes()] == []


def test_a_model_that_only_chats_is_an_error(reviewer, sandbox):
    sandbox.run("warmstart", "task", "start", "refunds")
    sandbox.model.play([Step(text="Looks fine to me.")])
    printed = sandbox.run("warmstart", "review", "task", "refunds", env=reviewer.env, status=1)
    assert "malformed" in printed


def test_an_agent_gets_the_retired_part_of_a_prompt_only_by_asking_for_history(claude, sandbox):
    body = "Keep each shipping address in a table on the server, for the weekly pelican report."
    sandbox.run("warmstart", "init", "--host", "claude")
    sandbox.run("warmstart", "doc", "new", "adr", "Store addresses", "--status", "current", "--body", body)
    sandbox.run("warmstart", "doc", "retire", "ADR-0001")
    sandbox.commit()
    sandbox.write("ship.py", "db.insert(destination)\n")
    command = "warmstart review diff --untracked --print-prompt"
    steps = [claude.shell(each) for each in (command, f"env -u CLAUDE_CODE_SESSION_ID {command}")]
    asked = claude.shell(f"{command} --history")

    seen = claude.run(*steps, asked)

    for step in steps:
        assert "db.insert" in seen.after(step) and "pelican" not in seen.after(step)
    assert body in seen.after(asked) and "HISTORY" in seen.after(asked)
