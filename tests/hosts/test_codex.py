import json

import pytest

from tests.clients import shop
from tests.clients.rig.others import marked, patch_text
from tests.hosts.wired import Wired
from warmstart.guard.event import Event, Reply
from warmstart.hosts import codex as adapter


@pytest.fixture
def codex(bare):
    return Wired(bare, "codex")


def before_patch(codex, *lines):
    return codex.send(
        "PreToolUse", codex.recorded("pre-patch-add", tool_input={"command": patch_text(*lines)})
    )


def assert_denied(reply):
    """With exactly these keys: Codex lets the call through if there is one more."""
    assert set(reply) == {"hookSpecificOutput"}
    assert set(reply["hookSpecificOutput"]) == {
        "hookEventName",
        "permissionDecision",
        "permissionDecisionReason",
    }
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"


@pytest.mark.parametrize("name", ["session-start", "session-start-resume", "session-start-compact"])
def test_the_brief_is_given_at_every_start(codex, name):
    assert (
        shop.FACT
        in codex.send("SessionStart", codex.recorded(name))["hookSpecificOutput"]["additionalContext"]
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["*** Add File: src/a.py", "+x", f"*** Delete File: {shop.ARCHIVED}"],
        [f"*** Update File: {shop.NEW}", "@@", f"-{shop.NEW_LINE}", "+Addresses go to the server."],
        [f"*** Update File: {shop.NEW}", "*** Move to: elsewhere.md"],
        [f"*** Update File: {shop.SOURCE}", f"*** Move to: {shop.ARCHIVED}"],
    ],
    ids=["second file deleted", "decision reworded", "moved away", "moved over"],
)
def test_a_patch_that_touches_the_record_is_denied(codex, lines):
    assert_denied(before_patch(codex, *lines))


def test_a_patch_that_amends_a_decision_passes(codex):
    amendment = marked("+", "\n## Amendment 2026-07-01\n\nRegion codes have two letters.")
    assert "deny" not in json.dumps(before_patch(codex, f"*** Update File: {shop.NEW}", "@@", *amendment))


def test_a_patch_through_the_shell_is_denied_too(codex):
    command = f"cd docs && apply_patch <<'EOF'\n{patch_text('*** Delete File: 99-archive/launch-plan.md')}EOF"
    assert_denied(codex.send("PreToolUse", codex.recorded("pre-shell-read", tool_input={"command": command})))
    assert codex.send("PreToolUse", codex.recorded("pre-shell-apply-patch")) == {}


def test_retired_output_is_replaced_by_blocking_it(codex):
    reply = codex.send("PostToolUse", codex.recorded("post-shell-grep"))
    assert set(reply) == {"decision", "reason"}
    assert "Launch plan" in reply["reason"]
    assert "policy three" in reply["reason"]
    assert shop.SECRET not in reply["reason"]


@pytest.mark.parametrize(("source", "reminded"), [("cli", True), ("exec", False)])
def test_only_an_attended_session_is_reminded(codex, tmp_path, source, reminded):
    transcript = tmp_path / "rollout.jsonl"
    transcript.write_text(f'{{"type":"session_meta","payload":{{"source":"{source}"}}}}\n')
    stop = codex.recorded("stop", transcript_path=str(transcript))

    def edit(path, text):
        given = {"command": patch_text(f"*** Add File: {path}", *marked("+", text))}
        codex.send("PostToolUse", codex.recorded("post-patch-add", tool_input=given))

    codex.start_task_and_work(stop["session_id"], edit)

    assert [codex.send("Stop", stop).get("decision") for _ in range(2)] == [
        "block" if reminded else None,
        None,
    ]


@pytest.mark.parametrize(("lines", "cut"), [(99, False), (101, True), (5000, True)])
def test_context_fits_the_cap_in_bytes_and_counts_what_is_cut(lines, cut):
    reply = Reply()
    reply.context = ["가" * 33] * lines
    event = Event("codex", "session_start", ".", {"hook_event_name": "SessionStart"})

    text = json.loads(adapter.write(event, reply))["hookSpecificOutput"]["additionalContext"]

    kept = text.splitlines().count("가" * 33)
    assert len(text.encode()) <= 10_000
    assert (f"[{lines - kept} more" in text) if cut else kept == lines
