"""Every way to read a retired document, through the real Claude Code. docs/hosts.md has this table."""

import pytest

from tests.clients import shop
from tests.clients.rig.claude import ALLOW_ALL, DEFAULT_MODE, Claude
from tests.clients.rig.sandbox import open_sandbox
from tests.clients.rig.script import SUMMARY
from tests.clients.shop import NEW, OLD

pytestmark = pytest.mark.clients

# Routes that name the retired file: the model gets its label and the title of the decision in force.
DIRECT = {
    "Read": lambda claude: claude.read(OLD),
    "Read with a range": lambda claude: claude.read(OLD, offset=12, limit=5),
    "Read through a symlink": lambda claude: claude.read("design.md"),
    "cat": f"cat {OLD}",
    "head": f"head -n 40 {OLD}",
    "tail": f"tail -n 5 {OLD}",
    "sed -n": f"sed -n 10,20p {OLD}",
    "awk": f"awk 'NR > 10' {OLD}",
    "grep on the file": f"grep -n address {OLD}",
    "cat after cd": "(cd docs/decisions && cat 0001-address-table.md)",
    "input redirection": f"tr -d '\\r' < {OLD}",
}
# Routes whose output mixes both documents: the model gets the label and the live text.
MIXED = {
    "Grep": lambda claude: claude.grep("delivery address", "docs"),
    "Grep with context": lambda claude: claude.grep("delivery address", "docs", **{"-C": 3}),
    "grep -r": "grep -rn 'delivery address' docs",
    "grep -rh": "grep -rh -A2 'delivery address' docs",
    "grep in colour": "grep -rn --color=always 'delivery address' docs",
    "rg": "rg --heading -n 'delivery address' docs",
    "git grep": "git grep -n 'delivery address'",
    "a glob": "cat docs/decisions/*.md",
    "a loop": 'for file in docs/decisions/*; do cat -n "$file"; done',
    "find -exec": "find docs -name '*.md' -exec cat {} +",
    "xargs": "git ls-files docs | xargs tail -n +1",
    "git show": f"git show HEAD:{OLD} HEAD:{NEW}",
    "git log -p": "git log -p -- docs",
    "a script": "sh show-decisions.sh",
}
ROUTES = DIRECT | MIXED
# What the client runs without asking in its default permission mode.
UNASKED = ["Read", "cat", "head", "sed -n", "grep -r", "rg", "git show", "git log -p"]


def build(sandbox):
    sandbox.add_ripgrep()
    sandbox.write("show-decisions.sh", "cat docs/decisions/*\n")
    (sandbox.repo / "design.md").symlink_to(OLD)
    shop.build(sandbox, "claude")


def take(names, permissions):
    """Take each route in one session, then compact it."""
    with open_sandbox() as sandbox:
        build(sandbox)
        claude = Claude(sandbox)
        steps = {}
        for name in names:
            route = ROUTES[name]
            steps[name] = claude.shell(route) if isinstance(route, str) else route(claude)
        return steps, claude.run(*steps.values(), permissions=permissions, then=["/compact", "Go on."])


@pytest.fixture(scope="module")
def allowed():
    return take(ROUTES, ALLOW_ALL)


@pytest.fixture(scope="module")
def default_mode():
    return take(UNASKED, DEFAULT_MODE)


def assert_closed(name, steps, seen):
    result = seen.after(steps[name])
    assert shop.SECRET not in result
    assert shop.OLD_LABEL in result
    assert (shop.NEW_TITLE if name in DIRECT else "and the server sees only a region code") in result


@pytest.mark.parametrize("name", ROUTES)
def test_a_route_gives_the_label_and_the_live_text_but_not_the_body(allowed, name):
    assert_closed(name, *allowed)


@pytest.mark.parametrize("name", UNASKED)
def test_a_route_is_closed_in_the_default_permission_mode_too(default_mode, name):
    assert_closed(name, *default_mode)


def test_no_route_leaks_after_compaction(allowed, default_mode):
    for _, seen in (allowed, default_mode):
        assert SUMMARY in seen.last
        assert shop.SECRET not in seen.last


def test_history_is_the_deliberate_way_in_and_live_files_are_whole(sandbox, claude):
    build(sandbox)
    history = claude.shell("warmstart doc show ADR-0001 --history")
    live, draft = claude.read(NEW), claude.read(shop.DRAFT)

    seen = claude.run(history, live, draft)

    assert shop.OLD_LINE in seen.after(history)
    assert shop.NEW_LINE in seen.after(live)
    assert shop.DRAFT_LINE in seen.after(draft)
    assert "not decided" in seen.after(draft).lower()
    assert "not decided" not in seen.after(live).lower()


def test_a_failing_command_stays_open_but_its_text_is_labelled(sandbox, claude):
    build(sandbox)
    failing = claude.shell("grep -rn 'delivery address' docs no-such-folder")

    result = claude.run(failing).after(failing)

    assert shop.SECRET in result  # the client lets no hook replace the output of a failed command
    assert shop.OLD_LABEL in result
