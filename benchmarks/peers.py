"""Other tools on the same content, each in its own format. A case has the name of our case for that job."""

import json
from collections.abc import Iterator
from functools import partial

from benchmarks.content import COMMON_WORD, Content
from benchmarks.corpus import commit, restore, write_sources
from benchmarks.hosts import Claude
from benchmarks.measure import Case, Timer
from tests.project import Project

_NEW_TITLE, _NEW_BODY = "Round each line", "Totals are a cent off."


def backlog(timer: Timer, project: Project, content: Content) -> Iterator[Case]:
    """With its look at other branches and remotes switched off, which is its fastest setting."""
    flags = ["--defaults", "--integration-mode=none", "--check-branches=false", "--include-remote=false"]
    timer.run(project, ["backlog", "init", "shop", *flags])
    for number, issue in enumerate(content.issues, 1):
        status = "Done" if issue.closed else "To Do"
        project.write(
            f"backlog/tasks/task-{number} - {issue.title.replace(' ', '-')}.md",
            f"---\nid: TASK-{number}\ntitle: {issue.title}\nstatus: {status}\nassignee: []\n"
            f"created_date: '{issue.created[:10]} 09:00'\nlabels: []\ndependencies: []\n---\n\n"
            "## Description\n\n"
            f"<!-- SECTION:DESCRIPTION:BEGIN -->\n{issue.body}<!-- SECTION:DESCRIPTION:END -->\n",
        )
    commit(project)
    case = partial(_case, timer, project, "backlog")
    yield case("issue list", ["task", "list", "--status=To Do", "--limit=50", "--plain"], "TASK-")
    yield case("issue show", ["task", "view", "1", "--plain"], content.issues[0].title)
    yield case("search", ["search", COMMON_WORD, "--limit=10", "--plain"], "TASK-")
    new = ["task", "create", _NEW_TITLE, "-d", _NEW_BODY]
    yield case("issue new", new, "Created", undo=partial(restore, project))


def seeds(timer: Timer, project: Project, content: Content) -> Iterator[Case]:
    timer.run(project, ["sd", "init"])
    rows = [
        {"id": issue.id, "title": issue.title, "status": "closed" if issue.closed else "open", "type": "task"}
        | {"priority": 2, "createdAt": issue.created, "updatedAt": issue.created, "description": issue.body}
        for issue in content.issues
    ]
    project.write(".seeds/issues.jsonl", "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    commit(project)
    case = partial(_case, timer, project, "sd")
    yield case("issue list", ["list"], "ws-")
    yield case("issue show", ["show", content.issues[0].id], content.issues[0].title)
    yield case("search", ["search", COMMON_WORD, "--limit=10"], "ws-")
    new = ["create", "--title", _NEW_TITLE, "--description", _NEW_BODY]
    yield case("issue new", new, "Created", undo=partial(restore, project))


def mneme(timer: Timer, project: Project, content: Content) -> Iterator[Case]:
    """Its plain list of decisions, without the index that it would verify on every load."""
    decisions = [
        {"id": each.id, "decision": each.title, "rationale": each.body(), "scope": [each.type]}
        | {"rules": [{"type": "FORBID_LITERAL", "value": each.supersedes.watch}] if _bans(each) else []}
        for each in content.documents
        if not each.superseded_by
    ]
    memory = {"meta": {"name": "shop", "description": ""}, "decisions": decisions}
    project.write(".mneme/project_memory.json", json.dumps(memory, ensure_ascii=False))
    write_sources(project, content)
    commit(project)
    host, source, term = Claude(project), content.source(1), content.retired.watch

    def hook(name: str, fields: dict, expect: str, status: int = 0) -> Case:
        payload = json.dumps(host.payload("PreToolUse", "benchmark", fields))
        return Case(name, partial(timer.run, project, ["mneme-hook"], payload), expect, status=status)

    yield hook("before a shell command", host.shell("pytest -q && ls"), "classified")
    yield hook("before an edit", host.edit(source, "order", "cart"), "")
    yield hook("finds a revived term", host.edit(source, "order.total", f"{term}(order)"), term, 2)


def openspec(timer: Timer, project: Project, content: Content) -> Iterator[Case]:
    for each in content.documents:
        context, decision, consequences = each.sections.values()
        project.write(
            f"openspec/specs/{each.id.lower()}/spec.md",
            f"# {each.title}\n\n## Purpose\n\n{context}\n\n## Requirements\n\n"
            f"### Requirement: {each.title}\n\n"
            f"The system SHALL hold this. {decision}\n\n#### Scenario: Consequences\n\n{consequences}\n",
        )
    words = ["validate", "--specs", "--no-interactive"]
    yield _case(timer, project, "openspec", "check docs", words, f"{content.size} passed, 0 failed")


def rumdl(timer: Timer, project: Project, content: Content) -> Iterator[Case]:
    """Without its limit on a line's length, so that it too has nothing to report."""
    for each in content.documents:
        link = f"\nSee [{each.links_to.id}]({each.links_to.id}.md).\n" if each.links_to else ""
        head = f"---\nid: {each.id}\ntype: {each.type}\nstatus: {each.status}\n---\n"
        project.write(f"docs/{each.id}.md", f"{head}\n# {each.title}\n{each.body()}{link}")
    words, expect = ["check", "--disable=MD013", "docs"], f"No issues found in {content.size} files"
    yield _case(timer, project, "rumdl", "check docs", words, expect, cache=project.root / ".rumdl_cache")


def _bans(document) -> bool:
    return bool(document.supersedes and document.supersedes.watch)


def _case(timer: Timer, project: Project, program: str, name: str, words: list[str], expect: str, **options):
    return Case(name, partial(timer.run, project, [program, *words]), expect, **options)


PEERS = {"Backlog.md": backlog, "seeds-cli": seeds, "mneme-hq": mneme, "OpenSpec": openspec, "rumdl": rumdl}
