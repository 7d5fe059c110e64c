"""What warmstart puts into an agent's context."""

import json
from dataclasses import dataclass

from benchmarks.content import Content
from benchmarks.corpus import restore
from benchmarks.measure import Timer
from benchmarks.server import Server
from tests.project import Project


@dataclass
class Size:
    name: str
    value: int
    budget: int
    unit: str = "characters"


def of_brief(project: Project, content: Content) -> list[Size]:
    """The session's own handoff is a long one, so that it has to be cut."""

    def brief(*flags: str) -> str:
        return project.call("warmstart", "brief", *flags).stdout.rstrip("\n")

    plain = brief()
    project.call("warmstart", "task", "start", "own", "--session=own", "--background", content.prose(200))
    with_handoff = brief("--session=own")
    restore(project)
    return [
        Size(f"The brief, {content.size:,} documents", len(plain), 2000),
        Size(
            f"The brief with its own handoff, {content.size:,} documents",
            len(with_handoff.encode()),
            9000,
            "bytes",
        ),
    ]


def of_set_up(timer: Timer, project: Project, language: str) -> list[Size]:
    project.call("warmstart", "init", "--host=claude", "--language", language)
    skills = [path.read_text("utf-8") for path in project.root.glob(".claude/skills/*/SKILL.md")]
    loaded = len(project.read("CLAUDE.md")) + sum(len(text.split("---")[1]) for text in skills)
    sizes = [Size(f"Router and skill descriptions ({language})", loaded, 1200)]
    if language == "en":
        with Server(timer, project) as server:
            sizes.append(Size("MCP tool schemas", len(json.dumps(server.tools)), 5000))
    return sizes
