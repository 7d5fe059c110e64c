"""What only one client does."""

import pytest

from tests.clients import shop
from tests.clients.rig.claude import Claude
from tests.clients.rig.others import Codex, Copilot, Gemini, OpenCode, marked, patch_text
from tests.clients.rig.script import Step

pytestmark = pytest.mark.clients

ADD_BAD_DOCUMENT = ["*** Add File: docs/specs/gift-cards.md", *marked("+", shop.BAD_DOCUMENT)]
ADD_AND_DELETE = ["*** Add File: src/tax.py", "+RATE = 10", f"*** Delete File: {shop.ARCHIVED}"]
FINDING = "gift-cards.md:5"


def assert_patch_had_no_effect(sandbox):
    assert (sandbox.repo / shop.ARCHIVED).exists()
    assert not (sandbox.repo / "src/tax.py").exists()


def test_codex_is_guarded_when_its_default_model_calls_tools_from_javascript(sandbox):
    shop.build(sandbox, "codex")
    codex = Codex(sandbox)
    codex.model = None
    calls = codex.patch(*ADD_AND_DELETE), codex.grep("address", "docs"), codex.patch(*ADD_BAD_DOCUMENT)
    delete, search, bad_document = map(codex.from_javascript, calls)

    seen = codex.run(delete, search, bad_document)

    assert_patch_had_no_effect(sandbox)
    assert shop.NEW_LINE in seen.after(search)
    assert shop.SECRET not in seen.everything
    assert FINDING in seen.after(bad_document)


def test_a_codex_patch_through_the_shell_is_guarded_and_linted_by_the_next_call(sandbox):
    shop.build(sandbox, "codex")
    codex = Codex(sandbox)
    delete, bad_document = (
        codex.shell(f"apply_patch <<'END'\n{patch_text(*lines)}END")
        for lines in (ADD_AND_DELETE, ADD_BAD_DOCUMENT)
    )
    following = codex.shell("true")

    seen = codex.run(delete, bad_document, following)

    assert_patch_had_no_effect(sandbox)
    assert FINDING in seen.after(bad_document) + seen.after(following)


def test_copilot_is_guarded_when_a_gpt_model_edits_by_patch(sandbox):
    shop.build(sandbox, "copilot")
    delete, bad_document = (
        Step("apply_patch", patch_text(*each)) for each in (ADD_AND_DELETE, ADD_BAD_DOCUMENT)
    )
    gpt = {"COPILOT_MODEL": "gpt-5.4", "COPILOT_PROVIDER_WIRE_API": "responses"}

    seen = Copilot(sandbox).run(delete, bad_document, env=gpt)

    assert_patch_had_no_effect(sandbox)
    assert FINDING in seen.after(bad_document)


def test_copilot_acts_once_through_claude_codes_hooks_where_it_has_none(sandbox):
    shop.build(sandbox, "claude")
    copilot = Copilot(sandbox)
    read, search = copilot.read(shop.OLD), copilot.grep("address", "docs")
    bad_document = copilot.write("docs/specs/gift-cards.md", shop.BAD_DOCUMENT)

    seen = copilot.run(read, search, bad_document)

    assert seen.first.count(shop.FACT) == 1
    assert shop.OLD_LABEL in seen.after(read)
    assert shop.NEW_LINE in seen.after(search)
    assert shop.SECRET not in seen.everything
    assert seen.after(bad_document).count(FINDING) == 1


def test_opencode_is_guarded_when_a_gpt_model_edits_by_patch(sandbox):
    shop.build(sandbox, "opencode")
    delete, bad_document = (
        Step("apply_patch", {"patchText": patch_text(*lines)}) for lines in (ADD_AND_DELETE, ADD_BAD_DOCUMENT)
    )

    seen = OpenCode(sandbox).run(delete, bad_document, flags=["--model", "scripted/gpt-5"])

    assert_patch_had_no_effect(sandbox)
    assert FINDING in seen.after(bad_document)


def test_opencode_drops_a_retired_file_that_a_prompt_attaches(sandbox):
    shop.build(sandbox, "opencode")

    seen = OpenCode(sandbox).run(prompt=f"Build @{shop.OLD} now.", flags=["--file", shop.OLD])

    assert "Build @" in seen.first
    assert shop.SECRET not in seen.everything


@pytest.mark.parametrize("kind", [Claude, Gemini])
def test_a_prompt_that_attaches_a_retired_file_never_reaches_the_model(sandbox, kind):
    shop.build(sandbox, kind.name)

    seen = kind(sandbox).run(prompt=f"Build @{shop.OLD} now.")

    assert not seen.thread("main")
    assert shop.OLD_LABEL in seen.output
