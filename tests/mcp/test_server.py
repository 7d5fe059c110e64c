"""Every tool, through the SDK's client over stdio."""

import json

from tests.project import Project
from warmstart.cli import parsers
from warmstart.mcp.tools import TOOLS

BODY = "Every address is kept in a table, for the pelican report."


def test_there_are_eight_small_tools_and_the_reading_ones_say_so(call):
    tools = call.tools()
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(tools) == 8 and len(json.dumps(listed)) <= 5000
    assert 0 < len(call.client.instructions) <= 400
    reading = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert reading == {"brief", "search", "why", "check", "read"}
    assert all("directory" in tool.input_schema["properties"] for tool in tools)


def test_every_argument_of_every_action_is_one_that_its_command_takes():
    samples = {"string": "-x", "array": ["-x", "--help"], "boolean": True, "integer": 3}
    for tool in TOOLS.values():
        assert set(tool.fields) == {name for action in tool.actions.values() for name in action.takes}
        for name, action in tool.actions.items():
            fields = {key: tool.fields[key] for key in action.takes}
            given = {key: each.get("enum", [samples[each["type"]]])[0] for key, each in fields.items()}
            words = tool.command_line({"action": name, **given}, "one")
            command = action.command.partition(" --")[0]
            assert parsers.for_command(command).parse_args(words[len(command.split()) :]).session == "one"


def test_a_client_with_no_shell_goes_from_an_issue_to_a_closed_task(project, call):
    project.write("src/webhooks.py", "def handle(event):\n    pay(event)\n")
    thin = call("issue", action="new", title="Refunds are paid twice")
    assert "`issue edit` = issue(action=edit, id)" in thin
    key = project.json("issue", "list")[0]["id"]
    scored = call(
        "issue",
        action="edit",
        id=key,
        background="A retried webhook pays again, because the handler has no idempotency key.",
        direction="- Store the event id in `handle`, and skip ids that were seen.",
        entry_points="src/webhooks.py",
        done_when="A test sends one event twice and sees one refund.",
    )
    assert "WHERE 2" in scored
    call("issue", action="comment", id=key, comment="The gateway retries.")
    for action in ("issues", "next", "daily"):
        assert key in call("read", action=action)
    assert key in call("why", path="src/webhooks.py") and key in call("search", query="idempotency")

    assert "Store the event id" in call("task", action="start", issue=key, name="refunds")
    call("task", action="note", name="refunds", decision=["Use the event id", "-"], next="--wire it up")
    assert "--wire it up" in call("task", action="resume", name="refunds")
    assert "Use the event id" in call("brief") and "refunds" in call("read", action="tasks")
    project.write("SESSION_STATE.md", project.read("SESSION_STATE.md") + "A stray remark.\n")
    assert "`gate --fix` = task(action=fix)" in call("read", action="gate")
    assert "handoffs/" in call("task", action="fix")

    call("task", action="done", name="refunds", comment=True, close=True)
    shown = call("read", action="issue", id=key)
    assert "closed" in shown and "Use the event id" in shown and "The gateway retries." in shown
    call("issue", action="edit", id=key, state="open")
    call("issue", action="close", id=key, dropped=True)
    assert project.json("issue", "show", key)["resolution"] == "dropped"


def test_a_reversed_decision_is_a_label_in_every_tool_unless_its_history_is_asked_for(project, call):
    call("doc", action="new", type="adr", title="Store addresses", body=BODY, governs="src/**")
    call("doc", action="accept", id="ADR-0001")
    assert BODY in call("read", action="doc", id="ADR-0001")
    call("doc", action="new", type="adr", title="주소는 클라이언트에", body="Here.", supersedes=["ADR-0001"])
    call("doc", action="watch", id="ADR-0001", watch=["save_address"])
    project.write("src/ship.py", "save_address(order)\n")
    for text in (
        call("brief"),
        call("read", action="docs"),
        call("read", action="doc", id="ADR-0001"),
        call("search", query="table"),
        call("why", path="src/ship.py"),
        call("check", paths=["src"]),
    ):
        assert "ADR-0001" in text and "pelican" not in text
    for flags in ([], ["--history"]):
        printed = project.run("doc", "show", "ADR-0001", *flags).stdout
        assert call("read", action="doc", id="ADR-0001", history=bool(flags)).startswith(printed.rstrip())
    assert BODY in printed
    assert "ask the person to run: `allow`" in call("read", action="rule", id="revival")

    call("doc", action="confirm", id="ADR-0002")
    call("doc", action="renumber", id="ADR-0002")
    call("doc", action="new", type="fact", title="Fees", body="Two percent.")
    call("doc", action="retire", id="FACT-0001")
    call("doc", action="archive", id="FACT-0001")
    call("doc", action="fix")
    assert "99-archive" in project.json("doc", "show", "FACT-0001")["path"]


def test_a_call_for_a_linked_worktree_writes_there_and_only_that_call(project, call):
    linked = project.worktree("refunds")
    call("task", action="start", name="there", directory=str(linked.root))
    call("task", action="start", name="here")
    assert [path.name for path in (linked.root / "handoffs").iterdir()] == ["HANDOFF-there.md"]
    assert [path.name for path in (project.root / "handoffs").iterdir()] == ["HANDOFF-here.md"]


def test_parallel_calls_keep_their_own_repository_and_language(project, call, tmp_path):
    korean = Project.create(tmp_path / "내 작업", project.env)
    korean.configure('language = "ko"\n')
    roots = [project.root, korean.root]
    for root in roots:
        call("task", action="start", name="t", directory=str(root))
    pending = [
        call.start("task", action="note", name="t", decision=f"choice {n}.", directory=str(roots[n % 2]))
        for n in range(16)
    ]
    assert [each.result(120).content[0].text.isascii() for each in pending] == [True, False] * 8
    for first, each in enumerate((project, korean)):
        handoff = each.read("handoffs/HANDOFF-t.md")
        assert [n for n in range(16) if f"choice {n}." in handoff] == list(range(first, 16, 2))
    assert "필요합니다" in call("why", directory=str(korean.root), fails=True)


def test_what_changes_on_disk_is_seen_by_the_next_call(project, call):
    for status, shown in (("current", True), ("deprecated", False), ("current", True)):
        project.doc("docs/decisions/a.md", "ADR-0001", "Store addresses", status, BODY)
        assert ("pelican" in call("read", action="doc", id="ADR-0001")) == shown
        assert ("kept in a table" in call("search", query="table")) == shown
    project.configure('language = "ko"\n')
    assert not call("brief").isascii()


def test_a_claim_holds_while_the_client_is_connected(project, connect):
    with connect(project) as call:
        call("task", action="start", name="refunds")
        assert project.json("task", "list")[0]["holder"].startswith("mcp-")
        assert not project.json("task", "resume", "refunds", "--session", "other")["claimed"]
    assert project.json("task", "list")[0]["holder"] is None


def test_under_a_host_the_claim_is_that_sessions(project, connect):
    with connect(project, env={"CLAUDE_CODE_SESSION_ID": "one"}) as call:
        call("task", action="start", name="refunds")
    assert project.json("task", "list")[0]["holder"] == "one"


def test_a_mistake_is_an_error_result_that_says_why_and_the_server_goes_on(project, call):
    token = "ghp_" + "a1B2" * 9
    for tool, arguments, said in [
        ("nope", {}, "The tools are brief"),
        ("task", {}, "start | resume"),
        ("task", {"action": "clear"}, "start | resume"),
        ("task", {"action": "note"}, "needs `name`"),
        ("task", {"action": "resume", "name": "x", "decision": "lost?"}, "does not take `decision`"),
        ("task", {"action": "start", "name": ["x"]}, "must be: string"),
        ("task", {"action": "start", "name": "x", "next": token}, "secret"),
        ("check", {"fix": True}, "does not take `fix`"),
        ("read", {"action": "doc", "id": "--history"}, "--history"),
        ("search", {"query": "x", "limit": -1}, "limit"),
        ("brief", {"directory": "missing"}, "`directory`"),
    ]:
        text = call(tool, fails=True, **arguments)
        assert said in text and token not in text and "usage:" not in text
    assert not (project.root / "handoffs").exists()
    call("task", action="start", name="x", issue="", take=False, note=None, unsure=[])
    project.write("docs/decisions/bad.md", "---\nid: [\n---\n")
    assert "bad.md" in call("check")  # findings are an answer
    project.write(".warmstart/config.toml", "version = [")
    assert "config.toml" in call("brief", fails=True)


def test_a_server_started_outside_any_repository_asks_for_the_directory(project, connect):
    with connect(project, cwd="..") as call:
        assert "`directory`" in call("brief", fails=True)
        assert "task(action=start, name)" in call("brief", directory=str(project.root))


def test_a_huge_result_is_cut_and_says_by_how_much(project, connect):
    project.doc("docs/specs/a.md", "SPEC-0001", "Long", body="word\n" * 30_000, type="spec")
    with connect(project, "--directory", str(project.root), cwd="..") as call:
        text = call("read", action="doc", id="SPEC-0001")
    assert len(text) < 61_000 and "more characters were cut" in text
