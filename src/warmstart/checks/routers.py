"""The files that agents load by themselves: routers such as AGENTS.md, and skills."""

from __future__ import annotations

import os
import re

from warmstart.base import outline
from warmstart.base.findings import Rule
from warmstart.base.text import lines_of, nfc, one_line
from warmstart.docs import rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from warmstart.base.findings import Finding
    from warmstart.docs.catalog import Catalog

TOO_LONG = Rule("rules", "router-too-long", "warning")
RETIRED = Rule("rules", "router-retired", "error")
DEAD_LINK = Rule("rules", "router-dead-link", "warning")

_ROUTERS = (
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    "copilot-instructions.md",
)
_SKILL_FOLDERS = (
    *(f".claude/{name}/" for name in ("skills", "commands", "agents", "rules")),
    *(f".github/{name}/" for name in ("skills", "instructions", "prompts", "agents")),
    *(f".{host}/skills/" for host in ("agents", "codex", "gemini", "cursor", "opencode")),
    ".cursor/rules/",
)
_SUFFIXES = (".md", ".mdc")
_LINE_WIDTH = 160  # a paragraph on one line is as long as the lines that it would wrap to
_PATH = r"(?<![\w./@:-])(@?)([\w./-]{1,400}\.(?:mdx?|markdown|txt|rst|adoc))(?![A-Za-z0-9])"


def is_router(path: str) -> bool:
    return path.rpartition("/")[2] in _ROUTERS


def is_loaded_by_agents(path: str) -> bool:
    skill = path.startswith(_SKILL_FOLDERS) and path.endswith(_SUFFIXES)
    return skill or is_router(path) or path.endswith("/SKILL.md")


def find(root: str, untracked: Iterable[str]) -> list[str]:
    """Each such file once, though it be linked under two names."""
    from warmstart.base import git

    tracked = git.paths(root, "ls-files", "-z", "--", "*.md", "*.mdc")
    paths = {*_ROUTERS, *filter(is_loaded_by_agents, [*tracked, *untracked])}
    present = {path: place for path in paths if os.path.lexists(place := os.path.join(root, path))}
    real: dict[str, str] = {}
    for path in sorted(present, key=lambda each: (os.path.islink(present[each]), each)):
        real.setdefault(os.path.realpath(present[path]), path)
    return list(real.values())


def check(catalog: Catalog, path: str) -> Iterator[Finding]:
    repo = catalog.repo
    text = repo.text_now(path) or ""
    links = [(line, outline.link_path(path, target) or "") for line, _, target in outline.links(text)]
    if is_router(path):
        size = sum(1 + len(line) // _LINE_WIDTH for line in lines_of(text))
        if size > (limit := repo.config.budgets["router_lines"]):
            yield TOO_LONG.finding(path, 1, lines=size, limit=limit)
        # The memory's folders appear on first use.
        promised = {repo.config.handoffs, repo.config.issues, *(place.folder for place in catalog.places.all)}
        for line, target in links:
            to_come = any(f"{folder}/".startswith(f"{target}/") for folder in promised)
            if target and not to_come and not rules.link_is_live(repo, target):
                yield DEAD_LINK.finding(path, line, target=one_line(target, 200))
    named = [(line, target, "") for line, target in links] + list(_named_paths(path, text))
    if governed := [each for each in named if catalog.places.of(each[1])]:
        retired = catalog.view("doc-retired", lambda: _retired(catalog))
        hits = {(line, nfc(target)): variant for line, target, variant in governed if nfc(target) in retired}
        for (line, target), variant in hits.items():
            yield RETIRED.finding(
                path, line, doc=retired[target][0], variant=variant, label=retired[target][1]
            )


def _named_paths(path: str, text: str) -> Iterator[tuple[int, str, str]]:
    """`@imports`, and paths in prose or backticks, which an agent follows as readily as a link."""
    for number, _, line in outline.prose_lines(text):
        if "/" not in line and "@" not in line:
            continue
        for at, name in re.findall(_PATH, nfc(line)):
            for target in {outline.link_path(path, name), outline.link_path("", name)}:
                yield number, target or "", "import" if at else ""


def _retired(catalog: Catalog) -> dict[str, list[str]]:
    """Id and label by path, also of a document that was superseded and does not say so yet."""
    from warmstart.docs.model import Doc, label

    found = {}
    for doc in catalog.docs:
        if doc.is_retired:
            found[nfc(doc.path)] = [doc.id, catalog.label(doc)]
        if not doc.adopted:
            for old in rules.unfinished_successions(catalog, doc):
                as_retired = Doc(id=old.id, title=old.title, status="superseded")
                found[nfc(old.path)] = [old.id, label(as_retired, [doc])]
    return found
