"""The tools. Each action is one of the commands and each argument one of its options, so none has logic."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from warmstart.base import shapes
from warmstart.base.errors import UsageError
from warmstart.base.messages import say
from warmstart.base.shapes import FLAG, NUMBER, TEXT, Schema
from warmstart.base.text import one_line
from warmstart.docs.model import UNDECIDED
from warmstart.issues.blocks import KEYS
from warmstart.issues.model import PRIORITIES, STATES

LIST = shapes.list_of(TEXT)


def _field(kind: Schema, description: str) -> Schema:
    return {**kind, "description": description}


def _choice(*words: str) -> Schema:
    return shapes.one_of(TEXT, *words)


@dataclass(frozen=True)
class Action:
    """`positional` arguments are required, unless one ends in `?`. The others become `--their-name`."""

    command: str
    positional: str = ""
    options: str = ""

    @property
    def takes(self) -> list[str]:
        return f"{self.positional} {self.options}".replace("?", "").split()


@dataclass(frozen=True)
class Tool:
    """A tool with one action has it under ""."""

    name: str
    description: str
    actions: dict[str, Action]
    fields: dict[str, Schema] = field(default_factory=dict)
    read_only: bool = True

    @property
    def schema(self) -> Schema:
        only = self.actions.get("")
        selector = {} if only else {"action": _choice(*self.actions)}
        required = [name for name in only.positional.split() if name[-1] != "?"] if only else ["action"]
        properties = {**selector, **self.fields, "directory": TEXT}
        return {"type": "object", "properties": properties, **({"required": required} if required else {})}

    def command_line(self, arguments: dict[str, Any], session: str) -> list[str]:
        """The command's words. A value can never be read as an option, and none is silently dropped."""
        given = self._checked(arguments)
        given.pop("directory", None)
        name = given.pop("action", "")
        if name not in self.actions:
            raise self._wrong("action")
        action, call = self.actions[name], f"{self.name} {name}".strip()
        if stray := [key for key in given if key not in action.takes]:
            takes = ", ".join([*action.takes, "directory"])
            raise UsageError(say("mcp.stray_argument", call=call, name=one_line(stray[0], 40), takes=takes))
        positional = []
        for key in action.positional.split():
            if key not in given and key[-1] != "?":
                raise UsageError(say("mcp.missing_argument", call=call, name=key))
            positional += _each(given.pop(key.rstrip("?"), []))
        options = [
            f"--{key.replace('_', '-')}" + ("" if item is True else f"={item}")
            for key, value in given.items()
            for item in _each(value)
        ]
        separator = ["--"] if positional else []
        return [*action.command.split(), f"--session={session}", *options, *separator, *positional]

    def _checked(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """The arguments that say something. Some models fill in every field, with blanks for the unused."""
        properties = self.schema["properties"]
        given = {
            key: value
            for key, value in arguments.items()
            if value not in (None, "", []) and value is not False
        }
        for key, value in given.items():
            schema = properties.get(key)
            if schema and shapes.fault(_each(value) if "items" in schema else value, schema):
                raise self._wrong(key)
        return given

    def _wrong(self, key: str) -> UsageError:
        schema = self.schema["properties"][key]
        expected = " | ".join(schema.get("enum", [schema["type"]]))
        return UsageError(say("mcp.wrong_argument", tool=self.name, name=key, expected=expected))


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


_NOTE = "state background decision next unsure"
_ISSUE = f"{' '.join(KEYS)} priority label parent blocked_by"

_ALL = [
    Tool("brief", "Call first: the tasks in flight, and what is decided or retired.", {"": Action("brief")}),
    Tool(
        "search",
        "Search documents, issues and handoffs by words.",
        {"": Action("search", "query", "kind any limit")},
        {"query": TEXT, "kind": _choice("doc", "issue", "task"), "any": FLAG, "limit": NUMBER},
    ),
    Tool(
        "why",
        "Before changing a file: the decisions, open questions and issues that bear on it.",
        {"": Action("why", "path")},
        {"path": TEXT},
    ),
    Tool(
        "check",
        "After changing files: revived designs, edits to frozen records and more.",
        {"": Action("check", "paths?", "base")},
        {"paths": LIST, "base": _field(TEXT, "a git revision")},
    ),
    Tool(
        "read",
        "List tasks, docs or issues; get a doc, issue or rule by id; next: issues ready to start.",
        {
            "tasks": Action("task list"),
            "docs": Action("doc list", "", "type status"),
            "doc": Action("doc show", "id", "history"),
            "issues": Action("issue list", "", "all limit"),
            "issue": Action("issue show", "id"),
            "next": Action("issue next", "", "limit"),
            "rule": Action("rule", "id?"),
            "gate": Action("gate"),
            "daily": Action("daily"),
        },
        {
            "id": TEXT,
            "history": _field(FLAG, "a retired doc's body; only if the user asks"),
            "type": TEXT,
            "status": TEXT,
            "all": _field(FLAG, "closed issues too"),
            "limit": NUMBER,
        },
    ),
    Tool(
        "task",
        "A handoff: start (name or issue), resume (reads it), note after each decision "
        "and before you stop, done. fix mends the index.",
        {
            "start": Action("task start", "name?", f"issue {_NOTE}"),
            "resume": Action("task resume", "name", "take"),
            "note": Action("task note", "name", _NOTE),
            "done": Action("task done", "name", "note comment close"),
            "fix": Action("gate --fix"),
        },
        {
            "name": TEXT,
            "issue": TEXT,
            "state": _field(TEXT, "one short line"),
            "background": TEXT,
            "decision": LIST,
            "next": TEXT,
            "unsure": LIST,
            "take": _field(FLAG, "from another session"),
            "note": _field(TEXT, "done: the outcome"),
            "comment": _field(FLAG, "done: post to its issue"),
            "close": _field(FLAG, "done: close its issue"),
        },
        read_only=False,
    ),
    Tool(
        "doc",
        "Write a document (new: type, title), or act on one by id. "
        "new with supersedes reverses a decision. fix repairs safely.",
        {
            "new": Action("doc new", "type title", "status summary body governs supersedes watch"),
            "accept": Action("doc accept", "id"),
            "confirm": Action("doc confirm", "id"),
            "retire": Action("doc retire", "id", "by watch"),
            "watch": Action("doc watch", "id watch"),
            "archive": Action("doc archive", "id", "watch"),
            "renumber": Action("doc renumber", "id"),
            "fix": Action("check --fix"),
        },
        {
            "id": TEXT,
            "type": _field(TEXT, "adr, spec, fact, nongoal, question, research"),
            "title": TEXT,
            "status": _choice("current", *UNDECIDED),
            "summary": TEXT,
            "body": TEXT,
            "governs": _field(LIST, "path globs"),
            "supersedes": LIST,
            "by": _field(TEXT, "successor"),
            "watch": _field(LIST, "terms that must not come back"),
        },
        read_only=False,
    ),
    Tool(
        "issue",
        "Write an issue that a fresh agent could start: why, what to do, which files, goal, how to check. "
        "edit replaces only the blocks given.",
        {
            "new": Action("issue new", "title", _ISSUE),
            "edit": Action("issue edit", "id", f"title {_ISSUE} append state unblock"),
            "comment": Action("issue comment", "id comment"),
            "close": Action("issue close", "id", "comment dropped"),
        },
        {
            "id": TEXT,
            "title": TEXT,
            **dict.fromkeys(KEYS, TEXT),
            "priority": _choice(*PRIORITIES),
            "label": LIST,
            "parent": TEXT,
            "blocked_by": LIST,
            "unblock": LIST,
            "state": _choice(*STATES),
            "append": FLAG,
            "comment": TEXT,
            "dropped": FLAG,
        },
        read_only=False,
    ),
]
TOOLS = {tool.name: tool for tool in _ALL}
