"""What `init` wrote, as the real clients take it."""

import sys
from pathlib import Path

import pytest

from tests.clients import shop
from tests.clients.rig.kinds import CLIENTS

pytestmark = pytest.mark.clients

ROUTER = "New knowledge goes in"


def test_a_vendored_repository_is_briefed_and_guarded_with_nothing_installed(client):
    sandbox = client.sandbox
    shop.build(sandbox, client.name)
    sandbox.run("warmstart", "init", "--vendor")
    sandbox.commit()
    (sandbox.bin / "warmstart").unlink()
    (sandbox.bin / "python3").symlink_to(Path(sys.executable).resolve())
    command = "warmstart" if client.name == "claude" else "python3 .warmstart/vendor/bin/warmstart"
    read, start = client.read(shop.OLD), client.shell(f"{command} task start refunds")
    seen = client.run(read, start)
    assert seen.first.count(shop.FACT) == 1
    assert shop.SECRET not in seen.everything and shop.NEW_TITLE in seen.after(read)
    assert "HANDOFF-refunds.md" in seen.after(start)


def test_a_bom_in_the_settings_and_a_linked_router_still_load_once(sandbox, claude):
    sandbox.write(".claude/settings.json", "\ufeff{}")
    sandbox.write("AGENTS.md", "# Rules\n")
    (sandbox.repo / "CLAUDE.md").symlink_to("AGENTS.md")
    shop.build(sandbox, "claude")
    (sandbox.repo / ".claude/settings.local.json").unlink()
    seen = claude.run()
    assert seen.first.count(shop.FACT) == seen.first.count(ROUTER) == 1
    assert "warmstart-handoff" in seen.first and "capable colleague" not in seen.first


def test_beside_hand_written_instructions_each_client_gets_its_own_and_the_router_once(client):
    for name in ("AGENTS", "CLAUDE", "GEMINI"):
        client.sandbox.write(f"{name}.md", f"Hand-written for {name}.\n")
    shop.build(client.sandbox, *CLIENTS)
    told = client.run().first
    own = client.name.upper() if client.name in ("claude", "gemini") else "AGENTS"
    assert told.count(ROUTER) == told.count(f"Hand-written for {own}") == 1


@pytest.mark.parametrize(
    ("files", "hosts"),
    [((), "claude"), (("AGENTS.md",), "claude"), (("AGENTS.md", "CLAUDE.md"), "claude,copilot")],
)
def test_in_a_subfolder_of_a_fresh_clone_the_router_stands_in_for_the_hooks(sandbox, claude, files, hosts):
    for name in files:
        sandbox.write(name, "# Rules\n")
    shop.build(sandbox, hosts)
    (sandbox.repo / ".claude/settings.local.json").unlink()
    assert claude.run(cwd="src/checkout").first.count("run `warmstart brief`") == 1
