"""The manual is run, so that it cannot drift from the product."""

import json
import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from scripts import references
from tests.project import Project
from warmstart.base import outline
from warmstart.cli import parsers

ROOT = Path(__file__).resolve().parents[1]
READMES = ["README.md", "README.ko.md"]


def blocks(page):
    return re.findall(r"^```(sh|console)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def undated(text):
    return re.sub(r"\d{4}-\d\d-\d\d", "DATE", text)


@pytest.mark.parametrize("page", [*READMES, "docs/workflow.md"])
def test_the_commands_work_and_print_what_the_page_shows(bare, page):
    bare.write("src/webhooks.py", "def handle(event): ...\n")
    own = (
        {"docs/adr/0001-use-queues.md": "# 1. Use queues\n\n## Status\n\nAccepted\n"}
        if page in READMES
        else {}
    )
    for path, text in own.items():
        bare.write(path, text)
    bare.commit()
    runnable = [(kind, block) for kind, block in blocks(page) if "scripts/dev.py" not in block]
    assert runnable
    for kind, block in runnable:
        lines = block.splitlines()
        script = block if kind == "sh" else "\n".join(line[2:] for line in lines if line.startswith("$ "))
        printed = bare.call("bash", "-ec", script).stdout
        shown = [line for line in lines if kind == "console" and not line.startswith(("$ ", "…"))]
        assert undated("\n".join(shown)) in undated(printed)
    assert {path: bare.read(path) for path in own} == own, "pasting the README must not retire a reader's ADR"


@pytest.mark.parametrize("page", sorted(references.PAGES))
def test_the_references_are_up_to_date(page):
    current = (ROOT / "docs" / page).read_text("utf-8")
    assert current == references.PAGES[page](), "run `python3 scripts/dev.py run references`"


def test_every_link_leads_somewhere_and_every_page_is_listed():
    pages = [path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]]
    texts = {page: (ROOT / page).read_text("utf-8") for page in pages}
    anchors = {
        page: {
            re.sub(r"[^\w -]", "", each.title.lower()).replace(" ", "-") for each in outline.headings(text)
        }
        for page, text in texts.items()
    }
    dead = []
    for page, text in texts.items():
        for _, _, target in outline.links(text):
            path = page if target.startswith("#") else outline.link_path(page, target)
            anchor = target.partition("#")[2]
            if path and (not (ROOT / path).exists() or (anchor and anchor not in anchors[path])):
                dead.append(f"{page}: {target}")
    assert dead == []
    assert [page for page in pages if page != "README.md" and f"({page})" not in texts["README.md"]] == []


@pytest.mark.install
def test_the_readmes_set_up_commands_work_in_a_fresh_clone(bare, tmp_path):
    """These fetch packages, so they keep the machine's settings for pip."""
    Project(ROOT, bare.env).git("clone", "-q", "-c", "safe.directory=*", ROOT, tmp_path / "clone")
    pipx = {f"PIPX_{name}": str(tmp_path / name) for name in ("HOME", "BIN_DIR", "MAN_DIR")}
    clone = Project(tmp_path / "clone", {**os.environ, **pipx})
    assert all("python3 scripts/dev.py demo" in blocks(page)[0][1] for page in READMES)
    assert "ADR-0002" in clone.call(sys.executable, "scripts/dev.py", "demo").stdout
    clone.call(sys.executable, "-m", "pipx", "install", ".")
    bare.env["PATH"] = os.pathsep.join([pipx["PIPX_BIN_DIR"], os.defpath])
    assert "Tasks" in bare.call("sh", "-ec", "warmstart init; warmstart task start a; warmstart brief").stdout


@pytest.mark.parametrize("area", ["rules", "tasks", "docs", "briefings"])
def test_a_command_in_a_message_has_every_argument_that_it_needs(area):
    """The report offers these for copying."""
    catalogue = json.loads((ROOT / "src/warmstart/messages" / f"{area}.json").read_text("utf-8"))
    parser = parsers.for_everything()
    for text in (text for wordings in catalogue.values() for text in wordings.values()):
        for command in re.findall(r"`warmstart ([^`]+)`", text):
            parser.parse_args(shlex.split(re.sub(r"\{\w+\}", "X", command)))
