"""Paths and shorthands that the task tests share."""

from warmstart.base.repo import Repo
from warmstart.tasks.board import Board

INDEX = "SESSION_STATE.md"
HANDOFF = "handoffs/HANDOFF-refunds.md"


def board(project):
    return Board(Repo(str(project.root)))


def states(project):
    return {task["name"]: task["state"] for task in project.json("task", "list")}


def codes(project, status=0):
    return sorted(finding["code"] for finding in project.json("gate", status=status))


def edit(project, path, old, new):
    text = project.read(path)
    assert old in text
    project.write(path, text.replace(old, new))


def append(project, path, text):
    project.write(path, project.read(path) + text)


def write_task(project, name, state="started", body="## Next\n\nGo on.\n", fields=""):
    path = f"handoffs/HANDOFF-{name.replace(' ', '-')}.md"
    return project.write(path, f"---\ntask: {name}\nstate: {state}\n{fields}---\n\n{body}")


def all_text(project):
    """The index and every handoff."""
    paths = [project.root / INDEX, *sorted((project.root / "handoffs").glob("*.md"))]
    return "\n".join(path.read_bytes().decode() for path in paths)
