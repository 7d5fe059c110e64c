import json

import pytest

from tests.project import Project, clean_environment

HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A little of everything, and text that must not reach the page. Tests only read it."""
    folder = tmp_path_factory.mktemp("report")
    shop = Project.create(folder / "shop", clean_environment(folder / "home"))
    shop.configure()
    for number in range(1, 13):
        shop.doc(
            f"docs/decisions/{number}.md", f"ADR-{number}", f"Cart store mark{number}x", "superseded",
            "zanzibar\n", superseded_by=f"ADR-{number + 1}", summary="quagga", watch=f"[Store{number}]",
        )  # fmt: skip
    shop.doc("docs/decisions/13.md", "ADR-13", "환불 정책", summary=f"Deploy with {TOKEN}")
    shop.doc("docs/decisions/14.md", "ADR-14", json.dumps(HOSTILE), depends_on="[ADR-12]")
    shop.doc("docs/decisions/15.md", "ADR-15", "Gift cards", "proposed", depends_on="[ADR-13]")
    shop.write(
        "handoffs/HANDOFF-old.md",
        "---\ntask: old work\nstate: paused\nupdated: 2020-01-01\n---\n"
        f"## Next\n- Open {shop.root}/src/a.py and /Users/someone/notes.txt\n",
    )
    shop.run("issue", "new", HOSTILE, "--body", "Broken.")
    shop.commit()
    shop.worktree("side").run("task", "start", "side work", "--next", "Carry on")
    common = {"session_id": "s1", "cwd": str(shop.root)}
    path = str(shop.root / shop.write("src/cart.py", "cart = Store3()\n"))
    write = {"tool_name": "Write", "tool_input": {"file_path": path, "content": "cart = Store3()\n"}}
    for event in (
        {"hook_event_name": "SessionStart", "source": "startup"},
        {"hook_event_name": "PreToolUse", **write},
        {"hook_event_name": "PostToolUse", **write, "tool_response": {"type": "create"}},
    ):
        shop.run("hook", "claude", stdin=json.dumps(common | event))
    return shop
