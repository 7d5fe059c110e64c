"""What one Claude Code session records, the next one is told."""

import json

import pytest

from tests.clients import shop
from tests.clients.rig.script import SUMMARY, Step

pytestmark = pytest.mark.clients


def test_the_second_session_starts_with_what_the_first_recorded(sandbox, claude):
    shop.set_up(sandbox, "claude")
    design = f"warmstart doc new adr 'Keep an address table' --status current --body '{shop.OLD_LINE}'"
    decision = f"warmstart doc new adr '{shop.NEW_TITLE}' --status current --body '{shop.NEW_LINE}'"
    claude.run(
        claude.shell(shop.START_TASK),
        claude.shell(design),
        claude.shell(f"{decision} --supersedes ADR-0001 --watch save_address"),
        claude.shell("warmstart doc archive ADR-0001"),
    )
    sandbox.commit()
    documents = json.loads(sandbox.run("warmstart", "doc", "list", "--json"))
    (archived,) = (found["path"] for found in documents if found["id"] == "ADR-0001")
    before = sandbox.read(archived)
    assert archived.startswith("docs/99-archive/")
    assert shop.SECRET in before

    edit = claude.edit(archived, "Every delivery address", "No delivery address")
    bad_document = claude.write("docs/specs/gift-cards.md", shop.BAD_DOCUMENT)
    seen = claude.run(edit, bad_document)

    for told in (shop.TASK, shop.NEXT_STEP, shop.NEW_TITLE, "ADR-0001", "Keep an address table"):
        assert told in seen.first
    assert shop.SECRET not in seen.everything
    assert "warmstart" in seen.after(edit)
    assert sandbox.read(archived) == before
    assert "curent" in seen.after(bad_document)
    assert "current" in seen.after(bad_document)


def test_compaction_keeps_decisions_and_brings_back_the_sessions_own_handoff(sandbox, claude):
    shop.build(sandbox, "claude")
    note = claude.shell(f"warmstart task note '{shop.TASK}' --decision 'Shares are rounded half to even'")

    seen = claude.run(claude.shell(shop.START_TASK), note, then=["/compact", "Go on."])

    assert "rejected" in seen.thread("summary")[0].text.rpartition("Additional Instructions")[2]
    assert SUMMARY in seen.last
    for told in (shop.NEXT_STEP, "rounded half to even", shop.NEW_TITLE, "task note"):
        assert told in seen.last


def test_after_clear_the_task_is_offered_again(sandbox, claude):
    shop.build(sandbox, "claude")

    seen = claude.run(claude.shell(shop.START_TASK), Step(text="Started."), then=["/clear", "Go on."])

    assert shop.TASK not in seen.first
    assert shop.NEXT_STEP in seen.last


def test_a_korean_repository_is_briefed_and_guarded_in_korean(sandbox, claude):
    sandbox.run("warmstart", "init", "--language", "ko", "--host", "claude")
    sandbox.run("warmstart", "task", "start", "부분 환불", "--next", "승인 흐름을 검토한다")
    retired = "docs/99-archive/환불 정책.md"
    sandbox.write(retired, shop.document("SPEC-0001", "환불 정책", "spec", "archived", shop.ARCHIVED_LINE))
    sandbox.commit()
    read = claude.read(retired)

    seen = claude.run(read, prompt="부분 환불을 이어서 해줘")

    assert "승인 흐름을 검토한다" in seen.first
    assert "task resume '부분 환불'" in seen.first
    assert "환불 정책" in seen.after(read)
    assert shop.SECRET not in seen.everything
