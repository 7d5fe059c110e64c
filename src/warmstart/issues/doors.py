"""The issue text in an agent's call of `gh` or of a tracker's MCP tool.

Only a description that we can see is a draft. Where a template, an editor or a shell variable will
supply it, there is nothing to judge, and silence is better than wrong advice.
"""

from __future__ import annotations

import json
import os
import re

from warmstart.base import files
from warmstart.base.errors import UserError
from warmstart.base.paths import shell_path
from warmstart.base.text import BOM
from warmstart.issues.words import state_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    Flags = dict[str, list[str]]
    Written = Mapping[str, str | None]  # by absolute path, the text that a shell line puts there

MAX_BODY_BYTES = 1 << 20
_SHORT = {"t": "title", "b": "body", "F": "body-file", "T": "template", "R": "repo", "l": "label"}
_SHORT |= {"a": "assignee", "m": "milestone", "p": "project", "e": "editor", "w": "web", "h": "help"}
_SHORT |= {"X": "method", "f": "raw-field", "i": "include"}
_SWITCHES = ("editor", "web", "help", "remove-milestone", "remove-parent", "remove-type", "include", "silent")
_FILE_CONTENT = r"\$\(\s*(?:cat\s+|<\s*)(['\"]?)([^'\"()|;&<>]+)\1\s*\)"

# The end of a tool's name, since the user chooses the server's prefix.
_CREATES = ("create_issue", "createjiraissue", "batch_create_issues")
_EDITS = ("update_issue", "update_issue_body", "editjiraissue")
_EITHER = ("save_issue", "issue_write")


class Draft:
    """An issue on its way to a tracker. `key` is "" while it is being created."""

    def __init__(
        self, door: str, title: str, body: str, *, key: str = "", where: str = "", labels: Sequence[str] = ()
    ) -> None:
        self.door = door  # "gh", or the MCP server's kind: "github", "linear" or "jira"
        self.title = title
        self.body = body
        self.key = key
        self.where = where  # the repository, team or project, if the call names one
        self.labels = labels


def from_commands(commands: Iterable[Any]) -> list[Draft]:
    """The drafts in the parsed commands of one shell line, which may write a body's file and remove it."""
    drafts = []
    written: dict[str, str | None] = {}
    for command in commands:
        drafts += _from_command(command.words, _fed(command, written), command.cwd, written)
        for target, appends in command.writes_to:
            written[_place(target, command.cwd)] = None if appends else command.prints()
    return drafts


def _fed(command: Any, written: Written) -> str | None:
    """Its input: spelled out in the line, or one file by `<` or `cat`."""
    source = command.piped_from
    names = source.words[1:] if source and source.program == "cat" else command.reads_from
    wanted = command.program == "gh" and len(names) == 1
    return command.stdin or (_file_text(names[0], command.cwd, written) if wanted else None)


def _from_command(argv: Sequence[str], stdin: str | None, cwd: str, written: Written) -> list[Draft]:
    """The drafts in one simple command. A word into which the shell puts something has `is_known` False."""
    program = argv[0].replace("\\", "/").rpartition("/")[2].lower() if argv else ""
    if program not in ("gh", "gh.exe"):
        return []
    words, flags = _gh_arguments(argv[1:])
    if words[:1] == ["api"]:
        words, flags = _as_issue_command(words, flags)
    creating = words[:2] in (["issue", "create"], ["issue", "new"])
    if (not creating and words[:2] != ["issue", "edit"]) or flags.keys() & {"help", "web", "editor"}:
        return []
    body: str | None
    if "body-file" in flags:
        name = flags["body-file"][-1]
        body = (stdin or None) if name == "-" else _file_text(name, cwd, written)
    elif "body" in flags:
        body = flags["body"][-1]
        if any(word.endswith(body) for word in argv if not getattr(word, "is_known", True)) and body:
            found = re.fullmatch(_FILE_CONTENT, body)
            body = _file_text(found[2].strip(), cwd, written) if found else None
    else:
        return []  # gh asks for the body, or refuses to run
    if body is None:
        return []
    title, where = flags.get("title", [""])[-1], flags.get("repo", [""])[-1]
    labels = ",".join(flags.get("label", []) + flags.get("add-label", [])).split(",")
    keys = [""] if creating else words[2:3]  # several issues would all get the same text
    return [Draft("gh", title, body, key=key, where=where, labels=labels) for key in keys]


def _as_issue_command(words: list[str], flags: Flags) -> tuple[list[str], Flags]:
    """`gh api repos/O/R/issues -f title=T -f body=B`, as the `gh issue` command that does the same."""
    found = re.fullmatch(r"/?repos/([^/]+/[^/]+)/issues(?:/(\d+))?/?", words[1] if words[1:] else "")
    if not found or flags.get("method", [""])[-1].upper() == "GET" or "input" in flags:
        return [], {}
    typed = flags.get("body-file", []) + flags.get("field", [])  # here `-F` is a field, which may be `@FILE`
    pairs = (each.partition("=") for each in typed + flags.get("raw-field", []))
    given = {name: [value] for name, _, value in pairs if name in ("title", "body", "state")}
    if named := [each.removeprefix("body=@") for each in typed if each.startswith("body=@")]:
        given["body-file"] = named
    if "{" not in found[1] and ":" not in found[1]:  # `{owner}` and `:owner` mean this repository
        given["repo"] = [found[1]]
    if found[2]:
        return [] if given.get("state") == ["closed"] else ["issue", "edit", found[2]], given
    return ["issue", "create"] if "title" in given else [], {"body": [""], **given}


def _gh_arguments(arguments: Sequence[str]) -> tuple[list[str], Flags]:
    """Words and flags, in each way that gh takes them: `-b X`, `-bX`, `-b=X`, `--body X`, `--body=X`."""
    words: list[str] = []
    flags: Flags = {}
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            words += rest
        elif argument.startswith("-") and len(argument) > 1:
            if argument.startswith("--"):
                name, attached, value = argument[2:].partition("=")
            else:
                name, attached = _SHORT.get(argument[1], argument[1]), argument[2:]
                value = attached.removeprefix("=")
            flags.setdefault(name, []).append(value if attached or name in _SWITCHES else next(rest, ""))
        else:
            words.append(argument)
    return words, flags


def _place(name: str, cwd: str) -> str:
    return os.path.normpath(shell_path(name, cwd))


def _file_text(name: str, cwd: str, written: Written) -> str | None:
    """What the line itself wrote there comes first: it may write the same file again for the next issue."""
    try:
        text = written.get(_place(name, cwd)) or files.read_text(_place(name, cwd), MAX_BODY_BYTES)
    except (OSError, ValueError, UserError):
        return None
    return text.removeprefix(BOM)


def from_tool(name: str, arguments: Mapping[str, Any]) -> list[Draft]:
    """The drafts in a call of an MCP tool of Linear, GitHub or Atlassian."""
    name = name.lower().replace("-", "_")
    if name.endswith("executewrite"):
        return from_tool(str(arguments.get("name")), _table(arguments.get("inputs")))
    if not name.endswith(_CREATES + _EDITS + _EITHER) or "warmstart" in name:
        return []
    if name.endswith("batch_create_issues"):
        batch = _decoded(arguments.get("issues"))
        calls = map(_table, batch if isinstance(batch, list) else ())
        return [draft for call in calls for draft in from_tool("jira_create_issue", call)]
    values = {**_table(arguments.get("fields")), **arguments}
    key = _first(values, "issue_number", "issueIdOrKey", "issue_key", "issueId", "id")
    creating = name.endswith(_CREATES) or (name.endswith(_EITHER) and not key)
    door, where = _door(name, values)
    text = values.get("body" if door == "github" else "description")
    unseen = text is None and (not creating or "template" in values or "patch" in values)
    title = _first(values, "title", "summary")
    state = state_of(_first(values, "state", "status")) or ("open", "")
    if not door or unseen or not (title if creating else key) or state[0] == "closed":
        return []
    body = _without_tags(text) if values.get("contentFormat") == "html" else _markdown(text)
    labels = values.get("labels")
    labels = [str(label) for label in labels] if isinstance(labels, list) else []
    return [Draft(door, title, body, key="" if creating else key, where=where, labels=labels)]


def _door(name: str, values: Mapping[str, Any]) -> tuple[str, str]:
    """Several servers have a `create_issue`, so the arguments tell whose it is."""
    if "owner" in values and "repo" in values:
        return "github", f"{values['owner']}/{values['repo']}"
    if "jira" in name or values.keys() & {"cloudId", "projectKey", "project_key"}:
        return "jira", _first(values, "projectKey", "project_key")
    if "linear" in name or values.keys() & {"team", "teamId"} or name.endswith("save_issue"):
        return "linear", _first(values, "team", "teamId")
    return "", ""


def _first(values: Mapping[str, Any], *names: str) -> str:
    return next((str(values[name]) for name in names if values.get(name)), "")


def _decoded(value: Any) -> Any:
    """One server takes its tables as JSON inside a string."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        return None


def _table(value: Any) -> dict[str, Any]:
    decoded = _decoded(value)
    return decoded if isinstance(decoded, dict) else {}


def _markdown(node: Any, depth: int = 0) -> str:
    """Text as it is; of a Jira document, enough to score it without loading a converter."""
    if isinstance(node, str):
        return node
    if not isinstance(node, dict) or depth > 50:
        return ""
    if node.get("type") == "text":
        return f"`{node.get('text')}`" if {"type": "code"} in _list(node, "marks") else str(node.get("text"))
    inner = "".join(_markdown(child, depth + 1) for child in _list(node, "content"))
    forms = {"heading": "## {}\n\n", "listItem": "- {}", "taskItem": "- {}\n", "codeBlock": "```\n{}\n```\n"}
    return forms.get(str(node.get("type")), "{}\n").format(inner)


def _list(node: dict[str, Any], key: str) -> list[Any]:
    return node[key] if isinstance(node.get(key), list) else []


def _without_tags(text: Any) -> str:
    import html

    markdown = _markdown(text)
    for tag, mark in (
        (r"h\d", "\n## "),
        ("li", "\n- "),
        ("/?code", "`"),
        (r"/h\d|/?p|br", "\n"),
        (r"/?\w+", ""),
    ):
        markdown = re.sub(rf"<(?:{tag})\b[^<>]*>", mark, markdown)
    return html.unescape(markdown)


def created_key(draft: Draft, output: str) -> str:
    """The key that the tracker gave a new issue, from the call's output."""
    if draft.door in ("gh", "github"):
        pattern = r"/issues/(\d+)"
    else:
        pattern = r"""(?:/issue/|/browse/|"(?:id|key|identifier)\\?": ?\\?")([A-Z]\w*-\d+)"""
    found = set(re.findall(pattern, output[:100_000]))
    return found.pop() if len(found) == 1 else ""
