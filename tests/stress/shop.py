"""A repository with something of every kind in it, and ways to look at all of it."""

import shutil

from tests.project import Project

LIVE = "docs/decisions/ADR-0002-client.md"
OLD = "docs/decisions/ADR-0001-server.md"
SPEC = "docs/specs/SPEC-0001-checkout.md"
ADOPTED = "doc/adr/rfc-1-queues.md"
HANDOFF = "handoffs/HANDOFF-refunds.md"
ISSUE = ".warmstart/issues/ws-11111111-twice.md"
SOURCE = "src/pay.py"
INDEX = "SESSION_STATE.md"
CONFIG = ".warmstart/config.toml"
RETIRED_TEXT = "We keep every address in the zebra table, so that nobody has to type one again."


def furnish(project):
    project.run("init", "--host", "claude", "--language", "en")
    project.configure('hosts = ["claude"]\n[[adopted]]\nfolder = "doc/adr"\n')
    retired = {"superseded_by": "ADR-0002", "watch": "[save_address]"}
    project.doc(OLD, "ADR-0001", "Addresses on the server", "superseded", RETIRED_TEXT + "\n", **retired)
    live = {"supersedes": "[ADR-0001]", "governs": "[src/**]", "summary": "Never store an address"}
    project.doc(LIVE, "ADR-0002", "Addresses on the client", "current", "The browser keeps them.\n", **live)
    body = "An address comes [from the client](../decisions/ADR-0002-client.md).\n"
    project.doc(SPEC, "SPEC-0001", "Checkout", "draft", body, type="spec")
    project.write(
        ADOPTED, "# Use queues\n\nDate: 2026-06-24\n\n## Status\n\nAccepted\n\n## Decision\n\nQueue.\n"
    )
    project.write(
        ISSUE,
        "---\nid: ws-11111111\ntitle: Paid twice\nstate: open\n---\n\n## Background\n\n"
        "A retried webhook in `src/pay.py` refunds the same address again.\n",
    )
    project.write(SOURCE, "def pay():\n    return 1\n")
    project.write("README.md", f"See [the decision]({LIVE}).\n")
    project.run("task", "start", "refunds", "--background", "Support asked.", "--next", "Write the test.")
    project.commit("Furnish")


def copy_of(project, root):
    shutil.copytree(project.root, root, symlinks=True)
    return Project(root.resolve(), project.env)


def memory(project):
    """The text of every file that git sees, and of the index."""
    paths = project.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    return {path: project.read(path) for path in [*paths, INDEX] if (project.root / path).is_file()}
