"""Adopted folders, a 5 MB tool output and a repository of 100,000 source files."""

import csv
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import commands, corpus, hooks
from benchmarks.content import Content, Document
from benchmarks.measure import Budget, Case, Timer
from tests.project import Project

SAMPLES = Path(__file__).resolve().parents[2] / "shared/data/adr"
OUTPUT_BYTES = 5_000_000
MANY_SOURCES = 100_000
_ON_MANY_SOURCES = (
    *("session start", "before a shell command", "after a shell command", "after a command that writes"),
    *(
        "withholds bare lines",
        "lints a source file",
        "stop",
        "status",
        "check",
        "why",
        "search",
        "issue list",
        "issue next",
    ),
    *("issue score", "issue new", "task resume", "doc retire"),
)


def copy_sample(project: Project, sample: Path) -> tuple[str, list[str], int]:
    """A public decision folder: its path, its superseded records, and how many records it has."""
    with (sample / "expected.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    folder = min((row["path"].rpartition("/")[0] for row in rows), key=len)
    shutil.copytree(sample / folder, project.root / folder)
    return folder, [row["path"] for row in rows if row["status"] == "superseded"], len(rows)


def write_records(project: Project, content: Content) -> tuple[str, list[str], int]:
    """The same for generated records, in the format of adr-tools."""

    def name(document: Document) -> str:
        return f"{document.number:04}-{document.title.replace(' ', '-')}.md"

    def link(document: Document) -> str:
        return f"[{document.number}. {document.title}]({name(document)})"

    for each in content.documents:
        status = f"Superseded by {link(each.superseded_by)}" if each.superseded_by else "Accepted"
        status += f"\n\nSupersedes {link(each.supersedes)}" if each.supersedes else ""
        head = f"# {each.number}. {each.title}\n\nDate: 2026-06-24\n\n## Status\n\n{status}\n"
        project.write(f"doc/adr/{name(each)}", head + each.body())
    return "doc/adr", [f"doc/adr/{name(content.retired)}"], content.size


def adopted(timer: Timer, project: Project, folder: str, retired: list[str]) -> list[Case]:
    project.call("warmstart", "init", "--host=claude", "--language=en", "--adopt", folder)
    corpus.commit(project)
    agent = hooks.Agent(timer, project)
    # Real folders have real faults, such as links to records that were not copied.
    verdict = project.call("warmstart", "check", status=None)
    check = commands.command(
        timer, project, "check", verdict.stdout, commands.CHECK, status=verdict.returncode
    )
    denials = [
        agent.hook("denies a retired read", "PreToolUse", agent.host.read(path), '"deny"', hooks.ACTS)
        for path in retired[:1]
    ]
    return [check, agent.start("warmstart task"), *denials]


def large_output(timer: Timer, project: Project, content: Content) -> list[Case]:
    agent = hooks.Agent(timer, project)
    lines, size = [], 0
    while size < OUTPUT_BYTES:
        lines.append(f"tests/test_{len(lines) % 700}.py:{len(lines)}: {content.words(9)}\n")
        size += len(lines[-1].encode())
    log, middle = Path(project.env["HOME"], "build.log"), len(lines) // 2
    log.write_text("".join(lines), "utf-8")
    retired = corpus.path_of(content.retired)
    around = f"head -n {middle} {log}; {{}}; tail -n {middle} {log}".format
    after = partial(agent.after_shell, budget=Budget())
    return [
        after("5 MB of output, none of it retired", f"cat {log}", ""),
        after("5 MB with a retired file in it", around(f"cat {retired[:-1]}*"), "withheld"),
        after("5 MB with every document in it", around("cat docs/*/*.md"), "withheld"),
    ]


def many_sources(timer: Timer, project: Project, content: Content) -> list[Case]:
    every = [*hooks.cases(timer, project, content, "claude"), *commands.cases(timer, project, content)]
    chosen = [case for case in every if case.name in _ON_MANY_SOURCES]
    return [replace(case, budget=Budget()) for case in chosen]
